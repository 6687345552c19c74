"""Agreement with people's ratings beside word2vec, and the neighbour index against a full search.

python -m benchmarks.similarity DATA WORK    (after benchmarks.ingest)
"""

import random
import sys
from itertools import islice
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from benchmarks.measure import say, spread, timed
from storage.phrases import Phrases
from streamer import Model, Store
from streamer.evaluation.rated_pairs import read_rated_pairs
from streamer.evaluation.similarity import frequent_pairs, spearman
from streamer.evaluation.statistics import Estimate
from streamer.similarity.candidates import Candidates
from streamer.similarity.shapes import is_alternative

SETS = ["simlex999", "wordsim353-sim", "men3000", "pavlick2015-ppdb-sample"]
DRAWS = 500


def agreement(data, evidence, scorers, lines=slice(None)):
    """Prints Spearman's rho by set, then the mean; the first scorer is compared with the second."""
    chance, by_set = np.random.default_rng(0), []
    for name in SETS:
        pairs = frequent_pairs(
            read_rated_pairs(data / "similarity" / f"{name}.tsv")[lines], evidence, 5
        )
        columns = [
            score([(pair.first, pair.second) for pair in pairs]) for score in scorers.values()
        ]
        # A pair without a score counts as unrelated, so that all are judged on the same pairs.
        rows = np.nan_to_num(np.array([[pair.rating for pair in pairs], *columns], float).T)
        samples = [rows, *(chance.choice(rows, len(rows)) for _ in range(DRAWS))]
        rhos = [[spearman(each[:, [0, at]]) for at in range(1, rows.shape[1])] for each in samples]
        by_set.append(np.array(rhos))
        say(
            f"  {name} ({len(pairs):,})",
            dict(zip(scorers, by_set[-1][0].round(3).tolist(), strict=True)),
        )
    means = np.mean(by_set, axis=0)
    for name, values in [
        *zip(scorers, means.T, strict=True),
        ("first - second", means[:, 0] - means[:, 1]),
    ]:
        low, high = np.percentile(values[1:], [2.5, 97.5])
        say(f"  mean, {name}", f"{Estimate(value=values[0], low=low, high=high)}")


def scorer(evidence, model):
    return lambda pairs: [each.of(model) for each in evidence.scores(pairs, [model])]


def neighbours(store):
    evidence = store.evidence()
    candidates = Candidates.for_index(evidence.corpus)
    phrases, chance = candidates.phrases, random.Random(0)
    say("phrases in the index, count floor", f"{len(phrases):,}, {candidates.floor}")
    blocks = (Phrases.of(phrases[at : at + 1024]) for at in range(0, len(phrases), 1024))
    vectors = np.concatenate([evidence.ppmi.vectors(block) for block in blocks])
    bits = evidence.lsh[Model.NGRAM].signatures(phrases).bits
    rows = chance.sample(range(len(phrases)), 150) + chance.sample(range(2_000), 150)
    for model in (Model.PPMI, Model.NGRAM):
        store.neighbors("warm", model=model)
        times, hits = [], 0
        for row in rows:
            query, text = phrases[row], " ".join(phrases[row])
            times.append(timed(store.neighbors, text, model=model))
            ppmi = model is Model.PPMI
            distances = (
                -(vectors @ vectors[row]) if ppmi else np.bitwise_count(bits ^ bits[row]).sum(1)
            )
            ranked = (
                phrases[at] for at in np.argsort(distances) if is_alternative(query, phrases[at])
            )
            *_, tenth = islice(ranked, 10)
            bar = store.similarity(text, " ".join(tenth), model=model).score - 1e-6
            hits += sum(each.score >= bar for each in store.neighbors(text, model=model).neighbors)
        say(f"neighbors, {model}", f"recall@10 {hits / 10 / len(rows):.3f}; {spread(times)}")


def main(data, work):
    vectors = KeyedVectors.load_word2vec_format(work / "word2vec.bin", binary=True)

    def word2vec(pairs):
        sums = [
            [sum(vectors[word] for word in phrase if word in vectors) for phrase in pair]
            for pair in pairs
        ]
        return [np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b) for a, b in sums]

    with Store(work / "store") as store:
        evidence = store.evidence()
        scorers = {
            "ppmi": scorer(evidence, Model.PPMI),
            "word2vec": word2vec,
            "ngram": scorer(evidence, Model.NGRAM),
        }
        for name, lines in [
            ("even lines (held out)", slice(1, None, 2)),
            ("all lines", slice(None)),
        ]:
            print(name)
            agreement(data, evidence, scorers, lines)
        neighbours(store)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
