"""Loads the shipped vectors of common English words and idioms, which `training/blend/` makes."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Floats, Hashes, Ints, kernel, offsets_of
from storage.phrases import hash_words
from streamer.similarity.vector_codes import Quantized, add_scaled, normalized, scale_to
from streamer.text.inflections import base_forms
from streamer.text.tokens import Phrase

SHIPPED_WORD_VECTORS = Path(__file__).with_name("word-vectors.npz")

_LITERAL_WEIGHT = 0.3


class WordVectors:
    """Holds vectors in which synonyms are close and opposites apart, the commonest word first."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            words = arrays["words"].tobytes().decode().split()
            idioms = arrays["idioms"].tobytes().decode().split()
            self.codes: Quantized = np.vstack([arrays["vectors"], arrays["idiom_vectors"]])
        lengths = np.sqrt(np.einsum("ij,ij->i", self.codes, self.codes, dtype=np.float32))
        self.scales: Floats = 1 / np.maximum(lengths, 1)  # These give the codes unit length.
        self.idiom_row = lru_cache(1 << 12)(self._idiom_row)  # A request asks several times.
        self.rows = {word: row for row, word in enumerate(words)}
        self._idiom_rows = {
            tuple(idiom.split("_")): row for row, idiom in enumerate(idioms, start=len(words))
        }

    def has_entry(self, phrase: Phrase) -> bool:
        """Whether the phrase has a vector of its own, as a word or as an idiom such as "set up"."""
        return phrase[0] in self.rows if len(phrase) == 1 else self.idiom_row(phrase) >= 0

    def row_of(self, word: str) -> int:
        """Finds a word's vector, or returns -1. An abbreviation is read without its full stops."""
        return self.rows.get(word.replace(".", ""), -1)

    def _idiom_row(self, phrase: Phrase) -> int:
        """Finds the idiom that a phrase is, with its first or last word inflected, or gives -1."""
        if len(phrase) < 2:
            return -1
        for base in base_forms(phrase[0]):
            if (row := self._idiom_rows.get((base, *phrase[1:]))) is not None:
                return row
        for base in base_forms(phrase[-1])[1:]:
            if (row := self._idiom_rows.get((*phrase[:-1], base))) is not None:
                return row
        return -1

    def idiom_rows(self, phrases: Sequence[Phrase]) -> Ints:
        return np.array(list(map(self.idiom_row, phrases)), np.int64)

    def idioms_in(self, phrase: Phrase) -> Iterator[tuple[int, int, int]]:
        """Yields the start, the end and the row of each idiom of two words, and of the whole."""
        for start in range(len(phrase) - 1):
            if (row := self.idiom_row(phrase[start : start + 2])) >= 0:
                yield start, start + 2, row
        if len(phrase) > 2 and (row := self.idiom_row(phrase)) >= 0:
            yield 0, len(phrase), row

    def of_phrases(self, phrases: Sequence[Phrase]) -> Floats:
        """Sums each phrase's known words into a unit vector. An idiom's own outweighs them."""
        rows = np.array([self.row_of(word) for phrase in phrases for word in phrase], np.int32)
        offsets = offsets_of(list(map(len, phrases)))
        return _sums(rows, offsets, self.idiom_rows(phrases), self.codes, self.scales)

    def match(self, words: Hashes) -> tuple[Ints, Floats]:
        """Returns the positions of the hashed words that have a vector, and those vectors."""
        _, found, rows = np.intersect1d(words, self._hashes, return_indices=True)
        return found, normalized(self.codes[rows].astype(np.float32))

    @cached_property
    def _hashes(self) -> Hashes:
        return hash_words(self.rows)


@kernel
def weight_of(row: int) -> float:
    """Gives the commonest words the least weight."""
    return (row + 20) / (row + 120)


@kernel
def _sums(
    rows: NDArray[np.int32], offsets: Ints, idiom_rows: Ints, vectors: Quantized, scales: Floats
) -> Floats:
    sums = np.zeros((len(idiom_rows), vectors.shape[1]), np.float32)
    for phrase, total in enumerate(sums):
        for row in rows[offsets[phrase] : offsets[phrase + 1]]:
            if row >= 0:
                add_scaled(total, vectors[row], weight_of(row) * scales[row])
        scale_to(total, 1 if idiom_rows[phrase] < 0 else _LITERAL_WEIGHT)
        if idiom_rows[phrase] >= 0:
            add_scaled(total, vectors[idiom_rows[phrase]], scales[idiom_rows[phrase]])
            scale_to(total, 1)
    return sums


@cache
def shipped_word_vectors() -> WordVectors:
    return WordVectors(SHIPPED_WORD_VECTORS)
