"""The shipped vectors of common English words. `training/blend/` makes them."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from storage.arrays import Floats, Hashes, Ints
from storage.phrases import hash_words
from streamer.similarity.ppmi.basis import normalized
from streamer.text.tokens import Phrase

SHIPPED_WORD_VECTORS = Path(__file__).with_name("word-vectors.npz")


class WordVectors:
    """Synonyms lie close together, and opposites apart. The commonest words come first."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            words = arrays["words"].tobytes().decode().split()
            self.vectors = normalized(arrays["vectors"].astype(np.float32))
        self.rows = {word: row for row, word in enumerate(words)}

    def of_phrases(self, phrases: Sequence[Phrase]) -> Floats:
        """The unit sum of each phrase's known words, in which the commonest weigh least."""
        sums = np.zeros((len(phrases), self.vectors.shape[1]), np.float32)
        for total, phrase in zip(sums, phrases, strict=True):
            for row in (self.rows[word] for word in phrase if word in self.rows):
                total += self.vectors[row] * ((row + 20) / (row + 120))
        return normalized(sums)

    def match(self, words: Hashes) -> tuple[Ints, Floats]:
        """Which of these hashed words are known, and their vectors."""
        _, found, rows = np.intersect1d(words, self._hashes, return_indices=True)
        return found, self.vectors[rows]

    @cached_property
    def _hashes(self) -> Hashes:
        return hash_words(self.rows)


@cache
def shipped_word_vectors() -> WordVectors:
    return WordVectors(SHIPPED_WORD_VECTORS)
