"""Identifies a file by where it is, and finds where a rotated log used to be."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from streamer.ingest.bookmarks.notes import Bookmark, digest
from streamer.ingest.reading.inputs import STANDARD_INPUT, InputFile

STREAM = "-"
"""All pipes have this place, so it says little about what comes through one."""

_COMPRESSION = re.compile(r"\.(?:gz|bz2|xz|zst)$", re.IGNORECASE)
_ROTATION = re.compile(r"[._-](?:\d[\dT:_-]*|old|bak)(?=\.|$)")
_COMPARED_BYTES = 4096


def place_of(file: InputFile) -> str:
    return STREAM if file.is_pipe or file.path == STANDARD_INPUT else _place(file.path)


def start_of(file: InputFile) -> tuple[int, str]:
    start = b"" if file.start is None else os.pread(file.descriptor, _COMPARED_BYTES, file.start)
    return len(start), digest(start)


def end_of(file: InputFile, size: int | None = None) -> tuple[int, str]:
    """Returns the file's size and the digest of its last bytes, or those that it had at a size."""
    if file.is_pipe:
        return 0, ""
    size = os.fstat(file.descriptor).st_size if size is None else size
    length = min(size, _COMPARED_BYTES)
    return size, digest(os.pread(file.descriptor, length, size - length))


def has_grown(file: InputFile, end: tuple[int, str]) -> bool:
    """Whether the file goes on after the bytes that it once ended with."""
    return end_of(file, end[0]) == end != end_of(file)


def was_rotated(bookmark: Bookmark, file: InputFile) -> bool:
    """Whether the file's name is the bookmark's with a number, and its own has gone from there."""
    for former in former_paths(file):
        if _place(former) == bookmark.place:
            with suppress(OSError), former.open("rb") as there:
                length, start = bookmark.start
                return digest(there.read(length)) != start
            return True
    return False


def former_paths(file: InputFile) -> Iterator[Path]:
    """Yields app.log for app.log.1, app.log-20240131.gz and app-2024-01-31.log."""
    name = _COMPRESSION.sub("", file.path.name)
    for mark in _ROTATION.finditer(name):
        yield file.path.parent / (name[: mark.start()] + name[mark.end() :])


def _place(path: Path) -> str:
    return digest(_COMPRESSION.sub("", os.path.realpath(path)))
