"""Searches only those texts of a segment that are in a scope."""

from dataclasses import replace
from functools import cached_property
from threading import Lock

import numpy as np
from cachetools import LRUCache

from storage.arrays import Bytes, Ids, Ints, Mask, bit_at, kernel
from storage.phrases import Phrases
from storage.rows import TextRows
from storage.segment import Ranges, Segment
from storage.suffixes import EDGE_ID

_indexes: LRUCache[str, tuple[Ids, Ids]] = LRUCache(
    256 << 20, getsizeof=lambda index: sum(array.nbytes for array in index)
)
_indexes_lock = Lock()


class Excerpt:
    """Answers as a segment would that held only the chosen runs of another.

    It filters each phrase's occurrences as they are asked for. Once that has cost as much as
    filtering the whole segment would, it does so, and searches the result.
    """

    def __init__(self, key: str, segment: Segment, runs: Mask | None = None) -> None:
        self.key = key  # Excerpts with one key hold the same text.
        self.segment, self._runs = segment, runs
        self._filtered = 0
        self.sentence_count, self.token_count = segment.sentence_count, segment.token_count
        if runs is not None:
            self.sentence_count = int(segment.stamps.sentences[runs].sum())
            self.token_count = int(segment.stamps.lengths[runs].sum()) - self.sentence_count

    @property
    def is_whole(self) -> bool:
        return self._runs is None

    @property
    def runs(self) -> Mask:
        """Marks the runs of `segment.stamps` that the excerpt holds."""
        return np.ones(len(self.segment.stamps), bool) if self._runs is None else self._runs

    def search(self, phrases: Phrases) -> tuple[Segment, Ranges]:
        """Finds where phrases occur, as ranges of the returned segment's positions."""
        if indexed := self._ready():
            return indexed.search(phrases)
        found, ranges = self.segment.search(phrases)
        self._filtered += int(ranges.counts.sum())
        if self._filtered > len(self.segment.positions):
            return self.indexed().search(phrases)
        positions, offsets = self._keep(found.positions, ranges.starts, ranges.ends)
        ranges = Ranges(offsets[:-1], offsets[1:], ranges.lengths)
        return replace(found, positions=positions), ranges

    def add_counts(self, counts: Ints, phrases: Phrases) -> None:
        if indexed := self._ready():
            indexed.add_counts(counts, phrases)
        else:
            counts += self.search(phrases)[1].counts

    def counts(self, phrases: Phrases) -> Ints:
        self.add_counts(counts := np.zeros(len(phrases), np.int64), phrases)
        return counts

    def word_counts(self) -> Ints:
        """Counts each word of the segment's lexicon, in time that grows with the excerpt alone."""
        if indexed := self._ready():
            return np.diff(indexed.word_starts).astype(np.int64)
        return _count_words(self.segment.tokens, *self._spans, len(self.segment.lexicon))

    def occurrences(self, phrase: Phrases) -> Ids:
        """Returns the positions in the segment at which a single phrase occurs."""
        found, ranges = self.search(phrase)
        return found.positions[ranges.starts[0] : ranges.ends[0]]

    def indexed(self) -> Segment:
        """Returns the segment with only the excerpt's positions, for work on all its phrases.

        The lexicon and the tokens are still the whole segment's, so a word may have no position.
        """
        if indexed := self._ready():
            return indexed
        bounds = self.segment.word_starts.astype(np.int64)
        positions, offsets = self._keep(self.segment.positions, bounds[:-1], bounds[1:])
        word_starts = offsets.astype(np.uint32)
        word_starts.flags.writeable = False
        with _indexes_lock:
            _indexes[self.key], self._filtered = (positions, word_starts), 0
        return replace(self.segment, positions=positions, word_starts=word_starts)

    def rows(self) -> TextRows:
        rows = self.segment.rows()
        return rows if self._runs is None else rows[self.holds_texts()]

    def holds_texts(self) -> Mask:
        """Marks the rows of `segment.rows()` that the excerpt holds."""
        _, runs = self.segment.stamps.texts(np.flatnonzero(self.segment.tokens == EDGE_ID))
        return self.runs[runs]

    def _ready(self) -> Segment | None:
        if self._runs is None:
            return self.segment
        with _indexes_lock:
            index = _indexes.get(self.key)
        return replace(self.segment, positions=index[0], word_starts=index[1]) if index else None

    def _keep(self, positions: Ids, starts: Ints, ends: Ints) -> tuple[Ids, Ints]:
        kept, offsets = _keep_marked(self._marks, positions, starts, ends)
        kept.flags.writeable = False  # The kernels are then those compiled for mapped files.
        return kept, offsets

    @cached_property
    def _marks(self) -> Bytes:
        return _mark_spans(*self._spans)

    @property
    def _spans(self) -> tuple[Ints, Ints]:
        """Bounds the positions held. A sentence owns the edge before it, and all own the last."""
        changes = np.flatnonzero(np.diff(self.runs, prepend=False, append=False))
        bounds, last = self.segment.stamps.starts()[changes], len(self.segment.tokens) - 1
        return np.append(bounds[::2], last), np.append(bounds[1::2], last + 1)


@kernel
def _count_words(tokens: Ids, starts: Ints, ends: Ints, word_count: int) -> Ints:
    counts = np.zeros(word_count, np.int64)
    for span in range(len(starts)):
        for token in tokens[starts[span] : ends[span]]:
            counts[token] += 1
    return counts


@kernel
def _mark_spans(starts: Ints, ends: Ints) -> Bytes:
    marks = np.zeros(ends[-1] // 8 + 1, np.uint8)
    for span in range(len(starts)):
        first, last = starts[span] >> 3, ends[span] >> 3
        head, tail = 0xFF << (starts[span] & 7) & 0xFF, (1 << (ends[span] & 7)) - 1
        marks[first + 1 : last] = 0xFF
        marks[first] |= head & tail if first == last else head
        marks[last] |= head & tail if first == last else tail
    return marks


@kernel
def _keep_marked(marks: Bytes, positions: Ids, starts: Ints, ends: Ints) -> tuple[Ids, Ints]:
    """Keeps the marked positions of each range, and returns where each range's share starts."""
    kept = np.empty((ends - starts).sum() + 1, np.uint32)
    offsets, size = np.zeros(len(starts) + 1, np.int64), 0
    for each in range(len(starts)):
        for position in positions[starts[each] : ends[each]]:
            kept[size] = position  # This is overwritten unless marked, to save a branch.
            size += bit_at(marks, position)
        offsets[each + 1] = size
    return kept[:size].copy(), offsets
