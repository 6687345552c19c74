"""Reads the records of JSON files one at a time, however large the file is."""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic_core import from_json

from streamer.errors import LimitError
from streamer.ingest.reading.payloads import JSON, broken_json, cut_short, parse_json, skip_space
from streamer.ingest.reading.problems import RefusedError
from streamer.settings import ReadingSettings
from streamer.text.limits import MAX_DOCUMENT_CHARACTERS
from streamer.text.tables import line_error


def read_json_lines(
    path: Path, lines: Iterator[str], settings: ReadingSettings
) -> Iterator[tuple[int, object]]:
    """Yields each line's record. For a last line that is half written, it yields a refusal."""
    for number, line in enumerate(lines, 1):
        try:
            record = from_json(line)  # This is twice as quick, and reads nearly every line.
        except ValueError:
            if not line.strip("\ufeff \t\n"):
                continue
            try:
                record = parse_json(line)
            except RefusedError as error:
                if line.endswith("\n") or number == 1:
                    problem = f"JSON Lines needs one whole record a line, and {error}"
                    raise line_error(path, number, problem) from None
                record = cut_short()
        yield number, record


def read_json(
    path: Path, pieces: Iterator[str], settings: ReadingSettings
) -> Iterator[tuple[int, object]]:
    """Yields the values of a file, or the items of those that are arrays, with their lines."""
    cursor = _Cursor(path, pieces)
    while cursor.peek():
        if not cursor.accept("["):
            yield cursor.line, cursor.value()
            continue
        while not cursor.accept("]"):
            yield cursor.line, cursor.value()
            if not cursor.accept(",") and cursor.peek() != "]":
                raise line_error(path, cursor.line, "its JSON array lacks a comma or its end.")


class _Cursor:
    """A place in a file's text. It holds little more than the value that is being read."""

    def __init__(self, path: Path, pieces: Iterator[str]) -> None:
        self.line = 1
        self._path, self._pieces = path, pieces
        self._text, self._at = "", 0

    def peek(self) -> str:
        """Moves past white space, and returns the next character, or none at the end."""
        self._move(skip_space(self._text, self._at))
        while self._at == len(self._text) and self._read_more():
            self._move(skip_space(self._text, self._at))
        return self._text[self._at : self._at + 1]

    def accept(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = JSON.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._at, error.pos)
                # Only an error on the last line so far can be the fault of reading too little.
                is_final = "\n" in self._text[error.pos : -1] and "string" not in error.msg
                if is_final or not self._read_more():
                    raise line_error(self._path, line, str(broken_json(error))) from None
            except (ValueError, RecursionError) as error:
                raise line_error(self._path, self.line, str(broken_json(error))) from None
            else:
                if end < len(self._text) or not self._read_more():  # A number may go on.
                    self._move(end)
                    return value

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """Doubles what is held, so that a long value is not parsed again for each line."""
        held = len(self._text) - self._at
        if held > MAX_DOCUMENT_CHARACTERS:
            problem = "a JSON record may hold 64 MiB at most. Write the file as JSON Lines."
            raise line_error(self._path, self.line, LimitError(problem))
        pieces, size = [], 0
        while size <= held and (piece := next(self._pieces, "")):
            pieces.append(piece)
            size += len(piece)
        if pieces:
            self._text, self._at = self._text[self._at :] + "".join(pieces), 0
        return bool(pieces)
