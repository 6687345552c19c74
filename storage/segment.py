"""Defines the segment: immutable text, indexed so that a phrase's occurrences are one range."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from storage.arrays import Bytes, Hashes, Ids, Ints, Mask
from storage.capitals import Capitals
from storage.lexicon import Lexicon
from storage.phrases import MAX_PHRASE_TOKENS, PhraseFilter, Phrases
from storage.rows import TextRows
from storage.stamps import Stamps
from storage.suffixes import (
    EDGE_ID,
    add_counts,
    find_ranges,
    frequent_ranges,
    narrow_ranges,
    sort_positions,
)

_NO_FILTER = np.zeros(0, np.uint8)


@dataclass(frozen=True)
class Ranges:
    """Holds, for each of some phrases, the range of a segment's positions at which it occurs."""

    starts: Ints
    ends: Ints
    lengths: Ints  # Each phrase has this many words.

    @property
    def counts(self) -> Ints:
        return self.ends - self.starts

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: slice | Ints | Mask) -> "Ranges":
        return Ranges(self.starts[chosen], self.ends[chosen], self.lengths[chosen])


@dataclass(frozen=True)
class Segment:
    lexicon: Lexicon
    tokens: Ids  # An edge comes first, and another follows each sentence.
    positions: Ids
    word_starts: Ids
    annotations: Bytes  # Each token has a row, perhaps empty, that storage does not interpret.
    capitals: Capitals
    stamps: Stamps

    @classmethod
    def build(cls, rows: TextRows) -> Self:
        """Indexes texts, of which at least one must have a token."""
        rows = rows.in_order()
        positions, word_starts = sort_positions(rows.tokens, len(rows.lexicon))
        columns = rows.annotations, Capitals.pack(rows.capitals), Stamps.of(rows)
        return cls(rows.lexicon, rows.tokens, positions, word_starts, *columns)

    @classmethod
    def merge(cls, parts: Sequence["Segment"]) -> Self:
        earliest_first = sorted(parts, key=lambda part: part.stamps.first_time)
        return cls.build(TextRows.concatenate([part.rows() for part in earliest_first]))

    def rows(self) -> TextRows:
        stamps = self.stamps
        starts, runs = stamps.texts(np.flatnonzero(self.tokens == EDGE_ID))
        return TextRows(
            self.lexicon,
            self.tokens,
            self.annotations,
            self.capitals.unpack(len(self.tokens)),
            starts,
            stamps.times()[runs],
            stamps.sources[runs].astype(np.int64),
            stamps.source_names,
        )

    @property
    def sentence_count(self) -> int:
        return int(self.word_starts[EDGE_ID + 1]) - 1

    @property
    def token_count(self) -> int:
        return len(self.positions) - self.sentence_count - 1

    def find(self, phrases: Phrases) -> Ranges:
        """Finds where each phrase occurs, going by its first four words."""
        starts, ends = find_ranges(*self.sorted_text, phrases.words, phrases.lengths)
        return Ranges(starts, ends, phrases.lengths)

    def search(self, phrases: Phrases) -> tuple["Segment", Ranges]:
        """Finds where phrases of any length occur, as ranges of the returned segment's positions.

        A long phrase's occurrences are not one range here, so they are copied out.
        """
        ranges = self.find(phrases)
        if not phrases.has_long:
            return self, ranges
        text = self.tokens, self.positions, self.lexicon.hashes
        positions, offsets = narrow_ranges(
            *text, phrases.words, phrases.lengths, ranges.starts, ranges.ends
        )
        ranges = Ranges(offsets[:-1], offsets[1:], phrases.lengths)
        return replace(self, positions=positions), ranges

    def add_counts(self, counts: Ints, phrases: Phrases) -> None:
        add_counts(counts, *self.sorted_text, phrases.words, phrases.lengths)

    def counts(self, phrases: Phrases) -> Ints:
        self.add_counts(counts := np.zeros(len(phrases), np.int64), phrases)
        return counts

    def frequent(self, floor: int, also: PhraseFilter | None = None) -> Ranges:
        """Finds the phrases that occur at least `floor` times, or at all if they are in `also`."""
        wanted = also.bits if also else _NO_FILTER
        text = self.tokens, self.positions, self.word_starts, self.lexicon.hashes
        return Ranges(*frequent_ranges(*text, floor, wanted))

    def phrases(self, ranges: Ranges) -> Phrases:
        ids, _ = self._ids(ranges)
        return Phrases(self.lexicon.hashes[ids], ranges.lengths)

    def spell(self, ranges: Ranges) -> list[bytes]:
        ids, used = self._ids(ranges)
        return self.lexicon.spell(ids[used], ranges.lengths)

    @property
    def sorted_text(self) -> tuple[Ids, Ids, Ids, Hashes]:
        return self.tokens, self.positions, self.word_starts, self.lexicon.hashes

    def _ids(self, ranges: Ranges) -> tuple[Ids, Mask]:
        depths = np.arange(MAX_PHRASE_TOKENS)
        used = depths < ranges.lengths[:, None]
        ids = self.tokens.take(self.positions[ranges.starts, None] + depths, mode="clip")
        return ids * used, used
