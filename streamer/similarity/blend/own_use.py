"""Finds the words that a stream uses in its own way, such as jargon and code names.

For most words, a linear map predicts the pretrained vector from the live one. Where the prediction
misses, although words as common as this one are predicted well, the stream means something else.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from storage.arrays import Floats, Hashes, Ints, kernel
from storage.phrases import hash_words
from streamer.similarity.blend.word_vectors import WordVectors
from streamer.similarity.ppmi.basis import Basis
from streamer.similarity.vector_codes import normalized, scale_to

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
            maps = np.zeros((2, live.shape[1], targets.shape[1]), np.float32)
            return cls(known, maps, *np.array([[0], [0], [_CHANCE_SPREAD]], np.float32))
        centred = targets - targets.mean(axis=0)
        maps = np.stack([_ridge(live[halves != half], centred[halves != half]) for half in (0, 1)])
        agreement = _agreement(maps, halves, live, targets)
        log_counts = np.log(basis.word_counts[rows])
        bands = np.array_split(np.argsort(log_counts, kind="stable"), _COUNT_BANDS)
        table = [(log_counts[b].mean(), agreement[b].mean(), agreement[b].std()) for b in bands]
        return cls(known, maps, *np.array(table, np.float32).T)

    def probabilities(self, words: Sequence[str], counts: Ints, live: Floats) -> Floats:
        """Returns the probability that the stream uses each word in a sense of its own."""
        pretrained = self.known.of_phrases([(word,) for word in words])
        agreement = _agreement(self.maps, _halves(hash_words(words)), live, pretrained)
        # A word rarer than all the anchors is expected to agree less, and not at all if seen once.
        log_counts, known_counts = np.log(np.maximum(counts, 1)), np.append(0, self.log_counts)
        mean = np.interp(log_counts, known_counts, np.append(0, self.means))
        spread = np.maximum(np.interp(log_counts, self.log_counts, self.spreads), _CHANCE_SPREAD)
        lack, excess = np.maximum(mean - agreement, 0), np.maximum(agreement, 0)
        surprise = (lack**2 - excess**2) / (2 * spread**2)
        repurposed = 1 / (1 + np.exp(-_PRIOR_LOG_ODDS - surprise))
        has_meaning = np.array([any(map(_is_letter_or_emoji, word)) for word in words], bool)
        new = has_meaning * counts**2 / (counts**2 + _TRUSTED_COUNT**2)
        own: Floats = np.where(pretrained.any(axis=1), repurposed, new) * live.any(axis=1)
        return own


def _is_letter_or_emoji(character: str) -> bool:
    return character.isalpha() or unicodedata.category(character) == "So"


def _halves(words: Hashes) -> Ints:
    return (words % np.uint64(2)).astype(np.int64)


def _ridge(inputs: Floats, targets: Floats) -> Floats:
    gram = inputs.T @ inputs + _RIDGE * np.eye(inputs.shape[1], dtype=np.float32)
    solved: Floats = np.linalg.solve(gram, inputs.T @ targets).astype(np.float32)
    return solved


@kernel
def _agreement(maps: Floats, halves: Ints, live: Floats, pretrained: Floats) -> Floats:
    """Takes one word at a time, since a matrix product would round by the size of the batch."""
    cosines, predicted = np.empty(len(live), np.float32), np.empty(maps.shape[2], np.float32)
    for word, half in enumerate(halves):
        predicted[:] = 0
        for dimension, value in enumerate(live[word]):
            for target in range(len(predicted)):
                predicted[target] += value * maps[half, dimension, target]
        scale_to(predicted, 1)
        cosines[word] = (predicted * pretrained[word]).sum()
    return cosines
