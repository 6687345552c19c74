"""Turns a pair's signals into a score from 0 to 1, by logistic functions and a few limits."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storage.arrays import inline_kernel, kernel
from streamer.similarity.blend.signals import CLOSE, SIGNALS, WEIGHED, Signals

SHIPPED_BLEND_WEIGHTS = Path(__file__).with_name("weights.json")

KINDS = ("words", "phrases", "encoded")
"""There are weights for two entries, for other pairs, and for those that the encoder has read."""

_WORDS, _PHRASES, _ENCODED = range(len(KINDS))
_WEIGHED = len(WEIGHED)
_HIGHEST = 0.99  # Only the same phrase scores more.
_CONTRADICTION = 0.5  # A contradiction keeps this share of its score.
_SUBSTITUTION_POWER = 0.5  # Shared words can lift the score of the others to its square root.
_DECISIVE_SHARE = 0.9  # Where the stream has this share of a score, the encoder is not worth a run.
_UNRELATED = 0.25  # Nor is it for phrases whose known words score no more than this.


@cache
def shipped_weights() -> Signals:
    """Returns each kind's weights, in the places of the signals that they weigh."""
    weights, fitted = np.zeros(len(KINDS), SIGNALS), json.loads(SHIPPED_BLEND_WEIGHTS.read_text())
    for row, kind in enumerate(KINDS):
        for name, weight in fitted[kind].items():
            weights[name][row] = weight
    return weights


@kernel
def score(signals: Signals, weights: Signals) -> NDArray[np.float64]:
    """Scores each pair, and marks those that should be scored again with the encoder's help."""
    scores = np.empty(len(signals))
    for pair, signal in enumerate(signals):
        kind = _WORDS if signal["are_entries"] else _ENCODED if signal["is_encoded"] else _PHRASES
        prior = _weigh(signals[pair : pair + 1], weights[kind : kind + 1])
        share, is_abbreviation = signal["stream_share"], signal["initials"] > 0
        may_be_related = prior > _UNRELATED or signal["is_opaque"] or is_abbreviation
        is_settled = kind != _PHRASES or signal["are_variants"]
        is_decided = share >= _DECISIVE_SHARE and not is_abbreviation
        signal["needs_encoder"] = may_be_related and not (is_settled or is_decided)
        prior = (
            _HIGHEST if signal["are_variants"] else min(prior, _ceiling(signal, weights[_WORDS]))
        )
        mixed = (1 - share) * prior + share * signal["live"]
        # Initials keep their prior, since their contexts often differ from the full name's.
        found = max(prior, mixed) if is_abbreviation else mixed
        found *= _CONTRADICTION if signal["contradicts"] else 1
        scores[pair] = min(found, _HIGHEST)
    return scores


@inline_kernel
def _weigh(signal: Signals, weights: Signals) -> float:
    values, factors, logit = signal.view(np.float64), weights.view(np.float64), 0.0
    for at in range(_WEIGHED):
        logit += values[at] * factors[at]
    return _logistic(logit)


@inline_kernel
def _ceiling(signal: np.void, weights: np.void) -> float:
    """Returns the highest score that the words in which a pair differs allow it."""
    if not signal["is_substitution"] or signal["negated_opposite"]:
        return 1.0
    cosine = signal["differing_vectors"]
    logit = weights["constant"] + weights["vectors"] * cosine
    logit += weights["close_vectors"] * max(cosine - CLOSE, 0)
    return float(_logistic(logit) ** _SUBSTITUTION_POWER)


@inline_kernel
def _logistic(logit: float) -> float:
    return float(1 / (1 + np.exp(-logit)))
