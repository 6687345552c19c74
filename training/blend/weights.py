"""Fits the weights of `blend`'s signals to people's ratings."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from streamer.evaluation.rated_pairs import RatedPair
from streamer.models.encoder import load_encoder
from streamer.similarity.blend.signals import Prior, Signals
from streamer.similarity.evidence import Evidence
from streamer.similarity.protocol import PairTable
from training.logistic import fit_logistic

_EVEN_FROM = 800  # A larger set weighs no more in all than a set of this many pairs.
_OF_WORDS = "constant vectors close_vectors spelling ppmi ngram alternatives ppmi_and_vectors"
_OF_PHRASES = "comparable differing_vectors initials shared_words negation_differs number_differs"
_OF_MATCHES = "less_matched more_matched last_words base_vectors function_words"
_SIGNALS = {
    "words": _OF_WORDS.split(),
    "phrases": f"{_OF_WORDS} {_OF_PHRASES} {_OF_MATCHES}".split(),
    "encoded": f"{_OF_WORDS} {_OF_PHRASES} encoder encoder_alone".split(),
}
# Random pairs weigh this much in each kind's scale, so that the kinds' scores rank well together.
_UNRELATED_EMPHASIS = {"words": 2, "phrases": 0.75, "encoded": 2}


def fit_weights(
    rated_sets: Sequence[Sequence[RatedPair]], evidence: Evidence
) -> dict[str, dict[str, float]]:
    """Fits weights that rank each set's pairs, and scales them so that random pairs score low."""
    tables = defaultdict(list)
    for rated in [*rated_sets, _unrelated(rated_sets)]:
        ratings = np.array([pair.rating for pair in rated])
        ratings = (ratings - ratings.min()) / (np.ptp(ratings) or 1)
        pairs = PairTable.of([(pair.first, pair.second) for pair in rated])
        for kind, rows, signals in _signals(pairs, evidence):
            emphasis = np.full(len(rows), min(1, _EVEN_FROM / len(rows)))
            tables[kind].append((signals, ratings[rows], emphasis))
    return {kind: _fit(kind, *zip(*parts, strict=True)) for kind, parts in tables.items()}


def _signals(pairs: PairTable, evidence: Evidence) -> Iterator[tuple[str, np.ndarray, Signals]]:
    """Yields each kind of pair that there is, with its rows and the signals that it weighs."""
    prior = Prior.of(pairs.listed(), evidence.blend.known)
    signals = evidence.blend.live(pairs, prior).signals_beside(prior)
    signals |= prior.encoder_signals(~prior.are_entries, load_encoder())
    are_plain = ~(prior.are_entries | prior.need_encoder)
    kinds = {"words": prior.are_entries, "phrases": are_plain, "encoded": ~prior.are_entries}
    for kind, names in _SIGNALS.items():
        if len(rows := np.flatnonzero(kinds[kind])):
            yield kind, rows, {name: signals[name][rows] for name in names}


def _fit(
    kind: str,
    sets: Sequence[Signals],
    set_ratings: Sequence[np.ndarray],
    set_emphasis: Sequence[np.ndarray],
) -> dict[str, float]:
    names = [name for name in sets[0] if name != "constant"]
    signals = np.vstack([np.column_stack([each[name] for name in names]) for each in sets])
    ratings, emphasis = np.concatenate(set_ratings), np.concatenate(set_emphasis)
    # Each set has its own idea of a high rating, so each gets its own constant here.
    in_set = np.repeat(np.eye(len(sets)), list(map(len, set_ratings)), axis=0)
    rated_only = emphasis * (1 - in_set[:, -1])
    weights = fit_logistic(np.hstack([signals, in_set]), ratings, rated_only)[: len(names)]
    ranked = np.column_stack([signals @ weights, np.ones(len(ratings))])
    unrelated_only = emphasis * in_set[:, -1] * _UNRELATED_EMPHASIS[kind]
    scale, constant = fit_logistic(ranked, ratings, rated_only + unrelated_only)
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
