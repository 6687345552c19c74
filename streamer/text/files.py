"""Opens text files, plain or compressed. The path `-` is standard input."""

import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import IO, BinaryIO

from xopen import xopen

from streamer.errors import InputError, LimitError, StreamerError
from streamer.text.limits import MAX_MESSAGE_BYTES


def read_lines(path: Path) -> Iterator[str]:
    """Yields the lines of a UTF-8 file, each with its line feed."""
    with read_errors(str(path)), xopen(_path_or_stdin(path), "rb", threads=0) as stream:
        advice = "Save it as UTF-8, or unpack it."
        yield from whole_lines(decode_pieces(stream, str(path), None, advice), str(path))


def decode_pieces(stream: IO[bytes], name: str, encoding: str | None, advice: str) -> Iterator[str]:
    """Yields a stream's lines, of which a very long one comes in pieces. It leaves it open."""
    file = TextIOWrapper(stream, encoding or "utf-8", errors="surrogateescape")
    number = 1
    try:
        with read_errors(name):
            try:
                piece = file.readline(MAX_MESSAGE_BYTES + 1).removeprefix("\ufeff")
                while piece:
                    if "\0" in piece or not (piece.isascii() or piece.encode()):
                        raise UnicodeError
                    yield piece
                    number += piece[-1] == "\n"
                    piece = file.readline(MAX_MESSAGE_BYTES + 1)
            except UnicodeError:
                problem = f"not {encoding or 'UTF-8'} text. {advice}"
                raise InputError(f"{name}, line {number}: {problem}") from None
    finally:
        if not stream.closed:
            file.detach()


def whole_lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    for number, line in enumerate(pieces, 1):
        if len(line) > MAX_MESSAGE_BYTES // 4 and len(line.encode()) > MAX_MESSAGE_BYTES:
            raise LimitError(f"{name}, line {number}: a line may hold 1 MiB at most.")
        yield line


def read_raw_lines(path: Path, limit: int) -> Iterator[bytes]:
    """Yields lines undecoded, so that the caller can refuse a bad one and go on to the next.

    A line longer than `limit` bytes is cut to `limit + 1`, which shows that it was too long.
    """
    first = True
    # Text mode knows every line ending, and Latin-1 gives each byte back as it was.
    with (
        read_errors(str(path)),
        xopen(_path_or_stdin(path), "rt", encoding="latin-1", threads=0) as file,
    ):
        while line := file.readline(limit + 1):
            raw = line.removesuffix("\n").encode("latin-1")
            if first and raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                raise InputError(f"{path} is UTF-16 text. Save it as UTF-8.")
            first = False
            yield raw
            while line and not line.endswith("\n"):
                line = file.readline(limit)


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
