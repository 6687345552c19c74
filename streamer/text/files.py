"""Opens text files, plain or compressed. The path `-` is standard input."""

import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase, TextIOWrapper
from pathlib import Path
from typing import IO, BinaryIO, cast

from xopen import xopen

from streamer.errors import InputError, LimitError, StreamerError
from streamer.text.limits import MAX_MESSAGE_BYTES

_ARRIVED_BYTES = 1 << 18


def read_lines(path: Path) -> Iterator[str]:
    """Yields the lines of a UTF-8 file, each with its line feed."""
    with read_errors(str(path)), xopen(_path_or_stdin(path), "rb", threads=0) as stream:
        yield from Lines(stream, str(path), None, "Save it as UTF-8, or unpack it.")


@dataclass
class Lines:
    """Decodes the lines of a stream, and leaves it open. Its errors give the `advice`."""

    stream: IO[bytes]
    name: str
    encoding: str | None
    advice: str
    in_pieces: bool = False
    """While this is set, a line over the limit comes in pieces and is no error."""
    is_cut_short: bool = False
    """Whether the stream has ended, and without a line feed."""

    def __iter__(self) -> Iterator[str]:
        file = TextIOWrapper(self.stream, self.encoding or "utf-8", errors="surrogateescape")
        number, last = 1, "\n"
        with read_errors(self.name):
            try:
                line = file.readline(MAX_MESSAGE_BYTES + 1).removeprefix("\ufeff")
                while line:
                    if "\0" in line:
                        raise UnicodeError
                    if len(line if line.isascii() else line.encode()) > MAX_MESSAGE_BYTES:
                        self.refuse_long_line(number)
                        number -= not line.endswith("\n")
                    yield line
                    number, last, line = number + 1, line, file.readline(MAX_MESSAGE_BYTES + 1)
            except UnicodeError:
                problem = f"not {self.encoding or 'UTF-8'} text. {self.advice}"
                raise InputError(f"{self.name}, line {number}: {problem}") from None
            finally:
                if not self.stream.closed:
                    file.detach()
        self.is_cut_short = not last.endswith("\n")

    def refuse_long_line(self, number: int) -> None:
        if not self.in_pieces:
            raise LimitError(f"{self.name}, line {number}: a line may hold 1 MiB at most.")


def read_arrived_lines(path: Path, limit: int) -> Iterator[list[bytes]]:
    """Yields lists of the lines that can be read without waiting, some of which may be empty.

    They are not decoded, so that the caller can refuse a bad one and go on to the next. A line
    longer than `limit` bytes may be cut short, but stays longer than that.
    """
    unended, is_first = b"", True
    with read_errors(str(path)), xopen(_path_or_stdin(path), "rb", threads=0) as file:
        while arrived := cast(BufferedIOBase, file).read1(_ARRIVED_BYTES):
            if is_first and arrived.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                raise InputError(f"{path} is UTF-16 text. Save it as UTF-8.")
            *lines, unended = (unended + arrived).replace(b"\r", b"\n").split(b"\n")
            unended, is_first = unended[: limit + 1], False
            yield lines
    yield [unended]


def _path_or_stdin(source: Path) -> Path | BinaryIO:
    return sys.stdin.buffer if source == Path("-") else source


@contextmanager
def read_errors(name: str) -> Iterator[None]:
    try:
        yield
    except StreamerError:
        raise
    except Exception as error:  # Each compression format has an error class of its own.
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name}: {cause}.") from None
