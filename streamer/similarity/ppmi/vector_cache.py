"""Keeps phrases' own `ppmi` vectors, since counting a common phrase's contexts is slow.

Until a store removes or drops some text, a phrase whose count is the same has the same
occurrences, and so the same vector. In a large store, a common phrase gains uses at every commit,
which hardly move its vector. So that is kept until the phrase has gained some share of its count,
and the work of counting stays in proportion to the new text.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Hashes, Ints, inline_kernel, kernel
from storage.phrases import Phrases
from streamer.corpus.corpus import Corpus

Rounded = NDArray[np.int16]
"""Holds unit vectors times `UNIT`."""

UNIT = np.iinfo(np.int16).max
LARGE_STORE, COMMON_COUNT = 1_000_000, 500
LEAST_SLACK = 0.01

_WAYS = 8
_STAMP = np.dtype([("count", np.int64), ("tokens", np.int64)])
Stamps = NDArray[np.void]
"""Gives a phrase's count, and the size of the corpus, from when its vector was computed."""


@dataclass(frozen=True)
class SavedVectors:
    era: Ints
    fingerprints: Hashes  # These ascend.
    stamps: Ints
    vectors: Rounded

    @classmethod
    def none(cls, width: int) -> Self:
        no_stamps, no_vectors = np.zeros((0, 2), np.int64), np.zeros((0, width), np.int16)
        return cls(np.zeros(0, np.int64), np.zeros(0, np.uint64), no_stamps, no_vectors)


@dataclass
class _OwnVectors:
    """A fingerprint chooses `_WAYS` slots. When they are full, the rarest phrase makes room."""

    width: int
    capacity: int
    size: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.fingerprints = np.zeros(self.capacity, np.uint64)
        self.stamps = np.zeros(self.capacity, _STAMP)
        self.rows = np.full(self.capacity, -1)  # Memory is taken only as the rows fill.
        self.vectors: Rounded = np.zeros((self.capacity, self.width), np.int16)


class VectorCache:
    """Reads the saved vectors, which all processes share, and holds up to `capacity` more."""

    def __init__(self, width: int, capacity: int) -> None:
        self.slack = LEAST_SLACK  # A common phrase's count may grow by at most this share.
        self._era: tuple[int, ...] = ()
        self._saved = self._offered = SavedVectors.none(width)
        self._own = _OwnVectors(width, capacity)

    def vectors(
        self,
        corpus: Corpus,
        phrases: Phrases,
        counts: Ints,
        compute: Callable[[Phrases, Ints], Rounded],
    ) -> Rounded:
        """Returns the vectors of phrases with these counts, and computes those that it lacks."""
        self._enter(corpus)
        own, saved, tokens = self._own, self._saved, corpus.tokens
        fingerprints, slack = phrases.fingerprints(), self.slack * (tokens > LARGE_STORE)
        kept = own.fingerprints, own.stamps, own.rows, own.vectors
        shared = saved.fingerprints, saved.stamps.view(_STAMP).ravel(), saved.vectors
        vectors, stale = _recall(fingerprints, counts, tokens, slack, shared, kept)
        if len(stale):
            vectors[stale] = compute(phrases[stale], counts[stale])
            own.size = _keep(kept, own.size, stale, fingerprints, counts, tokens, vectors)
        return vectors

    def commonest(self, limit: int) -> SavedVectors:
        own, saved = self._own, self._saved
        used = np.flatnonzero(own.rows >= 0)
        fingerprints = np.concatenate([own.fingerprints[used], saved.fingerprints])
        stamps = np.concatenate([own.stamps[used], saved.stamps.view(_STAMP).ravel()])
        order = np.argsort(-stamps["count"], kind="stable")  # A phrase's latest vector is first.
        firsts = np.unique(fingerprints[order], return_index=True)[1]
        chosen = order[firsts[np.sort(np.argsort(firsts)[:limit])]]
        vectors, is_own = np.empty((len(chosen), own.width), np.int16), chosen < len(used)
        vectors[is_own] = own.vectors[own.rows[used[chosen[is_own]]]]
        vectors[~is_own] = saved.vectors[chosen[~is_own] - len(used)]
        era, pairs = np.array(self._era, np.int64), stamps[chosen, None].view(np.int64)
        return SavedVectors(era, fingerprints[chosen], pairs, vectors)

    def restore(self, saved: SavedVectors) -> None:
        self._offered = saved
        self._begin(self._era or tuple(saved.era.tolist()))

    def _enter(self, corpus: Corpus) -> None:
        """Starts afresh if text has gone since the last call, or the stores are others."""
        totals = corpus.totals
        dropped = totals.tokens_ever - totals.tokens
        era = totals.forgets, totals.removals, dropped, len(corpus.parts)
        if era != self._era:
            self._own = _OwnVectors(self._own.width, self._own.capacity)
            self._begin(era)

    def _begin(self, era: tuple[int, ...]) -> None:
        fits = tuple(self._offered.era.tolist()) == era
        self._era, self._saved = era, self._offered if fits else SavedVectors.none(self._own.width)


