"""Decides which segments to merge, and which to drop as too old or over the size limit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from storage.manifest import SegmentEntry

LARGEST_SEGMENT = 256 << 20
"""No merge makes a segment of more bytes than this, which bounds the memory that it needs."""

_SMALLEST_TIER = 64 << 10
_GROWTH = 3.5
_PARTS_OF_RETENTION = 8


@dataclass(frozen=True)
class Retention:
    size: float = math.inf  # This limits the bytes of segments in each corpus.
    age: float = math.inf  # The age is in seconds.

    def expired(self, entries: Sequence[SegmentEntry], now: float) -> int:
        """Counts the oldest segments that must go. The size limit never drops the newest one."""
        size = sum(entry.size for entry in entries)
        for count, entry in enumerate(entries):
            too_large = size > self.size and entry is not entries[-1]
            if not too_large and now - entry.newest <= self.age:
                return count
            size -= entry.size
        return len(entries)


def choose_merge(entries: Sequence[SegmentEntry], retention: Retention) -> list[SegmentEntry]:
    """Picks the longest run of adjacent segments that is several times its largest one's size.

    Merging only such runs rewrites a token a logarithmic number of times, and keeps segments in
    order of age. With a retention limit, no merged segment covers more than a small part of it.
    """
    cap = min(LARGEST_SEGMENT, retention.size / _PARTS_OF_RETENTION)
    best: Sequence[SegmentEntry] = []
    for first in range(len(entries)):
        size = weight = heaviest = 0
        for last, entry in enumerate(entries[first:], first):
            size += entry.size
            weight += max(entry.size, _SMALLEST_TIER)
            heaviest = max(heaviest, entry.size, _SMALLEST_TIER)
            span = entry.newest - entries[first].oldest
            if size > cap or span > retention.age / _PARTS_OF_RETENTION:
                break
            if weight >= _GROWTH * heaviest and last + 1 - first > len(best):
                best = entries[first : last + 1]
    return list(best)
