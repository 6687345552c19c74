"""Defines the methods that every similarity model has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Floats, Ints
from streamer.similarity.search import Search
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import Phrase

Similarities = NDArray[np.float64]


@dataclass(frozen=True)
class PairTable:
    """Holds pairs of phrases as indexes into a list that has each phrase once."""

    phrases: list[Phrase]
    firsts: Ints
    seconds: Ints
    _scores: dict["SimilarityModel", Similarities] = field(default_factory=dict)

    @classmethod
    def of(cls, pairs: Sequence[PhrasePair]) -> Self:
        rows: dict[Phrase, int] = {}
        firsts = np.array([rows.setdefault(first, len(rows)) for first, _ in pairs], np.int64)
        seconds = np.array([rows.setdefault(second, len(rows)) for _, second in pairs], np.int64)
        return cls(list(rows), firsts, seconds)

    def under(self, model: "SimilarityModel") -> Similarities:
        """Scores the pairs with a model just once, although another model may ask again."""
        if model not in self._scores:
            self._scores[model] = model.similarities(self)
        return self._scores[model]

    def listed(self) -> list[PhrasePair]:
        rows, phrases = zip(self.firsts.tolist(), self.seconds.tolist(), strict=True), self.phrases
        return [(phrases[first], phrases[second]) for first, second in rows]

    def __getitem__(self, row: int) -> PhrasePair:
        return self.phrases[self.firsts[row]], self.phrases[self.seconds[row]]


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

    def shortlist(self, search: Search, size: int) -> Iterable[Phrase]:
        """Picks at least `size` phrases by their codes, with spare ones since codes are rough."""
