"""Defines the methods that every similarity model has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Floats, Ints
from streamer.similarity.search import Search, Shortlist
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

    def listed(self) -> list[PhrasePair]:
        rows, phrases = zip(self.firsts.tolist(), self.seconds.tolist(), strict=True), self.phrases
        return [(phrases[first], phrases[second]) for first, second in rows]


class SimilarityModel(Protocol):
    def similarities(self, pairs: PairTable) -> Similarities:
        """Returns each pair's score, or NaN where there is no evidence."""

    def vectors_of(self, phrases: Sequence[Phrase]) -> Floats:
        """Returns each phrase's vector at unit length, or zeros where there is no evidence."""

    @property
    def space(self) -> str:
        """Vectors can be compared if their spaces have the same name."""

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        """Encodes each phrase for the neighbour index, as all zeros where there is no evidence."""

    def shortlist(self, search: Search, k: int) -> Shortlist:
        """Picks `k` rows for each phrase by their codes, and spare ones if the codes are rough."""
