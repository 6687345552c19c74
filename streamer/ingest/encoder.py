"""Gathers texts and turns them into tokens."""

from array import array
from dataclasses import replace

import numpy as np

from storage.arrays import Ids
from storage.capitals import pattern_of
from storage.lexicon import Lexicon
from storage.rows import TextRows
from streamer.errors import InputError, LimitError
from streamer.ingest.chunks import ChunkTable
from streamer.text.limits import MAX_MESSAGE_BYTES
from streamer.text.wrapping import unwrap

_BUFFER_BYTES = 1 << 16
_BYTES_PER_TOKEN = 5


class Encoder:
    """The encoder tokenises texts as they come, and is `full` after about `limit` tokens."""

    def __init__(self, limit: int) -> None:
        self.full = False
        self._limit = limit * _BYTES_PER_TOKEN
        self._table = ChunkTable()
        self._buffer = bytearray()
        self._numbers: list[Ids] = []
        self._size = 0
        self._lines = array("q")  # Each text has this many.

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, text: str) -> None:
        try:
            raw = text.encode()
        except AttributeError:
            raise InputError(f"A text must be a str, not {type(text).__name__}.") from None
        except UnicodeError:
            raise InputError("A text holds half of a surrogate pair.") from None
        if len(raw) > MAX_MESSAGE_BYTES:
            raise LimitError("A text may hold 1 MiB at most.")
        if "\n" in text:
            raw = unwrap(text).encode()
        self._buffer += raw
        self._buffer += b"\n"
        self._size += len(raw)
        self._lines.append(raw.count(b"\n") + 1)
        if len(self._buffer) >= _BUFFER_BYTES or self._size >= self._limit:
            self._flush()

    def take(self) -> TextRows:
        """Returns a row for each gathered text, even an empty one, and starts anew."""
        self._flush()
        tokens = self._table.expand(np.concatenate(self._numbers))
        sentence_ends = tokens.line_ends[np.cumsum(self._lines, dtype=np.int64) - 1]
        self.clear()
        rows = TextRows.of_sentences(Lexicon.of(tokens.words), tokens.ids)
        patterns = np.fromiter(map(pattern_of, tokens.spellings, tokens.words), np.uint16)
        times, sources = np.zeros((2, len(sentence_ends)), np.int64)
        starts = rows.starts[np.append(0, sentence_ends)]
        capitals = patterns[tokens.ids]
        return replace(rows, capitals=capitals, starts=starts, times=times, sources=sources)

    def clear(self) -> None:
        self.full, self._buffer, self._numbers, self._size = False, bytearray(), [], 0
        self._lines = array("q")
        if self._table.full:
            self._table = ChunkTable()

    def _flush(self) -> None:
        self._numbers.append(self._table.number(bytes(self._buffer)))
        self._buffer.clear()
        # The table can be emptied only between batches, so a full one ends the batch.
        self.full = self._size >= self._limit or self._table.full
