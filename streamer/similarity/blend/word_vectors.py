"""Loads the shipped vectors of common English words and idioms, which `training/blend/` makes."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from storage.arrays import Floats, Hashes, Ints
from storage.phrases import hash_words
from streamer.similarity.vector_codes import normalized
from streamer.text.inflections import base_forms
from streamer.text.tokens import Phrase

SHIPPED_WORD_VECTORS = Path(__file__).with_name("word-vectors.npz")

_LITERAL_WEIGHT = 0.3


class WordVectors:
    """Holds vectors in which synonyms are close and opposites apart, the commonest word first."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            words = arrays["words"].tobytes().decode().split()
            self.vectors = normalized(arrays["vectors"].astype(np.float32))
            idioms = arrays["idioms"].tobytes().decode().split()
            self._idiom_vectors = normalized(arrays["idiom_vectors"].astype(np.float32))
        self._idiom_rows = {tuple(idiom.split("_")): row for row, idiom in enumerate(idioms)}
        self.rows = {word: row for row, word in enumerate(words)}

    def has_entry(self, phrase: Phrase) -> bool:
        """Whether the phrase has a vector of its own, as a word or as an idiom such as "set up"."""
        return phrase[0] in self.rows if len(phrase) == 1 else self._idiom_row(phrase) is not None

    def of_phrases(self, phrases: Sequence[Phrase]) -> Floats:
        """Sums each phrase's known words into a unit vector. The commonest words weigh least.

        An idiom's own vector outweighs its words. An abbreviation is read without its full stops.
        """
        sums = np.zeros((len(phrases), self.vectors.shape[1]), np.float32)
        for total, phrase in zip(sums, phrases, strict=True):
            words = (word.replace(".", "") for word in phrase)
            for row in (self.rows[word] for word in words if word in self.rows):
                total += self.vectors[row] * ((row + 20) / (row + 120))
            if (idiom := self._idiom_row(phrase)) is not None:
                total[:] = self._idiom_vectors[idiom] + _LITERAL_WEIGHT * normalized(total)
        return normalized(sums)

    def match(self, words: Hashes) -> tuple[Ints, Floats]:
        """Returns the positions of the hashed words that have a vector, and those vectors."""
        _, found, rows = np.intersect1d(words, self._hashes, return_indices=True)
        return found, self.vectors[rows]

    def _idiom_row(self, phrase: Phrase) -> int | None:
        """Finds the idiom that a phrase is a form of, with its first or last word inflected."""
        if len(phrase) < 2:
            return None
        forms = [(base, *phrase[1:]) for base in base_forms(phrase[0])]
        forms += [(*phrase[:-1], base) for base in base_forms(phrase[-1])]
        return next((self._idiom_rows[form] for form in forms if form in self._idiom_rows), None)

    @cached_property
    def _hashes(self) -> Hashes:
        return hash_words(self.rows)


@cache
def shipped_word_vectors() -> WordVectors:
    return WordVectors(SHIPPED_WORD_VECTORS)
