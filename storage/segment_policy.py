"""Decides which segments to merge, and which to drop as too old or over the size limit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from storage.manifest import SegmentEntry

LARGEST_SEGMENT = 256 << 20
"""No merge makes a segment of more bytes than this, which bounds the memory that it needs."""

_SMALLEST_TIER = 64 << 10
_GROWTH = 3.5
_PARTS_OF_RETENTION = 8
_STRETCH = 30
_MANY_SEGMENTS = 24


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
    """Picks segments that are close in event time, so that a view can skip most segments.

    Each segment slows every lookup. So once there are many, any that arrived together will do.
    """
    by_time = sorted(entries, key=lambda entry: entry.first_time + entry.last_time)
    if close := max(filter(_are_close, _runs(by_time, retention)), key=len, default=None):
        return close
    small = [entry for entry in entries if _GROWTH * entry.size <= _largest(retention)]
    return (
        max(_runs(entries, retention), key=len, default=[]) if len(small) > _MANY_SEGMENTS else []
    )


def _are_close(run: Sequence[SegmentEntry]) -> bool:
    """Whether merging would not stretch the time that a typical part of the run stands for."""
    span = max(each.last_time for each in run) - min(each.first_time for each in run)
    steps = [abs(later.last_time - earlier.last_time) for earlier, later in pairwise(run)]
    usual = median_low(each.last_time - each.first_time for each in run) or median_low(steps)
    return span <= _STRETCH * len(run) * usual


def _largest(retention: Retention) -> float:
    return min(LARGEST_SEGMENT, retention.size / _PARTS_OF_RETENTION)


def _runs(entries: Sequence[SegmentEntry], retention: Retention) -> Iterator[list[SegmentEntry]]:
    """Yields each run of adjacent segments that is several times its largest one's size.

    Merging only such runs rewrites a token a logarithmic number of times. With a retention limit,
    no merged segment covers more than a small part of it.
    """
    cap = _largest(retention)
    for first in range(len(entries)):
        size = weight = heaviest = 0
        oldest, newest = math.inf, -math.inf
        for last, entry in enumerate(entries[first:], first):
            size += entry.size
            weight += max(entry.size, _SMALLEST_TIER)
            heaviest = max(heaviest, entry.size, _SMALLEST_TIER)
            oldest, newest = min(oldest, entry.oldest), max(newest, entry.newest)
            if size > cap or newest - oldest > retention.age / _PARTS_OF_RETENTION:
                break
            if weight >= _GROWTH * heaviest:
                yield list(entries[first : last + 1])
