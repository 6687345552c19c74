"""Opens text files, plain or compressed. The path `-` is standard input."""

import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from streamer.errors import InputError, LimitError, StreamerError
from streamer.text.limits import MAX_MESSAGE_BYTES


def read_lines(source: Path | BinaryIO, name: str | None = None) -> Iterator[str]:
    """Yields the lines of a UTF-8 file, each with its line feed. Errors call the file `name`."""
    name = name or str(source)
    number = 0
    with (
        _read_errors(name),
        xopen(
            _path_or_stdin(source), "rt", encoding="utf-8-sig", errors="surrogateescape", threads=0
        ) as file,
    ):
        try:
            while line := file.readline(MAX_MESSAGE_BYTES + 1):
                number += 1
                if len(line.encode()) > MAX_MESSAGE_BYTES:
                    raise LimitError(f"{name}, line {number}: a line may hold 1 MiB at most.")
                if "\0" in line:
                    raise UnicodeError
                yield line
        except UnicodeError:
            raise InputError(
                f"{name}, line {number}: not UTF-8 text. Save it as UTF-8, or unpack it."
            ) from None


def read_raw_lines(path: Path, limit: int) -> Iterator[bytes]:
    """Yields lines undecoded, so that the caller can refuse a bad one and go on to the next.

    A line longer than `limit` bytes is cut to `limit + 1`, which shows that it was too long.
    """
    first = True
    # Text mode knows every line ending, and Latin-1 gives each byte back as it was.
    with (
        _read_errors(str(path)),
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


def _path_or_stdin(source: Path | BinaryIO) -> Path | BinaryIO:
    return sys.stdin.buffer if source == Path("-") else source


@contextmanager
def _read_errors(name: str) -> Iterator[None]:
    try:
        yield
    except StreamerError:
        raise
    except Exception as error:  # Each compression format has an error class of its own.
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name}: {cause}.") from None
