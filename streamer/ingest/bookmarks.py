"""Skips the part of a file that a store has already counted, whatever the file's name.

A bookmark is the length and digest of a file's texts so far. It is committed with them, and
filed under the digest of the first. A file is skipped up to the last bookmark that it matches.
"""

import json
from collections.abc import Iterator
from hashlib import sha256
from itertools import chain
from tempfile import SpooledTemporaryFile

from streamer.ingest.learner import Learner

NOTE_PREFIX = "file:"
_SPOOLED_BYTES = 32 << 20

Marks = list[tuple[int, str]]


class Bookmark:
    def __init__(self, learner: Learner) -> None:
        self.skipped = 0
        self._learner = learner
        self._note: str | None = None
        self._marks: Marks = []
        self._digest, self._length = sha256(), 0
        self._moved = False

    def unread(self, texts: Iterator[str], *, again: bool) -> Iterator[str]:
        """Whoever takes a text must add it to the learner before the next `save`."""
        if (first := next(texts, None)) is None:
            return
        self._note = NOTE_PREFIX + sha256(first.encode()).hexdigest()[:32]
        self._marks = [tuple(mark) for mark in json.loads(self._learner.recall(self._note) or "[]")]
        texts = chain([first], texts)
        # Texts after the last match are held until no mark lies ahead: a pipe cannot be rewound.
        with SpooledTemporaryFile(_SPOOLED_BYTES, "w+") as held:
            if self._marks and not again:
                self._skip(texts, held)
            held.seek(0)
            for text in chain(map(json.loads, held), texts):
                self._digest.update(raw := _joined(text))
                self._length += len(raw)
                self._moved = True
                yield text

    def save(self) -> None:
        if self._note and self._moved:
            marks = sorted({*self._marks, (self._length, self._digest.hexdigest())})
            self._learner.remember(self._note, json.dumps(marks))

    def _skip(self, texts: Iterator[str], held: "SpooledTemporaryFile[str]") -> None:
        ahead = sorted(self._marks, reverse=True)
        digest, length = sha256(), 0
        for count, text in enumerate(texts):
            raw = _joined(text)
            was_read = False
            while ahead and (taken := ahead[-1][0] - length) <= len(raw):
                trial = digest.copy()
                trial.update(raw[:taken])
                if trial.hexdigest() == ahead.pop()[1]:
                    # A mark inside a text is a last line that has since been finished.
                    was_read = taken == len(raw)
                    self._digest = trial if was_read else digest.copy()
                    self._length = length + was_read * taken
                    self.skipped = count + was_read
                    held.seek(0)
                    held.truncate()
            digest.update(raw)
            length += len(raw)
            if not was_read:
                held.write(json.dumps(text) + "\n")
            if not ahead:
                return


def _joined(text: str) -> bytes:
    return b"\n" + text.encode()
