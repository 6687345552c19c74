"""Keeps phrases' own `ppmi` vectors, since counting a common phrase's contexts is slow.

Text is only ever added, except when a store forgets or drops some. Between such events, a phrase
whose count is the same has the same occurrences, and so the same vector.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Floats, Hashes, Ints
from storage.phrases import Phrases
from streamer.corpus.corpus import Corpus

Rounded = NDArray[np.int16]
"""Holds unit vectors times `UNIT`."""

UNIT = np.iinfo(np.int16).max

_VERY_COMMON, _UNNOTICED_GROWTH = 100_000, 0.01


@dataclass(frozen=True)
class SavedVectors:
    era: Ints
    fingerprints: Hashes
    counts: Ints
    vectors: Rounded


class VectorCache:
    """Holds up to `capacity` vectors. When it is full, the rarer half make room."""

    def __init__(self, width: int, capacity: int) -> None:
        self._era: tuple[int, ...] = ()
        self._rows: dict[int, int] = {}
        self._derived: dict[Hashable, float] = {}
        # Row 0 is for phrases that never occur. Memory is taken only as the other rows fill.
        self._counts = np.zeros(1 + capacity, np.int64)
        self._vectors: Rounded = np.zeros((1 + capacity, width), np.int16)

    def vectors(
        self,
        corpus: Corpus,
        phrases: Phrases,
        counts: Ints,
        compute: Callable[[Phrases, Ints], Floats],
    ) -> Rounded:
        """Returns the vectors of phrases with these counts, and computes those that it lacks."""
        self._enter(corpus)
        fingerprints = phrases.fingerprints()
        rows = np.array([self._rows.get(each, 0) for each in fingerprints.tolist()], np.int64)
        vectors, earlier = self._vectors[rows], self._counts[rows]
        if (counts == earlier).all():
            return vectors
        # The commonest words gain uses at every commit, which hardly move their vectors.
        slack = np.where(earlier < _VERY_COMMON, 0, _UNNOTICED_GROWTH * earlier)
        if len(stale := np.flatnonzero(np.abs(counts - earlier) > slack)):
            vectors[stale] = np.rint(compute(phrases[stale], counts[stale]) * UNIT)
            self._keep(fingerprints[stale], counts[stale], vectors[stale])
        return vectors

    def derived(self, corpus: Corpus) -> dict[Hashable, float]:
        """Holds numbers that are computed from vectors. A key must include the phrase's count."""
        self._enter(corpus)
        if len(self._derived) > len(self._counts):
            self._derived = {}
        return self._derived

    def commonest(self, limit: int) -> SavedVectors:
        fingerprints = np.fromiter(self._rows, np.uint64)
        order = np.argsort(-self._counts[1 : 1 + len(fingerprints)], kind="stable")[:limit]
        era, rows = np.array(self._era, np.int64), order + 1
        return SavedVectors(era, fingerprints[order], self._counts[rows], self._vectors[rows])

    def restore(self, saved: SavedVectors) -> None:
        self._era, self._rows, self._derived = tuple(saved.era.tolist()), {}, {}
        self._keep(saved.fingerprints, saved.counts, saved.vectors)

    def _enter(self, corpus: Corpus) -> None:
        """Starts afresh if text has gone since the last call, or the stores are others."""
        totals = corpus.totals
        era = totals.forgets, totals.tokens_ever - totals.tokens, len(corpus.parts)
        if era != self._era:
            self._era, self._rows, self._derived = era, {}, {}

    def _keep(self, fingerprints: Hashes, counts: Ints, vectors: Rounded) -> None:
        capacity = len(self._counts) - 1
        if len(self._rows) + len(counts) > capacity:
            if len(self._rows) > capacity // 2:
                self.restore(self.commonest(capacity // 2))
            fingerprints = fingerprints[: capacity - len(self._rows)]
        known = self._rows
        rows = [known.setdefault(each, len(known) + 1) for each in fingerprints.tolist()]
        self._counts[rows], self._vectors[rows] = counts[: len(rows)], vectors[: len(rows)]
