"""Sums up how a view uses a phrase, by the mean and the spread of a vector for each use."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from storage.arrays import Floats, Hashes, Ints, inline_kernel, kernel
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.contexts import NEAR, NEARNESS, PLACES
from streamer.corpus.corpus import Corpus
from streamer.corpus.uses import REACH, UNLISTED, Uses, Words
from streamer.similarity.ppmi.basis import Basis
from streamer.similarity.vector_codes import normalized

_DIMENSIONS = 96
_SAMPLE = 400
_COMMON_WORD = 0.01  # A word this frequent gets half weight.
_ADJACENT_WEIGHT = 2
_BURST = 3  # A use may echo this many before it, as when one story repeats a word.
_PAIRS = 1_600  # The overlap of uses is measured on about this many pairs of them.


@dataclass(frozen=True)
class Profiles:
    """Has a row for each phrase."""

    uses: Ints
    means: Floats
    variances: Floats  # This is the mean squared distance of a use from the mean.
    overlaps: Floats  # This is the mean squared dot product of two such deviations.
    independent_uses: Floats  # The uses are worth so many, since those of one passage are alike.


@dataclass(frozen=True)
class UseSpace:
    """Gives a use the sum of its words' vectors, from the whole stream's `ppmi` basis."""

    vocabulary: Hashes
    vectors: Floats  # Word and place lead to a vector.

    @classmethod
    def of(cls, basis: Basis) -> Self:
        words, counts = basis.contexts.words, basis.contexts.counts
        order = np.argsort(words)
        rows = normalized(basis.components[:, -_DIMENSIONS:].astype(np.float32))
        vectors = rows.reshape(len(words), len(PLACES), -1)[order]
        weights = _COMMON_WORD / (_COMMON_WORD + counts[order] / counts.sum())
        vectors *= weights.astype(np.float32)[:, None, None]
        vectors[:, :NEAR] *= _ADJACENT_WEIGHT
        return cls(words[order], vectors)

    def uses(self, corpus: Corpus, phrases: Phrases) -> Uses:
        return lookups.uses(corpus, phrases, self.vocabulary, _SAMPLE)

    def profiles(self, uses: Uses) -> Profiles:
        offsets, in_text_order = uses.offsets(), np.argsort(uses.keys >> 32 << 44 | uses.places)
        means = np.zeros((uses.phrase_count, self.vectors.shape[2]), np.float32)
        moments = np.ones((3, uses.phrase_count), np.float32)
        _profile(self.vectors, uses.words.take(in_text_order, axis=0), offsets, means, *moments)
        return Profiles(np.diff(offsets), means, *moments)


@kernel
def _profile(
    vectors: Floats,
    words: Words,
    offsets: Ints,
    means: Floats,
    variances: Floats,
    overlaps: Floats,
    independent_uses: Floats,
) -> None:
    for phrase, mean in enumerate(means):
        uses = _use_vectors(vectors, words[offsets[phrase] : offsets[phrase + 1]])
        count = len(uses)
        if count < 2:
            continue
        for row in range(count):
            _add(mean, uses[row], np.float32(1 / count))
        spread = echo = squares = pairs = 0.0
        for row in range(count):
            _add(uses[row], mean, np.float32(-1))
            spread += _dot(uses[row], uses[row])
            for earlier in range(max(0, row - max(_BURST, _PAIRS // count)), row):
                product = _dot(uses[row], uses[earlier])
                squares, pairs = squares + product**2, pairs + 1
                echo += product * (row - earlier <= _BURST)
        variance = spread / (count - 1) + 1e-9
        # Taking the mean out makes any two uses look a little opposed, so that is added back.
        echoes = max(0.0, echo / variance + _BURST) / count
        variances[phrase], overlaps[phrase] = variance, squares / pairs
        independent_uses[phrase] = count / (1 + 2 * echoes)


@kernel
def _use_vectors(vectors: Floats, words: Words) -> Floats:
    """Returns a unit vector for each use, or zeros if it has no known word."""
    uses = np.zeros((len(words), vectors.shape[2]), np.float32)
    for row, use in enumerate(uses):
        for side in range(2):
            for distance in range(REACH):
                word = words[row, side, distance]
                if word != UNLISTED:
                    _add(use, vectors[word, NEAR], NEARNESS[distance] / NEARNESS[0])
                    if distance == 0:
                        _add(use, vectors[word, side], np.float32(1))
        _add(use, use, np.float32(1 / max(np.sqrt(_dot(use, use)), 1e-6) - 1))
    return uses


@inline_kernel
def _add(total: Floats, vector: Floats, weight: np.float32) -> None:
    for at in range(len(total)):
        total[at] += weight * vector[at]


@inline_kernel
def _dot(first: Floats, second: Floats) -> float:
    total = np.float32(0)
    for at in range(len(first)):
        total += first[at] * second[at]
    return float(total)
