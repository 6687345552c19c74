"""The words around a phrase's occurrences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from storage.arrays import Floats, Hashes, Ids, Ints, kernel, offsets_of
from storage.phrases import Phrases
from storage.segment import Segment
from storage.suffixes import EDGE_ID

BEYOND = np.uint64(1)
"""Fills a window past its sentence's edge."""


@dataclass(frozen=True)
class Windows:
    offsets: Ints  # each phrase's rows
    words: Hashes  # by row, side (left, right) and distance
    weights: Floats  # how many occurrences a row stands for

    @classmethod
    def sample(cls, segments: Sequence[Segment], phrases: Phrases, limit: int, reach: int) -> Self:
        """By stride, since a range is sorted by the words that follow."""
        found = [segment.find(phrases) for segment in segments]
        counts = sum((ranges.counts for ranges in found), np.zeros(len(phrases), np.int64))
        sizes = np.minimum(counts, limit)
        offsets = offsets_of(sizes)
        words = np.empty((offsets[-1], 2, reach), np.uint64)
        passed = np.zeros_like(counts)
        for segment, ranges in zip(segments, found, strict=True):
            text = segment.tokens, segment.positions, segment.lexicon.hashes
            _fill(words, offsets, counts, passed, *text, ranges.starts, ranges.ends, ranges.lengths)
            passed += ranges.counts
        weights = (counts / np.maximum(sizes, 1)).astype(np.float32)
        return cls(offsets, words, np.repeat(weights, sizes))

    def __add__(self, other: "Windows") -> "Windows":
        phrases = np.arange(len(self.offsets) - 1)
        owners = [np.repeat(phrases, np.diff(part.offsets)) for part in (self, other)]
        order = np.argsort(np.concatenate(owners), kind="stable")
        return Windows(
            self.offsets + other.offsets,
            np.concatenate([self.words, other.words])[order],
            np.concatenate([self.weights, other.weights])[order],
        )


@kernel
def _fill(
    words: Hashes,
    offsets: Ints,
    counts: Ints,
    passed: Ints,
    tokens: Ids,
    positions: Ids,
    hashes: Hashes,
    starts: Ints,
    ends: Ints,
    lengths: Ints,
) -> None:
    """Row r takes occurrence r * count // size, numbered over all segments."""
    reach = words.shape[2]
    for phrase in np.flatnonzero(ends > starts):
        count, size = counts[phrase], offsets[phrase + 1] - offsets[phrase]
        before, here = passed[phrase], ends[phrase] - starts[phrase]
        first, stop = -(-before * size // count), -(-(before + here) * size // count)
        rows, length = words[offsets[phrase] + first : offsets[phrase] + stop], lengths[phrase]
        chosen = np.empty(len(rows), np.int64)
        for row in range(len(rows)):
            chosen[row] = positions[starts[phrase] + (first + row) * count // size - before]
        for row in range(len(rows)):  # a tight loop lets the cache misses overlap
            rows[row, 0, 0], rows[row, 1, 0] = tokens[chosen[row] - 1], tokens[chosen[row] + length]
        for row in range(len(rows)):
            left, right = chosen[row] - 1, chosen[row] + length
            word_left, word_right = np.uint32(rows[row, 0, 0]), np.uint32(rows[row, 1, 0])
            rows[row, 0, 0], rows[row, 1, 0] = hashes[word_left], hashes[word_right]
            for distance in range(1, reach):  # once at an edge, a side stays there
                moves_left, moves_right = word_left != EDGE_ID, word_right != EDGE_ID
                left, right = left - moves_left, right + moves_right
                word_left, word_right = tokens[left], tokens[right]
                rows[row, 0, distance] = hashes[word_left] if moves_left else BEYOND
                rows[row, 1, distance] = hashes[word_right] if moves_right else BEYOND
