"""Skips the part of a file that a store has already counted, whatever the file's name.

Each commit stores a mark, which is the digest of the file's texts so far. When a file is read
again, it is skipped up to the last mark that it matches. Two more notes keep that search short:

- the reach, stored under a file's first text, is the most texts that any of its marks covers;
- the last lengths, stored under the digest of all of a mark's texts but the last, are the lengths
  that this last text has had. They find a line that was read while it was half written.
"""

import json
from collections.abc import Iterator
from hashlib import sha256
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import Any

from streamer.ingest.learner import Learner

# Stores hold these prefixes in the keys of their notes, so they cannot change.
MARK_PREFIX, REACH_PREFIX, LAST_LENGTHS_PREFIX = "file-mark:", "file-reach:", "file-endings:"
_SPOOLED_BYTES = 32 << 20


class Bookmark:
    """A bookmark follows the reading of one file, and counts the texts that it has skipped."""

    def __init__(self, learner: Learner) -> None:
        self.skipped = 0
        self._learner = learner
        self._reach_key = ""
        self._digest, self._count = sha256(), 0  # These cover all texts but the last.
        self._last: bytes | None = None

    def unread(self, texts: Iterator[str], *, again: bool) -> Iterator[str]:
        """Yields the texts that the store has not counted, or all of them if `again` is set.

        The caller must add each text to the learner before the next `save`.
        """
        if (first := next(texts, None)) is None:
            return
        self._reach_key = _note_key(REACH_PREFIX, sha256(first.encode()))
        texts = chain([first], texts)
        # Texts after the last match are held until no mark lies ahead: a pipe cannot be rewound.
        with SpooledTemporaryFile(_SPOOLED_BYTES, "w+") as held:
            if not again:
                self._skip_counted(texts, held)
            held.seek(0)
            for text in chain(map(json.loads, held), texts):
                if self._last:
                    self._digest.update(self._last)
                    self._count += 1
                self._last = _digest_input(text)
                yield text

    def save(self) -> None:
        """Puts a mark for the texts yielded so far into the learner's next commit."""
        if self._last is None or self._learner.recall(mark := _mark_key(self._digest, self._last)):
            return
        lengths_key = _note_key(LAST_LENGTHS_PREFIX, self._digest)
        reach = max([self._count + 1, *self._recall_numbers(self._reach_key)])
        self._learner.remember(mark, "1")
        self._learner.remember(self._reach_key, str(reach))
        self._learner.remember(
            lengths_key, join_numbers(self._learner.recall(lengths_key), str(len(self._last)))
        )

    def _skip_counted(self, texts: Iterator[str], held: "SpooledTemporaryFile[str]") -> None:
        """Reads as far as any mark reaches, and leaves the texts after the last match in `held`."""
        digest, reach = sha256(), max(self._recall_numbers(self._reach_key), default=0)
        for count, text in enumerate(islice(texts, reach)):
            raw = _digest_input(text)
            lengths = (
                each
                for each in self._recall_numbers(_note_key(LAST_LENGTHS_PREFIX, digest))
                if each <= len(raw)
            )
            matches = [
                each for each in lengths if self._learner.recall(_mark_key(digest, raw[:each]))
            ]
            # A mark inside a text means that the line was half written then, so it counts as new.
            whole = len(raw) in matches
            if matches:
                held.seek(0)
                held.truncate()
                self._digest = digest.copy()
                self._digest.update(raw if whole else b"")
                self._count = self.skipped = count + whole
            if not whole:
                held.write(json.dumps(text) + "\n")
            digest.update(raw)

    def _recall_numbers(self, key: str) -> list[int]:
        return list(map(int, (self._learner.recall(key) or "").split()))


def join_numbers(*notes: str | None) -> str:
    """Merges notes that each hold numbers with spaces between, keeping each number once."""
    return " ".join(sorted({number for note in notes for number in (note or "").split()}))


def _digest_input(text: str) -> bytes:
    return b"\n" + text.encode()


def _note_key(prefix: str, digest: Any) -> str:
    return f"{prefix}{digest.hexdigest()[:32]}"


def _mark_key(before: Any, last: bytes) -> str:
    digest = before.copy()
    digest.update(last)
    return _note_key(MARK_PREFIX, digest)
