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
from streamer import Model, Store
from streamer.similarity.protocol import PairTable
from streamer.text.word_classes import is_function_word
from tests.alternatives import is_alternative

QUERIES, RENAMED_WORDS, LEAST_COUNT = 100, 200, 100


def recall(store, index):
    """Half the queries are among the 2,000 commonest terms, and half among all."""
    evidence, chance = store.evidence(), random.Random(0)
    say("phrases in the index, count floor", f"{len(index.counts):,}, {index.floor}")
    terms = index.phrases(np.flatnonzero(index.are_terms))
    say("  whole terms among them", f"{len(terms):,}")
    queries = [it for size in (None, 2_000) for it in chance.sample(terms[:size], QUERIES // 2)]
    for model in (Model.BLEND, Model.PPMI, Model.NGRAM):
        store.neighbors("warm up", model=model)
        timed = [cpu_timed(store.neighbors, " ".join(query), model=model) for query in queries]
        say(f"neighbors, {model}, CPU time", spread([seconds for _, seconds in timed]))
        bars = tenth_best_scores(queries, terms, evidence, model)
        hits = sum(
            each.score >= bar - 1e-6
            for (found, _), bar in zip(timed, bars, strict=True)
            for each in found.neighbors
        )
        say("  recall@10", f"{hits / 10 / len(queries):.3f}")


def tenth_best_scores(queries, terms, evidence, model):
    """Scores every query with every term, as `similarity` does, and reads down to the tenth."""
    scores = []
    for some in blocks(terms):
        firsts, seconds = np.indices((len(queries), len(some))).reshape(2, -1)
        table = PairTable([*queries, *some], firsts, len(queries) + seconds)
        scores.append(evidence.model(model).similarities(table).reshape(len(queries), -1))
    bars = []
    for query, found in zip(queries, np.nan_to_num(np.hstack(scores), nan=-1), strict=True):
        rows = (row for row in np.argsort(-found) if is_alternative(query, terms[row]))
        bars.append(found[next(islice(rows, 9, None))])
    return bars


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
