"""Measures discovered paraphrases on text that they were not tuned on, beside two peers.

python -m benchmarks.discovery DATA WORK [PART...]

The parts are precision, peers, compress, standard and live; live needs the table of standard.

A sample is the pairs with the lowest hashes, so most labels outlast a change. Those that lack a
label are added to WORK/unlabelled.tsv, with their examples, and outputs to WORK/uncompared.tsv.
"""

import random
import re
import shutil
import sys
import time
from collections import Counter
from hashlib import sha256
from itertools import islice, product
from pathlib import Path

import numpy as np

from benchmarks.measure import cpu_timed, say, spread
from storage.blocks import blocks, slices
from streamer import Store
from streamer.models.encoder import load_encoder
from streamer.rules.discovery.examples import examples_of
from streamer.rules.discovery.pairs import Pair, Route, terms_of
from streamer.rules.discovery.request import ParaphraseKind
from streamer.rules.discovery.search import all_pairs, update_table
from streamer.rules.discovery.table import FILE, Table
from streamer.similarity.vector_codes import normalized
from streamer.text.files import read_lines
from streamer.text.prose import Prose
from streamer.text.tokens import show_phrase, tokenize
from tests.alternatives import is_alternative
from tests.service import Service
from training.command import run_streamer
from training.manifest import STANDARD_CORPUS

LABELS = Path(__file__).with_name("labels") / "paraphrases.tsv"
PREFERENCES = LABELS.with_name("preferences.tsv")
CORPORA = {"un": "corpus/ungdc-1994-2024.txt.xz", "wiki": "corpus/wikipedia-2015-part1.txt.xz"}
SAMPLE, PEER_SAMPLE, QUERIES, LEAST_USES, SENTENCES = 150, 100, 100, 20, 300
NEW_SPELLINGS = [("desalinisers", "desalinizers"), ("pulverisers", "pulverizers")]
FRAMES = ["The port bought new {} in {}.", "Most of the {} broke down in {}."]


def open_store(work, name, files):
    if not (folder := work / name).exists():
        run_streamer("ingest", *files, "--store", folder, "--index")
    return Store(folder)


def discover(store):
    evidence = store.evidence()
    return all_pairs(evidence, update_table(evidence, Table.of(evidence), float("inf")))


def key_of(pair):
    return tuple(sorted(" ".join(term.phrase) for term in pair.terms))


def report(name, corpus_name, pairs, size, store, work):
    rows = (line.split("\t") for line in LABELS.read_text("utf-8").splitlines()[1:])
    labels = {
        (first, second): label for where, first, second, label in rows if where == corpus_name
    }
    sample = sorted(pairs, key=lambda pair: sha256(repr(key_of(pair)).encode()).digest())[:size]
    if new := [pair for pair in sample if key_of(pair) not in labels]:
        shown = [(pair, term) for pair in new for term in pair.terms]
        examples = blocks(examples_of(shown, store.evidence().corpus, 1), 2)
        with (work / "unlabelled.tsv").open("a") as file:
            for pair, (first, second) in zip(new, examples, strict=True):
                print(corpus_name, *key_of(pair), *first, *second, sep="\t", file=file)
    say(f"{name}: pairs", f"{len(pairs):,}")
    for kind in [None, *ParaphraseKind]:
        if chosen := [pair for pair in sample if kind in (None, pair.route.kind)]:
            counted = Counter(labels.get(key_of(pair), "unlabelled") for pair in chosen)
            score = np.mean([pair.score for pair in chosen])
            say(f"  {kind or 'all'}, {len(chosen)} sampled, mean score {score:.2f}", dict(counted))


def abbreviation_recall(path, pairs):
    """Takes as defined every word in capitals that stands in brackets after a word."""
    uses, defined = Counter(), set()
    for line in read_lines(path):
        uses.update(re.findall(r"\b[A-Z]{2,}s?\b", line))
        defined.update(re.findall(r"\w \(([A-Z]{2,}s?)\)", line))
    wanted = {short for short in defined if uses[short] >= LEAST_USES}
    found = {pair.first.phrase for pair in pairs if pair.route.kind is ParaphraseKind.ABBREVIATION}
    missed = sorted(short for short in wanted if tokenize(short) not in found)
    say("  abbreviations found", f"{len(wanted) - len(missed)} of {len(wanted)}")
    say("  missed", " ".join(missed))


def nearest_pairs(terms, vectors, count, store):
    """Pairs each term with its nearest that is no inflection or part of it, and keeps the best."""
    vectors, best = normalized(vectors), {}
    for rows in slices(len(terms)):
        cosines = vectors[rows] @ vectors.T
        for term, row, near in zip(
            terms[rows], cosines, np.argpartition(-cosines, 20), strict=True
        ):
            ranked = sorted(near[:20], key=lambda at: -row[at])
            if (
                at := next((at for at in ranked if is_alternative(term, terms[at])), None)
            ) is not None:
                best[tuple(sorted([term, terms[at]]))] = float(row[at])
    chosen = sorted(best, key=best.get, reverse=True)[:count]
    found = terms_of(list({term for pair in chosen for term in pair}), store.evidence().corpus)
    return [Pair(Route.MEANING, found[a], found[b], best[a, b]) for a, b in chosen]


