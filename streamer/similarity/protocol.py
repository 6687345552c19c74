"""Defines the methods that every similarity model has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Floats, Ints
from streamer.settings import Model
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import Phrase

Similarities = NDArray[np.float64]


@dataclass(frozen=True)
class PairTable:
    """Holds pairs of phrases as indexes into a list that has each phrase once."""

    phrases: list[Phrase]
    firsts: Ints
    seconds: Ints

    @classmethod
    def of(cls, pairs: Sequence[PhrasePair]) -> Self:
        rows: dict[Phrase, int] = {}
        firsts = np.array([rows.setdefault(first, len(rows)) for first, _ in pairs], np.int64)
        seconds = np.array([rows.setdefault(second, len(rows)) for _, second in pairs], np.int64)
        return cls(list(rows), firsts, seconds)

    def __getitem__(self, row: int) -> PhrasePair:
        return self.phrases[self.firsts[row]], self.phrases[self.seconds[row]]


class SimilarityModel(Protocol):
    shortlists: Mapping[Model, int]
    """Maps each model that shortlists this one's neighbours to the number of spare ones it adds."""

    def similarities(self, pairs: PairTable) -> Similarities:
        """Returns each pair's score, or NaN where there is no evidence."""

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        """Encodes each phrase for the neighbour index, as all zeros where there is no evidence."""

    def distances(self, codes: Bytes, code: Bytes) -> Floats:
        """Measures how far each of the codes is from one code. Only the order matters."""
