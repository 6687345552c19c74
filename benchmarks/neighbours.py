"""Compares the neighbour index with a full search, and looks up words under invented names.

python -m benchmarks.neighbours DATA WORK    (WORK/store holds the standard corpus)
"""

import random
import re
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import cpu_timed, say, spread, standard_lines
from storage.blocks import blocks
from storage.phrases import Phrases
from streamer import Model, Store
from streamer.similarity.shapes import is_alternative
from streamer.text.word_classes import is_function_word

QUERIES, RENAMED_WORDS, LEAST_COUNT = 100, 200, 100


def recall(store, index):
    """`blend` is only timed, since scoring every phrase with it would take minutes a query."""
    evidence, chance = store.evidence(), random.Random(0)
    say("phrases in the index, count floor", f"{len(index.counts):,}, {index.floor}")
    terms = [index.phrase(row) for row in np.flatnonzero(index.are_terms)]
    say("  whole terms among them", f"{len(terms):,}")
    vectors = np.concatenate([evidence.ppmi.vectors(Phrases.of(some)) for some in blocks(terms)])
    bits = evidence.lsh[Model.NGRAM].signatures(terms).bits
    distances = {
        Model.PPMI: lambda row: -(vectors @ vectors[row]),
        Model.NGRAM: lambda row: np.bitwise_count(bits ^ bits[row]).sum(1),
    }
    rows = [row for size in (len(terms), 2_000) for row in chance.sample(range(size), QUERIES // 2)]
    for model in (Model.BLEND, *distances):
        store.neighbors("warm up", model=model)
        times, hits = [], 0
        for row in rows:
            query, text = terms[row], " ".join(terms[row])
            found, seconds = cpu_timed(store.neighbors, text, model=model)
            times.append(seconds)
            if model in distances:
                ranked = (terms[at] for at in np.argsort(distances[model](row)))
                *_, tenth = islice((each for each in ranked if is_alternative(query, each)), 10)
                bar = store.similarity(text, " ".join(tenth), model=model).score - 1e-6
                hits += sum(each.score >= bar for each in found.neighbors)
        say(f"neighbors, {model}, CPU time", spread(times))
        if model in distances:
            say("  recall@10", f"{hits / 10 / len(rows):.3f}")


def invented_names(data, index):
    """Gives each occurrence of some content words a new name, with a chance of one half."""
    chance, counts = random.Random(0), {}
    for row in np.flatnonzero(index.counts >= LEAST_COUNT):
        word, *more = index.phrase(row)
        if not more and re.fullmatch("[a-z]{3,}", word) and not is_function_word(word):
            counts[word] = index.counts[row]
    names = {
        word: "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4))
        for word in chance.sample(sorted(counts), RENAMED_WORDS)
    }

    def rename(match):
        name = names.get(match[0].lower())
        return name if name and chance.random() < 0.5 else match[0]

    with TemporaryDirectory() as folder, Store(folder) as store:
        store.add(re.sub(r"\w{3,}", rename, line) for line in standard_lines(data))
        for model in (Model.BLEND, Model.PPMI, Model.NGRAM):
            nearest = {
                word: [each.phrase for each in store.neighbors(name, k=3, model=model).neighbors]
                for word, name in names.items()
            }
            missed = [word for word in names if word not in nearest[word]]
            first = np.mean([nearest[word][:1] == [word] for word in names])
            say(
                f"invented names, {model}",
                f"original in the top three {1 - len(missed) / len(names):.1%}, first {first:.1%}",
            )
            for word in missed if model is Model.BLEND else []:
                say(f"  missed {word} ({counts[word]:,})", ", ".join(nearest[word]))


def main(data, work):
    with Store(work / "store") as store:
        index = store.evidence().index()
        recall(store, index)
    invented_names(data, index)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