def precision(data, work):
    for name, file in CORPORA.items():
        with open_store(work, name, [data / file]) as store:
            report(name, name, pairs := discover(store), SAMPLE, store, work)
            abbreviation_recall(data / file, pairs)


def peers(data, work):
    """Both choose among the same terms as Streamer. A phrase's word2vec vector sums its words'."""
    from benchmarks import word2vec

    with open_store(work, "un", [data / CORPORA["un"]]) as store:
        count, index = len(discover(store)), store.evidence().index()
        terms = [index.phrase(row) for row in np.flatnonzero(index.are_terms)]
        terms = [term for term in terms if not re.search(r"\d", "".join(term))]
        words, _ = word2vec.train(word2vec.tokenized(read_lines(data / CORPORA["un"])), workers=1)
        texts = list(map(show_phrase, terms))
        for name, vectors in {
            "word2vec": np.array([words.get_mean_vector(list(term)) for term in terms]),
            "MiniLM": np.vstack([load_encoder(None).vectors(some) for some in blocks(texts)]),
        }.items():
            report(
                name, "un", nearest_pairs(terms, vectors, count, store), PEER_SAMPLE, store, work
            )


def standard(data, work):
    with open_store(work, "standard", [data / name for name in STANDARD_CORPUS]) as store:
        (work / "standard" / FILE).unlink(missing_ok=True)
        index, indexing = cpu_timed(store.evidence().index)
        pairs, seconds = cpu_timed(discover, store)
        say("standard corpus: pairs", dict(Counter(str(pair.route.kind) for pair in pairs)))
        say("  CPU seconds for the index, and for the table", f"{indexing:.0f}, {seconds:.0f}")
        chance = random.Random(0)
        listed = [pair.second.text for pair in chance.sample(pairs, QUERIES)]
        store.paraphrases("warm up")
        say("  a term in the table", spread([cpu_timed(store.paraphrases, t)[1] for t in listed]))
        (saved := work / "standard" / FILE).rename(aside := work / FILE)
        others = [show_phrase(index.phrase(row)) for row in chance.sample(range(5_000), QUERIES)]
        times = [cpu_timed(store.paraphrases, text)[1] for text in listed + others]
        say("  with no table", f"{spread(times)}, slowest {max(times):.2f} s")
        aside.rename(saved)


def sentences_of(path):
    """Draws a sentence of 10 to 45 words from each of some random lines."""
    chance, lines = random.Random(0), list(read_lines(path))
    for line in chance.sample(lines, len(lines)):
        texts = [each.text for each in Prose(line.strip()).sentences()]
        if fitting := [text for text in texts if 10 <= len(text.split()) <= 45]:
            yield chance.choice(fitting)


def digest(*texts):
    return sha256(repr(texts).encode()).hexdigest()[:12]


def compress(data, work):
    """Compares default outputs with and without a store. A comparison shows them in hash order."""
    labels = dict(line.split("\t") for line in PREFERENCES.read_text().splitlines()[1:])
    empty = Store()
    for name, file in CORPORA.items():
        preferred = Counter()
        with open_store(work, name, [data / file]) as store:
            discover(store)
            for text in islice(sentences_of(data / file), SENTENCES):
                outputs = {store.compress(text).text: "store"}
                outputs[empty.compress(text).text] = "empty"
                if len(shown := sorted(outputs, key=digest)) == 1:
                    continue
                label = labels.get(key := digest(text, *shown), "unlabelled")
                preferred[outputs[shown[int(label) - 1]] if label.isdigit() else label] += 1
                if label == "unlabelled":
                    with (work / "uncompared.tsv").open("a") as out:
                        print(key, text, *shown, sep="\t", file=out)
        say(f"{name}: outputs that the store changes", f"{preferred.total()} of {SENTENCES}")
        say("  preferred", dict(preferred))


def live(data, work):
    """Posts news to a service, and then a term in two spellings, until the table has that pair."""
    shutil.rmtree(folder := work / "live", ignore_errors=True)
    service = Service(shutil.copytree(work / "standard", folder)).start()
    news = blocks(list(read_lines(data / "corpus/bbc-news-2004-2005.txt.xz")), 5)

    def stream_until(is_done):
        began = time.monotonic()
        while not is_done():
            service.client.add(next(news))
            time.sleep(0.5)
        return f"{time.monotonic() - began:.0f} s"

    try:
        stream_until(lambda: service.metric("streamer_paraphrases"))
        for pair in NEW_SPELLINGS:
            service.client.add(
                frame.format(term, year)
                for term, frame, year in product(pair, FRAMES, range(1990, 2010))
            )
            asked = stream_until(lambda pair=pair: service.client.paraphrases(pair[0]).paraphrases)
            key = "\\t".join(pair)
            listed = stream_until(lambda key=key: key in (folder / FILE).read_text())
            say(f"{pair[0]}: in `paraphrases`; then in the table", f"{asked}; {listed}")
    finally:
        service.kill()


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:3])
    parts = {part.__name__: part for part in (precision, peers, compress, standard, live)}
    for part in sys.argv[3:] or parts:
        parts[part](data, work)
