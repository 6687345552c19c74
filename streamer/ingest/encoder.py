"""Gathers texts and turns them into tokens."""

from array import array
from collections.abc import Sequence

import numpy as np

from storage.arrays import Ids, Ints, kernel, looked_up
from storage.capitals import pattern_of
from storage.lexicon import Lexicon
from storage.rows import TextRows
from storage.suffixes import EDGE_ID
from streamer.errors import InputError, LimitError
from streamer.ingest.chunks import ChunkTable
from streamer.text.limits import MAX_MESSAGE_BYTES
from streamer.text.wrapping import unwrap

_BUFFER_BYTES = 1 << 19


class Encoder:
    """The encoder tokenises texts as they come, and is `full` after about `limit` tokens."""

    def __init__(self, limit: int) -> None:
        self._limit, self._buffer_bytes = limit, min(limit, _BUFFER_BYTES)
        self._table = ChunkTable()
        self.clear()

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
        self._lines.append(raw.count(b"\n") + 1)
        self._append(raw)

    def add_all(self, texts: Sequence[str]) -> None:
        """Does as `add` does with each text, but at once if they are all short lines."""
        try:
            raw = "\n".join(texts).encode()
        except (TypeError, UnicodeError):
            raw = b""
        if 0 < len(raw) <= MAX_MESSAGE_BYTES and "\n" not in "".join(texts):
            self._lines.extend([1] * len(texts))
            self._append(raw)
        else:
            for text in texts:
                self.add(text)

    def take(self) -> TextRows:
        """Returns a row for each gathered text, even an empty one, and starts anew."""
        self._flush()
        tokens, known = np.concatenate(self._tokens), self._table.spellings
        ends = np.concatenate(self._line_ends)[np.cumsum(self._lines, dtype=np.int64) - 1]
        self.clear()
        spellings = [known[word] for word in _renumber(tokens, len(known)).tolist()]
        words = list(map(str.lower, spellings))
        capitals = looked_up(np.fromiter(map(pattern_of, spellings, words), np.uint16), tokens)
        return TextRows.of_texts(Lexicon.of(words), tokens, capitals, np.append(0, ends))

    def clear(self) -> None:
        self.full, self._buffer, self._size = False, bytearray(), 0
        self._tokens: list[Ids] = [np.array([EDGE_ID], np.uint32)]
        self._line_ends: list[Ints] = []
        self._lines = array("q")  # Each text has this many.
        if self._table.half_full:  # The next batch must have room for its new chunks.
            self._table = ChunkTable()

    def _append(self, raw: bytes) -> None:
        self._buffer += raw
        self._buffer += b"\n"
        if len(self._buffer) >= self._buffer_bytes:
            self._flush()

    def _flush(self) -> None:
        tokens, line_ends = self._table.encode(bytes(self._buffer))
        self._buffer.clear()
        self._tokens.append(tokens)
        self._line_ends.append(self._size + line_ends)
        self._size += len(tokens)
        # The table can be emptied only between batches, so a full one ends the batch.
        self.full = max(self._size, len(self._lines)) >= self._limit or self._table.full


@kernel
def _renumber(tokens: Ids, word_count: int) -> Ids:
    """Numbers the words in order of first use, and returns their former numbers."""
    new_ids, old_ids = np.zeros(word_count, np.uint32), np.zeros(word_count, np.uint32)
    used = 1
    for at, word in enumerate(tokens):
        if new_ids[word] == 0 and word != EDGE_ID:
            new_ids[word], old_ids[used] = used, word
            used += 1
        tokens[at] = new_ids[word]
    return old_ids[:used]
