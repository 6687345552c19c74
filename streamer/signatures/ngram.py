"""Implements the paper's n-gram model, whose features are the words just around a phrase."""

import numpy as np

from storage.arrays import Hashes, Ids, Ints, kernel, mix
from storage.phrases import hash_words
from storage.segment import Ranges, Segment
from streamer.signatures.projection import Pool, add_feature

LEFT, RIGHT = hash_words(["left", "right"])


def add_contexts(sums: Ints, pool: Pool, segment: Segment, ranges: Ranges) -> None:
    occurrences = segment.tokens, segment.positions, ranges.starts, ranges.ends
    hashes = segment.lexicon.hashes
    _add_side(sums, pool, *occurrences, hashes, LEFT, np.full(len(ranges), -1))
    _add_side(sums, pool, *occurrences, hashes, RIGHT, ranges.lengths)


@kernel
def _add_side(
    sums: Ints,
    pool: Pool,
    tokens: Ids,
    positions: Ids,
    starts: Ints,
    ends: Ints,
    hashes: Hashes,
    side: np.uint64,
    distances: Ints,
) -> None:
    """Adds the features of the words on one side of each phrase to that phrase's sums.

    The words are first tallied in a small hash table, so that most are projected only once.
    """
    slots = 1 << 14
    words, counts = np.zeros(slots, np.uint32), np.zeros(slots, np.uint32)
    taken = np.empty(slots, np.int64)
    neighbors = np.empty((ends - starts).max() if len(starts) else 0, np.uint32)
    for phrase in range(len(starts)):
        row, taken_count = sums[phrase], 0
        count, first, distance = ends[phrase] - starts[phrase], starts[phrase], distances[phrase]
        for at in range(count):  # A separate loop lets the cache misses overlap.
            neighbors[at] = tokens[positions[first + at] + distance]
        for word in neighbors[:count]:
            slot = word % slots
            if counts[slot] == 0:
                words[slot], taken[taken_count] = word, slot
                taken_count += 1
            elif words[slot] != word:
                add_feature(row, pool, mix(side, hashes[words[slot]]), counts[slot])
                words[slot], counts[slot] = word, 0
            counts[slot] += 1
        for slot in taken[:taken_count]:
            add_feature(row, pool, mix(side, hashes[words[slot]]), counts[slot])
            counts[slot] = 0


@kernel
def add_counted(
    sums: Ints, pool: Pool, rows: Ints, sides: Hashes, words: Hashes, counts: Ints
) -> None:
    """Adds neighbouring words to phrases' sums from ready-made counts instead of from text."""
    for at, row in enumerate(rows):
        add_feature(sums[row], pool, mix(sides[at], words[at]), counts[at])
