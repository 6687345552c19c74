"""Fits the boundary model's weights to paragraphs, by logistic regression."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from streamer.text.boundaries import SLOT_BITS, Gaps
from streamer.text.sentences import describe_pieces
from streamer.text.tokens import CHUNK
from streamer.text.traits import LINE_END, Flag, Lexicon
from training.sentences.paragraphs import Paragraph

# A false break does more harm than a missed one, and most of all where no stop suggests it.
_LEAST_ODDS, _LEAST_ODDS_WITHOUT_STOP = 1.3, 2.5
_PENALTY, _STEPS = 1.5, 200
_LEAST_USES = 2
_SCALE = 16


@dataclass(frozen=True)
class Examples:
    """Holds a row for each gap."""

    slots: np.ndarray
    is_start: np.ndarray
    has_stop: np.ndarray


def read_gaps(paragraphs: Iterable[Paragraph], lexicon: Lexicon) -> Examples:
    rows, pieces, is_start = {LINE_END: 0}, [0], [False]

    @cache
    def numbered(chunk: str) -> list[tuple[int, int]]:
        return [
            (start, rows.setdefault(traits, len(rows)))
            for start, _, traits in describe_pieces(chunk, lexicon)
        ]

    for paragraph in paragraphs:
        starts = set(accumulate(map(len, paragraph)))
        for chunk in CHUNK.finditer("".join(paragraph)):
            for start, row in numbered(chunk[0]):
                pieces.append(row)
                is_start.append(chunk.start() + start in starts)
        pieces.append(0)
        is_start.append(False)
    table, numbers = np.array(list(rows), np.uint32), np.array(pieces, np.uint32)
    gaps = Gaps(table, numbers)
    has_stop = table[numbers[gaps.places - 1], 0] & Flag.STOP > 0
    return Examples(gaps.slots(gaps.places), np.array(is_start)[gaps.places], has_stop)


def fit_weights(parts: list[tuple[Examples, float]]) -> np.ndarray:
    """Returns integer weights, given sets of examples and how much an example of each counts."""
    slots = np.concatenate([each.slots for each, _ in parts])
    targets = np.concatenate([each.is_start for each, _ in parts])
    has_stop = np.concatenate([each.has_stop for each, _ in parts])
    emphasis = np.concatenate([np.full(len(each.slots), weight) for each, weight in parts])
    emphasis *= np.where(targets, 1, np.where(has_stop, _LEAST_ODDS, _LEAST_ODDS_WITHOUT_STOP))
    used = np.flatnonzero(np.bincount(slots.ravel()) >= _LEAST_USES)
    row_starts = np.arange(0, slots.size + 1, slots.shape[1])
    shape = (len(slots), 1 << SLOT_BITS)
    signals = csr_array((np.ones(slots.size), slots.ravel(), row_starts), shape)[:, used]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = signals @ weights
        errors = emphasis @ (np.logaddexp(0, scores) - targets * scores)
        gradient = (emphasis * (expit(scores) - targets)) @ signals + _PENALTY * weights
        return errors + _PENALTY * weights @ weights / 2, gradient

    options = {"maxiter": _STEPS}
    fitted = minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", options=options).x
    weights = np.zeros(1 << SLOT_BITS, np.int8)
    weights[used] = np.clip(np.round(fitted * _SCALE), -127, 127)
    return weights
