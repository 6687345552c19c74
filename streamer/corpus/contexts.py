"""Counts the words around a phrase's occurrences in one segment."""

from dataclasses import dataclass
from itertools import pairwise
from threading import Lock, local
from typing import Self

import numpy as np
from cachetools import LRUCache

from storage.arrays import AHEAD, Floats, Hashes, Ids, Ints, kernel, looked_up, offsets_of, prefetch
from storage.excerpt import Excerpt
from storage.phrases import Phrases
from storage.segment import Ranges, Segment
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
_of_thread = local()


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
        return cls.in_ranges(*excerpt.search(phrases), limit)

    @classmethod
    def in_ranges(cls, found: Segment, ranges: Ranges, limit: int) -> Self:
        offsets, ids, counts = _count(
            found.tokens,
            found.positions,
            _empty_tally(len(found.lexicon)),
            ranges.starts,
            ranges.ends,
            ranges.lengths,
            limit,
        )
        return cls(ranges.counts, offsets, looked_up(found.lexicon.hashes, ids), counts)

    @classmethod
    def concatenate(cls, parts: list[Self]) -> Self:
        return cls(
            np.concatenate([part.occurrences for part in parts]),
            offsets_of(np.concatenate([part.offsets[1:] - part.offsets[:-1] for part in parts])),
            np.concatenate([part.words for part in parts]),
            np.concatenate([part.counts for part in parts]),
        )


def count_contexts(excerpt: Excerpt, phrases: Phrases, limit: int) -> ContextCounts:
    """Counts the words around each phrase in a segment, and caches those of frequent phrases."""
    if limit < _CACHED_FROM:
        return ContextCounts.in_excerpt(excerpt, phrases, limit)
    # A search for long phrases copies out every phrase's positions, so it waits until needed.
    searched = None if phrases.has_long else excerpt.search(phrases)
    counts = searched[1].counts if searched else excerpt.counts(phrases)
    if not (common := (counts >= _CACHED_FROM).nonzero()[0].tolist()):
        return ContextCounts.in_ranges(*(searched or excerpt.search(phrases)), limit)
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


def _empty_tally(word_count: int) -> Floats:
    """Returns a row of zeros for each word. A thread reuses them, so `_count` leaves them zeros."""
    if len(getattr(_of_thread, "tally", ())) < word_count:
        _of_thread.tally = np.zeros((word_count, len(PLACES)), np.float32)
    tally: Floats = _of_thread.tally[:word_count]
    return tally


@kernel
def _count(
    tokens: Ids,
    positions: Ids,
    tally: Floats,
    starts: Ints,
    ends: Ints,
    lengths: Ints,
    limit: int,
) -> tuple[Ints, Ids, Floats]:
    reach, sizes = len(NEARNESS), np.minimum(ends - starts, limit)
    room, offsets = (
        np.minimum(2 * reach * sizes, len(tally)).sum(),
        np.zeros(len(starts) + 1, np.int64),
    )
    words, counts = np.empty(room + 1, np.uint32), np.empty((room, 3), np.float32)
    for phrase in range(len(starts)):
        size, seen = sizes[phrase], ends[phrase] - starts[phrase]
        chosen, end = positions[starts[phrase] : ends[phrase]], np.uint32(offsets[phrase])
        if size < seen:
            chosen = chosen[np.arange(size) * seen // size]
        for at in range(size):
            later = chosen[min(at + AHEAD, size - 1)]
            prefetch(tokens, later - reach)
            prefetch(tokens, later + reach)
            for side in range(2):
                step = 1 if side == RIGHT else -1
                nearest = chosen[at] + (lengths[phrase] if side == RIGHT else -1)
                tally[tokens[np.uint64(nearest)], side] += 1
                for distance in range(reach):
                    words[end] = word = tokens[np.uint64(nearest + step * distance)]
                    end = np.uint32(end + (tally[word, NEAR] == 0))  # Only a new word stays listed.
                    tally[word, NEAR] += NEARNESS[distance]
                    if word == EDGE_ID:
                        break
        offsets[phrase + 1], scale = end, np.float32(seen / size)
        for row in range(offsets[phrase], offsets[phrase + 1]):
            for place in range(3):
                counts[row, place], tally[words[row], place] = scale * tally[words[row], place], 0
    return offsets, words[: offsets[-1]], counts[: offsets[-1]].copy()
