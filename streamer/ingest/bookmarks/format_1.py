"""Reads the marks with which stores of format 1 noted how far they had counted a file.

A mark is the digest of a file's texts up to a commit. Two more notes keep the search short:

- the reach, stored under a file's first text, is the most texts that any of its marks covers;
- the last lengths, stored under the digest of all of a mark's texts but the last, are the lengths
  that this last text has had. They find a line that was read while it was half written.
"""

from hashlib import sha256
from typing import Any

from streamer.errors import InputError
from streamer.ingest.bookmarks.notes import LAST_LENGTHS, MARK, REACH, Notes
from streamer.ingest.reading.inputs import InputFile
from streamer.ingest.reading.passages import Passage, join_paragraphs
from streamer.ingest.reading.records import RecordReader
from streamer.settings import FileFormat, ReadingSettings


class OldMarks:
    """Follows a file's passages, and finds how many of their parts the marks cover."""

    def __init__(self, notes: Notes, first: Passage, *, paragraphs: bool) -> None:
        self.counted = 0
        self.fragment = 0
        """How many characters were counted of the part after those."""
        self.texts = 0
        self._notes, self._paragraphs = notes, paragraphs
        self._digest, self._parts = sha256(), 0
        self.reach = _reach(notes, self._texts(first)[0])

    def follow(self, passage: Passage) -> None:
        texts = self._texts(passage)
        for text in texts:
            self.texts += 1
            if self.texts <= self.reach:
                self._match(b"\n" + text.encode(), len(passage.parts) // len(texts))

    def _match(self, raw: bytes, parts: int) -> None:
        for length in sorted(_numbers(self._notes, _key(LAST_LENGTHS, self._digest))):
            (mark := self._digest.copy()).update(raw[:length])
            if length <= len(raw) and self._notes.recall(_key(MARK, mark)):
                is_whole = length == len(raw)
                self.counted = self._parts + parts * is_whole
                self.fragment = 0 if is_whole or parts > 1 else len(raw[1:length].decode())
        self._digest.update(raw)
        self._parts += parts

    def _texts(self, passage: Passage) -> list[str]:
        if not self._paragraphs:
            return passage.parts
        if passage.is_wrapped:
            return [" ".join(passage.parts)]
        return list(map(join_paragraphs, passage.parts))


def was_counted_as_lines(file: InputFile, notes: Notes) -> bool:
    """Whether the marks cover all of a file's lines, which is how HTML used to be read."""
    if file.is_pipe or not _reach(notes, file.first_line):
        return False
    marks = OldMarks(notes, Passage([file.first_line], ""), paragraphs=False)
    reader = RecordReader(ReadingSettings(format=FileFormat.TEXT))
    try:
        for passage in filter(None, file.passages(reader)):
            marks.follow(passage)
    except InputError:  # Its lines cannot be read, so they were not counted either.
        return False
    return marks.counted == marks.texts


def _reach(notes: Notes, first_text: str) -> int:
    return max(_numbers(notes, _key(REACH, sha256(first_text.encode()))), default=0)


def _numbers(notes: Notes, key: str) -> list[int]:
    return list(map(int, (notes.recall(key) or "").split()))


def _key(prefix: str, digest: Any) -> str:
    return f"{prefix}{digest.hexdigest()[:32]}"
