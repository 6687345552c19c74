"""Holds tokenised texts in the form in which they are joined, sorted and filtered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Ids, Ints, Mask, kernel, looked_up, offsets_of
from storage.capitals import Patterns
from storage.lexicon import Lexicon
from storage.suffixes import EDGE_ID


@dataclass(frozen=True)
class TextRows:
    """Each text is a row, with a time and a source. Both lexicons may have repeats."""

    lexicon: Lexicon
    tokens: Ids  # An edge comes first, and another follows each sentence.
    annotations: Bytes
    capitals: Patterns
    starts: Ints  # These are the positions of the edge before each text, and of the last edge.
    times: Ints
    sources: Ints
    source_names: Lexicon

    @classmethod
    def of_sentences(cls, lexicon: Lexicon, tokens: Ids) -> Self:
        """Makes each sentence a text, with no capitals, no source and a time of 0."""
        capitals = np.zeros(len(tokens), np.uint16)
        return cls.of_texts(lexicon, tokens, capitals, np.flatnonzero(tokens == EDGE_ID))

    @classmethod
    def of_texts(cls, lexicon: Lexicon, tokens: Ids, capitals: Patterns, starts: Ints) -> Self:
        """Gives each text no source and a time of 0."""
        times, sources = np.zeros((2, len(starts) - 1), np.int64)
        annotations = np.zeros((len(tokens), 0), np.uint8)
        names = Lexicon.of_names([""])
        return cls(lexicon, tokens, annotations, capitals, starts, times, sources, names)

    @classmethod
    def concatenate(cls, parts: Sequence["TextRows"]) -> Self:
        def join(columns: Sequence[NDArray[Any]]) -> NDArray[Any]:
            return np.concatenate([columns[0][:1], *(column[1:] for column in columns)])

        lexicon, words = _unite([part.lexicon for part in parts])
        names, sources = _unite([part.source_names for part in parts])
        return cls(
            lexicon,
            join([looked_up(ids, part.tokens) for part, ids in zip(parts, words, strict=True)]),
            join([part.annotations for part in parts]),
            join([part.capitals for part in parts]),
            offsets_of(np.concatenate([np.diff(part.starts) for part in parts])),
            np.concatenate([part.times for part in parts]),
            np.concatenate(
                [ids[part.sources] for part, ids in zip(parts, sources, strict=True)], dtype="i8"
            ),
            names,
        )

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, chosen: Ints | Mask) -> "TextRows":
        """Picks texts, and keeps no word or source's name that only the others had."""
        rows = self._picked(chosen)
        lexicon, tokens = rows.lexicon.keeping(rows.tokens)
        return replace(rows, lexicon=lexicon, tokens=tokens)

    def in_order(self) -> "TextRows":
        """Drops empty texts, and sorts the texts by time and the lexicons by hash."""
        rows = self
        if not np.diff(self.starts).all() or (np.diff(self.times) < 0).any():
            filled = np.flatnonzero(np.diff(self.starts))
            rows = self._picked(filled[np.argsort(self.times[filled], kind="stable")])
        names, sources = rows.source_names.sorted()
        rows = replace(rows, source_names=names, sources=sources[rows.sources].astype(np.int64))
        if (rows.lexicon.hashes[1:] > rows.lexicon.hashes[:-1]).all():
            return rows
        lexicon, words = rows.lexicon.sorted()
        return replace(rows, lexicon=lexicon, tokens=looked_up(words, rows.tokens))

    def _picked(self, chosen: Ints | Mask) -> "TextRows":
        """Picks texts, and leaves the lexicon whole."""
        starts, ends = self.starts[:-1][chosen], self.starts[1:][chosen]
        positions = _positions_after_edges(starts, ends)
        names, sources = self.source_names.keeping(self.sources[chosen])
        annotations = np.empty((len(positions), self.annotations.shape[1]), np.uint8)
        if annotations.size:  # numpy is no quicker to copy rows that are empty.
            self.annotations.take(positions, axis=0, out=annotations)
        return TextRows(
            self.lexicon,
            looked_up(self.tokens, positions),
            annotations,
            looked_up(self.capitals, positions),
            offsets_of(ends - starts),
            self.times[chosen],
            sources.astype(np.int64),
            names,
        )


def _unite(lexicons: Sequence[Lexicon]) -> tuple[Lexicon, list[Ids]]:
    """Returns one sorted lexicon, and for each of the given ones its words' new ids."""
    united, ids = Lexicon.concatenate(lexicons).sorted()
    return united, np.split(ids, offsets_of([len(each) for each in lexicons])[1:-1])


@kernel
def _positions_after_edges(starts: Ints, ends: Ints) -> Ids:
    """Lists position 0, and then the positions from after each start up to and with its end."""
    positions, size = np.zeros(1 + (ends - starts).sum(), np.uint32), 1
    for text in range(len(starts)):
        for position in range(starts[text] + 1, ends[text] + 1):
            positions[size] = position
            size += 1
    return positions