@kernel
def _recall(
    fingerprints: Hashes,
    counts: Ints,
    tokens: int,
    slack: float,
    saved: tuple[Hashes, Stamps, Rounded],
    own: tuple[Hashes, Stamps, Ints, Rounded],
) -> tuple[Rounded, Ints]:
    """Returns the vectors that are fresh enough, and the places of the other phrases that occur."""
    saved_fingerprints, saved_stamps, saved_vectors = saved
    own_fingerprints, own_stamps, own_rows, own_vectors = own
    vectors = np.zeros((len(counts), own_vectors.shape[1]), np.int16)
    stale, stale_count = np.empty_like(counts), 0
    for phrase, count in enumerate(counts):
        if not count:
            continue
        fingerprint = fingerprints[phrase]
        # Its own vector comes first, since it may have been counted after the saved one.
        slot = _slot(own_fingerprints, own_stamps, fingerprint)
        is_kept = own_fingerprints[slot] == fingerprint
        if is_kept and _is_fresh(own_stamps[slot], count, tokens, slack):
            _copy(vectors[phrase], own_vectors[own_rows[slot]])
            continue
        row = np.searchsorted(saved_fingerprints, fingerprint)
        is_saved = row < len(saved_stamps) and saved_fingerprints[row] == fingerprint
        if is_saved and _is_fresh(saved_stamps[row], count, tokens, slack):
            _copy(vectors[phrase], saved_vectors[row])
        else:
            stale[stale_count], stale_count = phrase, stale_count + 1
    return vectors, stale[:stale_count]


@kernel
def _is_fresh(stamp: np.void, count: int, tokens: int, slack: float) -> bool:
    """A phrase that gains uses much faster than the stream grows is news, and gets less slack."""
    expected = LEAST_SLACK + 2 * abs(tokens / stamp["tokens"] - 1)
    allowed = min(slack, expected) * stamp["count"] if stamp["count"] >= COMMON_COUNT else 0
    return bool(abs(count - stamp["count"]) <= allowed)


@kernel
def _keep(
    own: tuple[Hashes, Stamps, Ints, Rounded],
    size: int,
    chosen: Ints,
    fingerprints: Hashes,
    counts: Ints,
    tokens: int,
    vectors: Rounded,
) -> int:
    """Stores the chosen phrases' vectors, and returns how many rows are then in use."""
    own_fingerprints, own_stamps, own_rows, own_vectors = own
    for phrase in chosen:
        slot = _slot(own_fingerprints, own_stamps, fingerprints[phrase])
        if own_rows[slot] < 0:
            own_rows[slot], size = size, size + 1
        own_fingerprints[slot] = fingerprints[phrase]
        own_stamps[slot]["count"], own_stamps[slot]["tokens"] = counts[phrase], tokens
        _copy(own_vectors[own_rows[slot]], vectors[phrase])
    return size


@kernel
def _slot(fingerprints: Hashes, stamps: Stamps, fingerprint: np.uint64) -> int:
    """Finds a phrase's slot, or else the one of its slots that has the rarest phrase, or none."""
    first = rarest = int(np.int64(fingerprint % np.uint64(len(stamps) // _WAYS))) * _WAYS
    for slot in range(first, first + _WAYS):
        if fingerprints[slot] == fingerprint:
            return slot
        if stamps[slot]["count"] < stamps[rarest]["count"]:
            rarest = slot
    return rarest


@inline_kernel
def _copy(target: Rounded, source: Rounded) -> None:
    """Copies in a plain loop, which numba runs several times faster than an assignment."""
    for dimension in range(len(target)):
        target[dimension] = source[dimension]
