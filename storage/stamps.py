"""Records when each text of a segment was written, and where it came from.

A segment's texts are in order of time. Neighbours with one time and source make a run, and each
column has one entry a run, in the narrowest integers that hold it.
"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Ints, Mask, offsets_of
from storage.lexicon import Lexicon
from storage.phrases import hash_words
from storage.rows import TextRows
from storage.scope import Scope
from storage.suffixes import EDGE_ID

Narrow = NDArray[np.unsignedinteger[Any]]


@dataclass(frozen=True)
class Stamps:
    first_time: int
    tick: int  # A run's time is `first_time` and its number of ticks of this length.
    ticks: Narrow
    sources: Narrow
    lengths: Narrow  # This counts a run's tokens, with one edge a sentence.
    sentences: Narrow
    source_names: Lexicon
    continues: Bytes  # Each sentence has a bit, which is set unless it is the first of its text.

    @classmethod
    def of(cls, rows: TextRows) -> Self:
        """Packs the columns of texts that are in order."""
        edges = np.flatnonzero(rows.tokens == EDGE_ID)
        first_sentences = np.searchsorted(edges, rows.starts)
        continues = np.ones(len(edges) - 1, bool)
        continues[first_sentences[:-1]] = False
        changes = np.diff(rows.times).astype(bool) | np.diff(rows.sources).astype(bool)
        bounds = np.flatnonzero(np.concatenate([[True], changes, [True]]))
        elapsed = rows.times[bounds[:-1]] - rows.times[0]
        tick = int(np.gcd.reduce(elapsed)) or 1
        return cls(
            int(rows.times[0]),
            tick,
            _narrow(elapsed // tick),
            _narrow(rows.sources[bounds[:-1]]),
            _narrow(np.diff(rows.starts[bounds])),
            _narrow(np.diff(first_sentences[bounds])),
            rows.source_names,
            np.packbits(continues, bitorder="little"),
        )

    @classmethod
    def uniform(cls, time: int, length: int, sentences: int) -> Self:
        """Gives all of a segment one time and no source, with each sentence as a text."""
        columns = (np.array([value], np.uint32) for value in (0, 0, length, sentences))
        ticks, sources, lengths, counts = columns
        continues = np.zeros(-(-sentences // 8), np.uint8)
        return cls(time, 1, ticks, sources, lengths, counts, Lexicon.of_names([""]), continues)

    def __len__(self) -> int:
        return len(self.ticks)

    @property
    def last_time(self) -> int:
        return self.first_time + self.tick * int(self.ticks[-1])

    def times(self) -> Ints:
        return self.first_time + self.tick * self.ticks.astype(np.int64)

    def starts(self) -> Ints:
        """Returns the position of the edge before each run, and of the segment's last edge."""
        return offsets_of(self.lengths)

    def runs_between(self, since: int, until: int) -> range:
        first, end = (
            bisect_left(self.ticks.data, -((self.first_time - time) // self.tick))
            for time in (since, until)
        )
        return range(first, end)

    def within(self, scope: Scope) -> Mask:
        """Marks the runs that the scope holds."""
        inside, runs = np.zeros(len(self), bool), self.runs_between(scope.since, scope.until)
        inside[runs.start : runs.stop] = True
        if runs and scope.sources is not None:
            wanted = np.isin(self.source_names.hashes, hash_words(scope.sources))
            inside &= wanted[self.sources]
        return inside ^ scope.outside

    def texts(self, edges: Ints) -> tuple[Ints, Ints]:
        """Given the segment's edges, returns `TextRows.starts` and the run of each text."""
        continues = np.unpackbits(self.continues, count=len(edges) - 1, bitorder="little")
        firsts = np.flatnonzero(continues == 0)
        runs = np.repeat(np.arange(len(self)), self.sentences.astype(np.int64))
        return np.append(edges[firsts], edges[-1]), runs[firsts]


def _narrow(values: Ints) -> Narrow:
    return values.astype(np.min_scalar_type(values.max()))
