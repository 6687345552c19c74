"""Fits the weights of `blend`'s signals to people's ratings."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from streamer.evaluation.rated_pairs import RatedPair
from streamer.similarity.blend.signals import Signals
from streamer.similarity.evidence import Evidence
from streamer.similarity.protocol import PairTable
from training.logistic import fit_logistic

_EVEN_FROM = 800  # A larger set weighs no more in all than a set of this many pairs.


def fit_weights(
    rated_sets: Sequence[Sequence[RatedPair]], evidence: Evidence
) -> dict[str, dict[str, float]]:
    """Fits weights that rank each set's pairs, and scales them so that random pairs score low."""
    tables = defaultdict(list)
    for rated in [*rated_sets, _unrelated(rated_sets)]:
        ratings = np.array([pair.rating for pair in rated])
        ratings = (ratings - ratings.min()) / (np.ptp(ratings) or 1)
        pairs = PairTable.of([(pair.first, pair.second) for pair in rated])
        for kind, rows, signals in evidence.blend.signals(pairs, evidence.ppmi.similarities(pairs)):
            emphasis = np.full(len(rows), min(1, _EVEN_FROM / len(rows)))
            tables[kind].append((signals, ratings[rows], emphasis))
    return {kind: _fit(*zip(*parts, strict=True)) for kind, parts in tables.items()}


def _fit(
    sets: Sequence[Signals], set_ratings: Sequence[np.ndarray], set_emphasis: Sequence[np.ndarray]
) -> dict[str, float]:
    names = [name for name in sets[0] if name != "constant"]
    signals = np.vstack([np.column_stack([each[name] for name in names]) for each in sets])
    ratings, emphasis = np.concatenate(set_ratings), np.concatenate(set_emphasis)
    # Each set has its own idea of a high rating, so each gets its own constant here.
    in_set = np.repeat(np.eye(len(sets)), list(map(len, set_ratings)), axis=0)
    rated_only = emphasis * (1 - in_set[:, -1])
    weights = fit_logistic(np.hstack([signals, in_set]), ratings, rated_only)[: len(names)]
    ranked = np.column_stack([signals @ weights, np.ones(len(ratings))])
    scale, constant = fit_logistic(ranked, ratings, emphasis * (1 + in_set[:, -1]))
    scaled = np.round([constant, *(scale * weights)], 4).tolist()
    return dict(zip(["constant", *names], scaled, strict=True))


def _unrelated(rated_sets: Sequence[Sequence[RatedPair]]) -> list[RatedPair]:
    """Draws random pairs, to stand for the unrelated phrases that rated sets seldom have."""
    chance = random.Random(0)
    return [
        RatedPair(chance.choice(rated).first, chance.choice(rated).second, 0)
        for rated in rated_sets
        for _ in range(min(len(rated), 2 * _EVEN_FROM))
    ]
