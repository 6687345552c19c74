"""Skips the part of a file that a store has already counted, whatever the file's name.

A mark is the digest of a file's texts so far, committed with them. A file is skipped up to the
last mark that it matches. Two kinds of hint keep the search short: how far the marks of files
with this first text reach, and how long the last text of a mark can be after these texts.
"""

import json
from collections.abc import Iterator
from hashlib import sha256
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import Any

from streamer.ingest.learner import Learner

MARK, REACH, ENDINGS = "file-mark:", "file-reach:", "file-endings:"
_SPOOLED_BYTES = 32 << 20


class Bookmark:
    def __init__(self, learner: Learner) -> None:
        self.skipped = 0
        self._learner = learner
        self._reach_note = ""
        self._digest, self._count = sha256(), 0  # of the texts before the last one
        self._last: bytes | None = None

    def unread(self, texts: Iterator[str], *, again: bool) -> Iterator[str]:
        """Whoever takes a text must add it to the learner before the next `save`."""
        if (first := next(texts, None)) is None:
            return
        self._reach_note = _note(REACH, sha256(first.encode()))
        texts = chain([first], texts)
        # Texts after the last match are held until no mark lies ahead: a pipe cannot be rewound.
        with SpooledTemporaryFile(_SPOOLED_BYTES, "w+") as held:
            if not again:
                self._skip(texts, held)
            held.seek(0)
            for text in chain(map(json.loads, held), texts):
                if self._last:
                    self._digest.update(self._last)
                    self._count += 1
                self._last = _joined(text)
                yield text

    def save(self) -> None:
        if self._last is None or self._learner.recall(mark := _mark(self._digest, self._last)):
            return
        endings = _note(ENDINGS, self._digest)
        reach = max([self._count + 1, *self._numbers(self._reach_note)])
        self._learner.remember(mark, "1")
        self._learner.remember(self._reach_note, str(reach))
        self._learner.remember(
            endings, join_numbers(self._learner.recall(endings), str(len(self._last)))
        )

    def _skip(self, texts: Iterator[str], held: "SpooledTemporaryFile[str]") -> None:
        digest, reach = sha256(), max(self._numbers(self._reach_note), default=0)
        for count, text in enumerate(islice(texts, reach)):
            raw = _joined(text)
            endings = (each for each in self._numbers(_note(ENDINGS, digest)) if each <= len(raw))
            matches = [each for each in endings if self._learner.recall(_mark(digest, raw[:each]))]
            # A mark inside a text is a last line that has since been finished: that one is new.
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

    def _numbers(self, note: str) -> list[int]:
        return list(map(int, (self._learner.recall(note) or "").split()))


def join_numbers(*notes: str | None) -> str:
    return " ".join(sorted({number for note in notes for number in (note or "").split()}))


def _joined(text: str) -> bytes:
    return b"\n" + text.encode()


def _note(kind: str, digest: Any) -> str:
    return f"{kind}{digest.hexdigest()[:32]}"


def _mark(before: Any, last: bytes) -> str:
    digest = before.copy()
    digest.update(last)
    return _note(MARK, digest)
