"""Counts the words around a phrase's occurrences in one segment."""

from dataclasses import dataclass
from itertools import pairwise
from threading import Lock
from typing import Self

import numpy as np
from cachetools import LRUCache

from storage.arrays import Floats, Hashes, Ids, Ints, kernel, offsets_of
from storage.excerpt import Excerpt
from storage.phrases import Phrases
from storage.suffixes import EDGE_ID
from streamer.records import Place

PLACES: tuple[Place, ...] = ("left", "right", "near")
LEFT, RIGHT, NEAR = range(len(PLACES))
NEARNESS = np.array([10, 8, 6, 5, 4], np.float32)
"""A word adds this much to its `near` count, by its distance. Whole numbers add up exactly."""

_CACHED_FROM = 1_000  # A phrase with fewer occurrences is quicker to count again.
_CACHED_WORDS = 2_000_000  # This many take 40 MB.
_cache: LRUCache[tuple[str, int, int], "ContextCounts"] = LRUCache(
    _CACHED_WORDS, getsizeof=lambda counted: len(counted.words)
)
_cache_lock = Lock()


@dataclass(frozen=True)
class ContextCounts:
    """Holds a run of rows for each phrase. A row is a word and its count in each of `PLACES`."""

    occurrences: Ints
    offsets: Ints
    words: Hashes
    counts: Floats

    @classmethod
    def in_excerpt(cls, excerpt: Excerpt, phrases: Phrases, limit: int) -> Self:
        """Reads at most `limit` occurrences of a phrase, evenly spread, and scales their counts.

        A segment never changes, so text that arrives later does not shift this sample.
        """
        found, ranges = excerpt.search(phrases)
        offsets, ids, counts = _count(
            found.tokens,
            found.positions,
            len(found.lexicon),
            ranges.starts,
            ranges.ends,
            ranges.lengths,
            limit,
        )
        return cls(ranges.counts, offsets, found.lexicon.hashes[ids], counts)

    @classmethod
    def concatenate(cls, parts: list[Self]) -> Self:
        return cls(
            np.concatenate([part.occurrences for part in parts]),
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.words for part in parts]),
            np.concatenate([part.counts for part in parts]),
        )


def count_contexts(excerpt: Excerpt, phrases: Phrases, limit: int) -> ContextCounts:
    """Counts the words around each phrase in a segment, and caches those of frequent phrases."""
    common = np.flatnonzero(excerpt.counts(phrases) >= _CACHED_FROM).tolist()
    if not common or limit < _CACHED_FROM:
        return ContextCounts.in_excerpt(excerpt, phrases, limit)
    parts, fingerprints = [], phrases.fingerprints().tolist()
    for before, row in pairwise([-1, *common, len(phrases)]):
        if before + 1 < row:
            parts.append(ContextCounts.in_excerpt(excerpt, phrases[before + 1 : row], limit))
        if row < len(phrases):
            parts.append(_cached(excerpt, fingerprints[row], limit, phrases[row : row + 1]))
    return ContextCounts.concatenate(parts)


def _cached(excerpt: Excerpt, fingerprint: int, limit: int, phrase: Phrases) -> ContextCounts:
    key = excerpt.key, fingerprint, limit
    with _cache_lock:
        counted = _cache.get(key)
    if counted is None:
        counted = ContextCounts.in_excerpt(excerpt, phrase, limit)
        with _cache_lock:
            _cache[key] = counted
    return counted


@kernel
def _count(
    tokens: Ids,
    positions: Ids,
    word_count: int,
    starts: Ints,
    ends: Ints,
    lengths: Ints,
    limit: int,
) -> tuple[Ints, Ids, Floats]:
    reach, sizes = len(NEARNESS), np.minimum(ends - starts, limit)
    rooms = np.minimum(2 * reach * sizes, word_count)
    offsets = np.zeros(len(starts) + 1, np.int64)
    words, counts = np.empty(rooms.sum(), np.uint32), np.empty((rooms.sum(), 3), np.float32)
    for phrase in range(len(starts)):
        size, seen, end = sizes[phrase], ends[phrase] - starts[phrase], offsets[phrase]
        chosen = positions[starts[phrase] + np.arange(size) * seen // max(size, 1)]
        around = np.empty((size, 2, reach), np.uint32)
        for row in range(size):  # A separate loop lets the cache misses overlap.
            left, right = int(chosen[row]) - 1, int(chosen[row]) + int(lengths[phrase])
            for distance in range(reach):
                around[row, LEFT, distance] = tokens[max(left - distance, 0)]
                around[row, RIGHT, distance] = tokens[min(right + distance, len(tokens) - 1)]
        # `rows` is a hash table from each word to its row of counts.
        rows = np.full(4 << int(np.log2(rooms[phrase] + 1)), -1, np.int32)
        mask = len(rows) - 1
        for row in range(size):
            for side in range(2):
                for distance in range(reach):
                    word = around[row, side, distance]
                    slot = word & mask
                    while rows[slot] >= 0 and words[rows[slot]] != word:
                        slot = (slot + 1) & mask
                    if rows[slot] < 0:
                        rows[slot], words[end] = end, word
                        counts[end, LEFT] = counts[end, RIGHT] = counts[end, NEAR] = 0
                        end += 1
                    counts[rows[slot], NEAR] += NEARNESS[distance]
                    counts[rows[slot], side] += distance == 0
                    if word == EDGE_ID:
                        break
        if size < seen:
            counts[offsets[phrase] : end] *= np.float32(seen / size)
        offsets[phrase + 1] = end
    return offsets, words[: offsets[-1]], counts[: offsets[-1]].copy()
