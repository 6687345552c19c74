"""Opens text files, plain or compressed."""

import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from streamer.errors import InputError, LimitError
from streamer.limits import MAX_MESSAGE_BYTES


def read_lines(source: Path | BinaryIO, name: str | None = None) -> Iterator[str]:
    """The lines of a UTF-8 file, each with its line feed. The path `-` is standard input."""
    name = name or str(source)
    number = 0
    try:
        with xopen(source, "rt", encoding="utf-8-sig", errors="surrogateescape", threads=0) as file:
            while line := file.readline(MAX_MESSAGE_BYTES + 1):
                number += 1
                if len(line.encode()) > MAX_MESSAGE_BYTES:
                    raise LimitError(f"{name}, line {number}: a line may hold 1 MiB at most.")
                if "\0" in line:
                    raise UnicodeError
                yield line
    except UnicodeError:
        raise InputError(f"{name}, line {number}: not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(
            f"Cannot read {name}: {getattr(error, 'strerror', None) or error}."
        ) from None
