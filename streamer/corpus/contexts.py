"""Counts the words around a phrase's occurrences in each segment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Lock, local
from typing import Self

import numpy as np
from cachetools import LRUCache

from storage.arrays import AHEAD, Floats, Hashes, Ids, Ints, kernel, offsets_of, prefetch
from storage.occurrences import Excerpts, Occurrences, SortedTexts
from storage.phrases import Phrases
from storage.suffixes import EDGE_ID
from streamer.records import Place

PLACES: tuple[Place, ...] = ("left", "right", "near")
LEFT, RIGHT, NEAR = range(len(PLACES))
NEARNESS = np.array([10, 8, 6, 5, 4], np.float32)
"""A word adds this much to its `near` count, by its distance. Whole numbers add up exactly."""

_REACH = len(NEARNESS)
_CACHED_FROM = 1_000  # A phrase with fewer occurrences is quicker to count again.
_CACHED_WORDS = 2_000_000  # This many take 40 MB.
_cache: LRUCache[tuple[str, int, int], "ContextCounts"] = LRUCache(
    _CACHED_WORDS, getsizeof=lambda counted: len(counted.words)
)
_cache_lock = Lock()
_of_thread = local()


@dataclass(slots=True)
class ContextCounts:
    """Holds a run of rows for each phrase in each segment that has it.

    A row is a word and its count in each of `PLACES`.
    """

    owners: Ints  # Each run is for the phrase at this place,
    occurrences: Ints  # which the segment has this often.
    offsets: Ints
    words: Hashes
    counts: Floats

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.owners for part in parts]),
            np.concatenate([part.occurrences for part in parts]),
            offsets_of(np.concatenate([part.offsets[1:] - part.offsets[:-1] for part in parts])),
            np.concatenate([part.words for part in parts]),
            np.concatenate([part.counts for part in parts]),
        )


def count_contexts(excerpts: Excerpts, phrases: Phrases, limit: int) -> tuple[ContextCounts, ...]:
    """Reads at most `limit` occurrences of a phrase in a segment, and scales their counts.

    The sample is evenly spread. A segment never changes, so later text does not shift it, and
    a frequent phrase's counts can be cached.
    """
    found, tally = excerpts.search(phrases), _empty_tally(excerpts.largest_lexicon)
    rows, owners = (np.minimum(found.ends - found.starts, limit) >= _CACHED_FROM).nonzero()
    cached = []
    for row, owner in zip(rows.tolist(), owners.tolist(), strict=True):
        one = slice(owner, owner + 1)
        key = excerpts[row].key, int(phrases[one].fingerprints()[0]), limit
        with _cache_lock:
            counted = _cache.get(key)
        if counted is None:
            starts, ends = np.zeros((2, len(excerpts), 1), np.int64)
            starts[row], ends[row] = found.starts[row, one], found.ends[row, one]
            counted = _counted(
                Occurrences(found.texts, starts, ends, found.lengths[one]), tally, limit
            )
            with _cache_lock:
                _cache[key] = counted
        cached.append(replace(counted, owners=np.array([owner])))
        found.ends[row, owner] = found.starts[row, owner]
    return _counted(found, tally, limit), *cached


def _counted(found: Occurrences, tally: Floats, limit: int) -> ContextCounts:
    return ContextCounts(
        *_count(found.texts, tally, found.starts, found.ends, found.lengths, limit)
    )


def _empty_tally(word_count: int) -> Floats:
    """Returns a row of zeros for each word. A thread reuses them, so `_count` leaves them zeros."""
    if len(getattr(_of_thread, "tally", ())) <= word_count:
        _of_thread.tally = np.zeros((2 * word_count + 1, len(PLACES)), np.float32)
    tally: Floats = _of_thread.tally
    return tally


@kernel
def _count(
    texts: SortedTexts, tally: Floats, starts: Ints, ends: Ints, lengths: Ints, limit: int
) -> tuple[Ints, Ints, Ints, Hashes, Floats]:
    runs = room = 0
    for row in range(len(starts)):
        for phrase in range(len(lengths)):
            seen = ends[row, phrase] - starts[row, phrase]
            runs, room = runs + (seen > 0), room + min(2 * _REACH * min(seen, limit), len(tally))
    owners, occurrences = np.empty(runs, np.int64), np.empty(runs, np.int64)
    offsets, met = np.zeros(runs + 1, np.int64), np.empty(min(room, len(tally)) + 1, np.uint32)
    words, counts, run = np.empty(room, np.uint64), np.empty((room, 3), np.float32), 0
    for row, (tokens, positions, _, hashes) in enumerate(texts):
        for phrase, length in enumerate(lengths):
            chosen = positions[starts[row, phrase] : ends[row, phrase]]
            if not len(chosen):
                continue
            seen, end = len(chosen), offsets[run]
            if seen > limit:
                chosen = chosen[np.arange(limit) * seen // limit]
            scale = np.float32(seen / len(chosen))
            for word in met[: _tally_around(tokens, chosen, length, tally, met)]:
                for place in range(3):
                    counts[end, place], tally[word, place] = scale * tally[word, place], 0
                words[end], end = hashes[word], end + 1
            owners[run], occurrences[run], offsets[run + 1] = phrase, seen, end
            run += 1
    return owners, occurrences, offsets, words[: offsets[-1]].copy(), counts[: offsets[-1]].copy()


@kernel
def _tally_around(tokens: Ids, positions: Ids, length: int, tally: Floats, met: Ids) -> int:
    """Counts the words around the positions, lists them in `met`, and says how many there are."""
    end = np.uint32(0)
    for at in range(-min(AHEAD, len(positions)), len(positions)):
        later = positions[min(at + min(AHEAD, len(positions)), len(positions) - 1)]
        prefetch(tokens, later - _REACH)
        prefetch(tokens, later + _REACH)
        for side in range(2 if at >= 0 else 0):
            step = 1 if side == RIGHT else -1
            nearest = positions[at] + (length if side == RIGHT else -1)
            tally[tokens[np.uint64(nearest)], side] += 1
            for distance in range(_REACH):
                met[end] = word = tokens[np.uint64(nearest + step * distance)]
                end = np.uint32(end + (tally[word, NEAR] == 0))  # Only a new word stays listed.
                tally[word, NEAR] += NEARNESS[distance]
                if word == EDGE_ID:
                    break
    return int(end)
