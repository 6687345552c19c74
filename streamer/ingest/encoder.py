"""Gathers texts and turns them into a segment."""

import numpy as np

from storage.arrays import Ids
from storage.lexicon import Lexicon
from storage.segment import Segment
from streamer.errors import InputError, LimitError
from streamer.ingest.chunks import ChunkTable
from streamer.text.limits import MAX_MESSAGE_BYTES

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

    def add(self, text: str) -> None:
        try:
            raw = text.encode()
        except AttributeError:
            raise InputError(f"A text must be a str, not {type(text).__name__}.") from None
        except UnicodeError:
            raise InputError("A text holds half of a surrogate pair.") from None
        if len(raw) > MAX_MESSAGE_BYTES:
            raise LimitError("A text may hold 1 MiB at most.")
        self._buffer += raw
        self._buffer += b"\n"
        self._size += len(raw)
        if len(self._buffer) >= _BUFFER_BYTES or self._size >= self._limit:
            self._flush()

    def take(self) -> Segment | None:
        """Returns the gathered texts as a segment, if they hold any token, and starts anew."""
        self._flush()
        expanded = self._table.expand(np.concatenate(self._numbers))
        words, tokens = expanded.words, expanded.ids
        self.clear()
        if len(tokens) == 1:
            return None
        return Segment.build(Lexicon.of(words), tokens, np.zeros((len(tokens), 0), np.uint8))

    def clear(self) -> None:
        self.full, self._buffer, self._numbers, self._size = False, bytearray(), [], 0
        if self._table.full:
            self._table = ChunkTable()

    def _flush(self) -> None:
        self._numbers.append(self._table.number(bytes(self._buffer)))
        self._buffer.clear()
        # The table can be emptied only between batches, so a full one ends the batch.
        self.full = self._size >= self._limit or self._table.full
