"""Adds up a segment's text by source, and a phrase's occurrences by period."""

from dataclasses import dataclass
from threading import Lock
from typing import Self

import numpy as np
from cachetools import LRUCache, cached

from storage.arrays import Ints
from storage.excerpt import Excerpt
from storage.phrases import Phrases
from streamer.records import Period

_UNITS = {"hour": "h", "day": "D", "week": "D", "month": "M", "year": "Y"}
_THURSDAY = 3  # 1 January 1970 came this many days after a Monday.


@dataclass(frozen=True)
class Tally:
    """Has a row for each key, in ascending order. A key is a source's hash or a period's start."""

    keys: Ints
    counts: Ints  # This counts a source's sentences, or a period's occurrences.
    tokens: Ints
    earliest: Ints
    latest: Ints

    @classmethod
    def empty(cls) -> Self:
        return cls(*np.zeros((5, 0), np.int64))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(np.append, vars(self).values(), vars(other).values())).grouped()

    def grouped(self) -> "Tally":
        """Joins the rows that have the same key."""
        order = np.argsort(self.keys, kind="stable")
        keys, firsts = np.unique(self.keys[order], return_index=True)
        return Tally(
            keys,
            np.add.reduceat(self.counts[order], firsts),
            np.add.reduceat(self.tokens[order], firsts),
            np.minimum.reduceat(self.earliest[order], firsts),
            np.maximum.reduceat(self.latest[order], firsts),
        )


@cached(LRUCache(1 << 20, lambda tally: len(tally.keys) + 50), lambda each: each.key, Lock())
def by_source(excerpt: Excerpt) -> Tally:
    stamps = excerpt.segment.stamps
    keys = stamps.source_names.hashes[stamps.sources].view(np.int64)
    return _of_runs(excerpt, keys, stamps.sentences.astype(np.int64))


def by_period(excerpt: Excerpt, phrase: Phrases, period: Period) -> Tally:
    stamps = excerpt.segment.stamps
    positions = np.sort(excerpt.occurrences(phrase))
    counts = np.diff(np.searchsorted(positions, stamps.starts()))
    return _of_runs(excerpt, _period_starts(stamps.times(), period), counts)


def _of_runs(excerpt: Excerpt, keys: Ints, counts: Ints) -> Tally:
    stamps, runs = excerpt.segment.stamps, excerpt.runs
    tokens, times = (
        stamps.lengths.astype(np.int64) - stamps.sentences.astype(np.int64),
        stamps.times(),
    )
    return Tally(keys[runs], counts[runs], tokens[runs], times[runs], times[runs]).grouped()


def _period_starts(times: Ints, period: Period) -> Ints:
    """Rounds times down to their period in UTC. A week starts on Monday."""
    starts = times.view("datetime64[us]").astype(f"datetime64[{_UNITS[period]}]")
    if period == "week":
        starts = starts - (starts.view(np.int64) + _THURSDAY) % 7
    return starts.astype("datetime64[us]").view(np.int64)
