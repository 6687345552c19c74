"""Measures agreement with people's ratings, beside word2vec and two sentence encoders.

python -m benchmarks.similarity DATA WORK    (after `benchmarks.ingest`; needs `train`)
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks import word2vec
from benchmarks.measure import say
from streamer import Model, Store
from streamer.evaluation.rated_pairs import read_rated_pairs
from streamer.evaluation.similarity import frequent_pairs, spearman
from streamer.evaluation.statistics import Estimate
from streamer.similarity.evidence import Evidence
from streamer.text.tokens import show_phrase

SETS = ["simlex999", "wordsim353-sim", "men3000", "pavlick2015-ppdb-sample"]
EVEN = slice(1, None, 2)  # Pairs count from 1, below the header. The odd ones train the models.
DRAWS = 500
EVERYDAY = Path(__file__).with_name("everyday_phrases.tsv")  # model-labelled, and never fitted to


def agreement(data, evidence, scorers, lines=slice(None), min_count=5):
    """Prints Spearman's rho by set, then the mean, and the first scorer's lead over each other."""
    chance, by_set = np.random.default_rng(0), []
    for name in SETS:
        pairs = read_rated_pairs(data / "similarity" / f"{name}.tsv")[lines]
        pairs = frequent_pairs(pairs, evidence, min_count) if min_count else pairs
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
    means = np.mean(by_set, axis=0).T
    for name, values in zip(scorers, means, strict=True):
        say(
            f"  mean, {name}",
            f"{estimate(values)}; the first leads by {estimate(means[0] - values)}",
        )


def everyday_phrases(scorers):
    """Prints how well each scorer tells phrases that mean the same from those that only look so."""
    pairs = read_rated_pairs(EVERYDAY)
    kinds = np.array([line.split("\t")[-1] for line in EVERYDAY.read_text().splitlines()[1:]])
    for name, score in scorers.items():
        scores = np.array(score([(pair.first, pair.second) for pair in pairs]))
        auc = np.mean(np.sign(scores[kinds == "same", None] - scores[kinds != "same"])) / 2 + 0.5
        means = {
            str(kind): round(float(scores[kinds == kind].mean()), 2) for kind in np.unique(kinds)
        }
        say(f"  {name}", f"AUC {auc:.3f}; means {means}")


def estimate(values):
    """The first value is the measured one, and the rest come from resampling."""
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Estimate(value=values[0], low=low, high=high)


def scorer(evidence, model):
    return lambda pairs: [each.of(model) for each in evidence.scores(pairs, [model])]


def word2vec_scorer(corpus):
    vectors, _ = word2vec.train(word2vec.tokenized(corpus.read_text().splitlines()), workers=1)

    def cosine(pair):
        a, b = (sum(vectors[word] for word in phrase if word in vectors) for phrase in pair)
        return np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b)

    return lambda pairs: list(map(cosine, pairs))


def encoder_scorer(name):
    from training.blend.word_vectors import encode  # Only these peers need torch.

    def cosines(pairs):
        phrases = list({phrase for pair in pairs for phrase in pair})
        encoded = encode(list(map(show_phrase, phrases)), f"sentence-transformers/{name}", "main")
        vectors = dict(zip(phrases, encoded, strict=True))
        return [vectors[a] @ vectors[b] for a, b in pairs]

    return cosines


def main(data, work):
    with Store(work / "store") as store:
        evidence = store.evidence()
        blends = {
            "blend": scorer(evidence, Model.BLEND),
            "empty store": scorer(Evidence(), Model.BLEND),
        }
        others = {
            "ppmi": scorer(evidence, Model.PPMI),
            "ngram": scorer(evidence, Model.NGRAM),
            "word2vec": word2vec_scorer(work / "standard.txt"),
            "MiniLM": encoder_scorer("all-MiniLM-L6-v2"),
            "mpnet": encoder_scorer("all-mpnet-base-v2"),
        }
        print("even pairs whose phrases were both seen 5 times")
        agreement(data, evidence, blends | others, EVEN)
        print("all even pairs")
        agreement(data, evidence, blends, EVEN, min_count=0)
        print("everyday phrases")
        everyday_phrases(blends | {name: others[name] for name in ("MiniLM", "mpnet")})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
