"""Opens a file, a pipe or each file of an archive, and reads its passages."""

import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BufferedReader
from itertools import chain, repeat
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from xopen import xopen

from streamer.errors import InputError
from streamer.ingest.reading import binary_files
from streamer.ingest.reading.formats import READERS, detect_format
from streamer.ingest.reading.passages import Passage
from streamer.ingest.reading.pipes import with_pauses
from streamer.ingest.reading.plain_text import read_plain_text
from streamer.ingest.reading.problems import Reason, RefusedError
from streamer.ingest.reading.records import RecordReader
from streamer.text.files import Lines, read_errors
from streamer.text.limits import MAX_MESSAGE_BYTES

T = TypeVar("T")

Watch = Callable[[Path, int], None]
"""This callback gets each file's descriptor, and may follow its position to show progress."""

STANDARD_INPUT = Path("-")
_ENCODING_ADVICE = "Name its encoding with --encoding, such as cp1252 or utf-16."


@dataclass
class InputFile:
    """An open file. Unless it is a pipe, its passages can be read more than once."""

    path: Path
    descriptor: int
    start: int | None
    """Where its bytes start, which is None for a pipe."""
    is_member: bool = False
    first_line: str = ""
    """Its first line that is not empty, once it has been read."""
    _lines: Lines | None = None
    _closes_records: bool = False

    @property
    def is_cut_short(self) -> bool:
        """Whether the last reading may have ended in the middle of a text."""
        return bool(self._lines and self._lines.is_cut_short and not self._closes_records)

    @property
    def is_pipe(self) -> bool:
        return self.start is None

    @cached_property
    def source(self) -> str:
        """The file's name, as the source of its texts. A stream has none of its own."""
        is_named = self.path != STANDARD_INPUT and not self.is_pipe
        return _printable(self.path.name) if is_named else ""

    def open(self) -> BufferedReader:
        """Returns the bytes from their start, decompressed."""
        if self.start is None:
            return self._pipe
        os.lseek(self.descriptor, self.start, os.SEEK_SET)
        return self._decompressed()

    def head(self) -> bytes:
        with read_errors(str(self.path)):
            return self.open().peek(binary_files.HEAD_BYTES)[: binary_files.HEAD_BYTES]

    def passages(self, reader: RecordReader) -> Generator[Passage | None, None, None]:
        """Yields the passages that hold text, and None whenever a pipe pauses."""
        for passage in self._read(reader):
            if passage is not None and "" in passage.parts:
                passage.parts = list(filter(None, passage.parts))
            if passage is None or passage.parts:
                yield passage

    @cached_property
    def _pipe(self) -> BufferedReader:
        return self._decompressed()

    def _decompressed(self) -> BufferedReader:
        stream: Any = xopen(os.fdopen(self.descriptor, "rb", closefd=False), "rb", threads=0)
        return stream if isinstance(stream, BufferedReader) else BufferedReader(stream)

    def _read(self, reader: RecordReader) -> Iterator[Passage | None]:
        settings, name = reader.settings, str(self.path)
        if read_binary := binary_files.binary_reader(self.head(), reader):
            records = _guarded(enumerate(read_binary(self.open(), reader), 1), name)
            return self._paced(self._from_records(records, "record", reader))
        self._lines = Lines(self.open(), name, settings.encoding, _ENCODING_ADVICE, in_pieces=True)
        lines, empty, first = iter(self._lines), 0, ""
        while not first.strip() and (first := next(lines, "")):
            empty += not first.strip()
        if not first:
            return iter(())
        self.first_line = first.strip()
        lines = chain(repeat("\n", empty), [first], lines)
        try:
            row = READERS.get(settings.format or detect_format(self.path, first, settings))
        except RefusedError as error:
            if not self.is_member:
                raise InputError(f"{name}: {error}") from None
            reader.problems.note(error.reason, name, str(error))
            return iter(())
        self._closes_records = bool(row and row.closes_records)
        self._lines.in_pieces = bool(row and row.has_long_lines)
        if len(first.encode()) > MAX_MESSAGE_BYTES:
            self._lines.refuse_long_line(empty + 1)
        if not row:
            return read_plain_text(name, self._paced(lines), reader)
        return self._paced(self._from_records(row.read(self.path, lines, settings), "line", reader))

    def _from_records(
        self, records: Iterator[tuple[int, object]], unit: str, reader: RecordReader
    ) -> Iterator[Passage]:
        """Finds the passages of numbered records. A field that none of them has is an error."""
        first, any_read = None, False
        missing_time, missing_source = reader.settings.time_field, reader.settings.source_field
        for number, record in records:
            place = f"{self.path}, {unit} {number}"
            passages = reader.find_or_note(record, place)
            any_read = any_read or bool(passages)
            first = first or (record, place)
            for passage in passages:
                missing_time = missing_time if passage.time is None else None
                missing_source = missing_source if passage.source is None else None
                yield passage
        if any_read and (missing := missing_time or missing_source):
            raise InputError(f"{self.path}: no record has the field {missing!r}.")
        if first and not any_read and not self.is_member:
            try:
                reader.find(*first)
            except RefusedError as error:
                raise InputError(f"{first[1]}: {error}") from None

    def _paced(self, items: Iterator[T]) -> Iterator[T | None]:
        return with_pauses(items) if self.is_pipe else items


def open_inputs(path: Path, reader: RecordReader, watch: Watch) -> Iterator[InputFile]:
    """Yields the file, or those inside it if it is an archive. Each is open until the next."""
    with _opened(path) as file:
        watch(path, file.descriptor)
        if binary_files.is_other_format(head := file.head()):
            raise InputError(f"{path}: {binary_files.OTHER_FORMAT}")
        if not (members_of := binary_files.archive_reader(head)):
            yield file
            return
        with read_errors(str(path)):
            for name, stream in members_of(file.open()):
                inner = PurePosixPath(_printable(name).lstrip("/"))
                with binary_files.seekable_copy(stream) as copy:
                    member = InputFile(path / inner, copy.fileno(), 0, is_member=True)
                    if cause := _why_not_read(member, inner, reader):
                        reader.problems.note(Reason.UNKNOWN_FORMAT, str(member.path), cause)
                    else:
                        yield member


def _why_not_read(member: InputFile, name: PurePosixPath, reader: RecordReader) -> str | None:
    if any(part.startswith(".") and part != ".." for part in name.parts):
        return "it is a hidden file."
    if binary_files.archive_reader(head := member.head()):
        return "it is an archive within an archive. Unpack it."
    is_wide = head.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    is_binary = (b"\0" in head and not is_wide) or binary_files.is_other_format(head)
    return "it is not text." if is_binary and not binary_files.binary_reader(head, reader) else None


@contextmanager
def _opened(path: Path) -> Iterator[InputFile]:
    with read_errors(str(path)):
        file = os.fdopen(os.dup(0), "rb", 0) if path == STANDARD_INPUT else path.open("rb", 0)
    with file:
        yield InputFile(path, file.fileno(), file.tell() if file.seekable() else None)


def _guarded(items: Iterator[T], name: str) -> Iterator[T]:
    with read_errors(name):
        yield from items


def _printable(name: str) -> str:
    return "".join(each if each.isprintable() else "?" for each in name)
