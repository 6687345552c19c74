"""Finds the words that a stream uses in its own way, such as jargon and code names.

For most words, a linear map predicts the pretrained vector from the live one. Where the prediction
misses, although words as common as this one are predicted well, the stream means something else.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from storage.arrays import Floats, Hashes, Ints, kernel
from streamer.similarity.blend.word_vectors import WordVectors
from streamer.similarity.blend.wording import Words, length_of
from streamer.similarity.ppmi.basis import Basis
from streamer.similarity.ppmi.model import Composition
from streamer.similarity.ppmi.vector_cache import Rounded
from streamer.similarity.vector_codes import Quantized, normalized

_RIDGE = 2.0
_FEWEST_ANCHORS = 200
_COUNT_BANDS = 8
_PRIOR_LOG_ODDS = -3.5  # About one word in thirty is used in a sense of the stream's own.
_CHANCE_SPREAD = 0.12  # A prediction's cosine with an unrelated word varies by this much.
_TRUSTED_COUNT = 6  # A word with no pretrained vector gets a probability of 0.5 at this count.


@dataclass(frozen=True)
class OwnUseTest:
    """Predicts pretrained vectors from live ones, having learned from anchors: words with both.

    A word's agreement is the cosine between the prediction and its pretrained vector. The anchors
    are grouped into bands by count, and each band has a mean agreement and a spread.
    """

    known: WordVectors
    maps: Floats  # Each of the two maps is fitted on half the words, and used on the others.
    log_counts: Floats
    means: Floats
    spreads: Floats

    @classmethod
    def fit(cls, basis: Basis, known: WordVectors) -> Self:
        rows, targets = known.match(basis.words)
        live = normalized(basis.word_vectors[rows].astype(np.float32))
        halves = _halves(basis.words[rows])
        if len(rows) < _FEWEST_ANCHORS:
            maps = np.zeros((2, targets.shape[1], live.shape[1]), np.float32)
            return cls(known, maps, *np.array([[0], [0], [_CHANCE_SPREAD]], np.float32))
        centred = targets - targets.mean(axis=0)
        maps = np.stack([_ridge(live[halves != half], centred[halves != half]) for half in (0, 1)])
        predicted = np.where(halves[:, None], live @ maps[1].T, live @ maps[0].T)
        agreement = np.vecdot(normalized(predicted), targets)
        log_counts = np.log(basis.word_counts[rows])
        bands = np.array_split(np.argsort(log_counts, kind="stable"), _COUNT_BANDS)
        table = [(log_counts[b].mean(), agreement[b].mean(), agreement[b].std()) for b in bands]
        return cls(known, maps, *np.array(table, np.float32).T.copy())

    def fill(self, words: Words, composed: Composition) -> None:
        """Notes with each word the probability that the stream uses it in a sense of its own."""
        bands = self.log_counts, self.means, self.spreads
        _fill(words, *composed[1:], self.known.codes, self.maps, bands)


def _halves(words: Hashes) -> Ints:
    return (words % np.uint64(2)).astype(np.int64)


def _ridge(inputs: Floats, targets: Floats) -> Floats:
    gram = inputs.T @ inputs + _RIDGE * np.eye(inputs.shape[1], dtype=np.float32)
    solved: Floats = np.linalg.solve(gram, inputs.T @ targets).T.astype(np.float32, "C")
    return solved


@kernel
def _fill(
    words: Words,
    parts: Ints,
    counts: Ints,
    live: Rounded,
    pretrained: Quantized,
    maps: Floats,
    bands: tuple[Floats, Floats, Floats],
) -> None:
    found = np.full(len(counts), -1.0)
    for phrase in range(len(words)):
        for at in range(length_of(words[phrase])):
            word, part = words[phrase, at], parts[phrase, at]
            if found[part] < 0:
                if not live[part].any():
                    found[part] = 0
                elif word["row"] < 0:
                    square = np.float64(counts[part]) ** 2
                    found[part] = word["has_meaning"] * square / (square + _TRUSTED_COUNT**2)
                else:
                    half = word["hash"] & np.uint64(1)
                    agreement = _agreement(maps[half], live[part], pretrained[word["row"]])
                    found[part] = _repurposed(agreement, np.log(counts[part]), *bands)
            word["own_use"] = found[part]


@kernel
def _agreement(mapping: Floats, rounded: Rounded, pretrained: Quantized) -> float:
    """Takes one word at a time, since a matrix product would round by the size of the batch."""
    live, product, square, pretrained_square = rounded.astype(np.float32), 0.0, 0.0, 0.0
    for target, value in enumerate(pretrained):
        predicted = np.float32(0)
        for dimension in range(len(live)):
            predicted += live[dimension] * mapping[target, dimension]
        product, square = product + float(predicted * value), square + float(predicted**2)
        pretrained_square += np.float64(value) ** 2
    return float(product / max(np.sqrt(square * pretrained_square), 1e-12))


@kernel
def _repurposed(
    agreement: float, log_count: float, log_counts: Floats, means: Floats, spreads: Floats
) -> float:
    mean = np.interp(log_count, log_counts, means)
    if log_count < log_counts[0]:  # A rarer word agrees less, and not at all if seen once.
        mean *= log_count / log_counts[0]
    spread = max(np.interp(log_count, log_counts, spreads), _CHANCE_SPREAD)
    lack, excess = max(mean - agreement, 0), max(agreement, 0)
    surprise = (lack**2 - excess**2) / (2 * spread**2)
    return float(1 / (1 + np.exp(-_PRIOR_LOG_ODDS - surprise)))
