"""Adds files to a store, each text once."""

import io
import os
import select
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from streamer.errors import InputError
from streamer.ingest.bookmarks import Bookmark
from streamer.ingest.formats import FileSettings, read_texts
from streamer.ingest.learner import Learner
from streamer.text.files import read_lines

Watch = Callable[[Path, BinaryIO], None]
"""Is told of each file as it is opened, and may follow its position."""

_LONGEST_BATCH, _QUIET_PIPE = 10.0, 0.5  # seconds


def file_texts(
    path: Path, settings: FileSettings, watch: Watch, on_quiet: Callable[[], None] = lambda: None
) -> Iterator[str]:
    with _open(path) as file:
        watch(path, file)
        stream = file if file.seekable() else io.BufferedReader(_Pipe(file.fileno(), on_quiet))
        yield from read_texts(path, read_lines(stream, str(path)), settings)


def ingest_files(
    learner: Learner, paths: Sequence[Path], settings: FileSettings, *, again: bool, watch: Watch
) -> int:
    """Returns the number of texts that were skipped, as counted before."""
    skipped, due = 0, time.monotonic() + _LONGEST_BATCH

    def commit() -> None:
        nonlocal due
        bookmark.save()
        learner.commit()
        due = time.monotonic() + _LONGEST_BATCH

    for path in paths:
        bookmark = Bookmark(learner)
        for text in bookmark.unread(file_texts(path, settings, watch, commit), again=again):
            learner.add(text)
            if learner.full or time.monotonic() > due:
                commit()
        bookmark.save()
        skipped += bookmark.skipped
    learner.commit()
    return skipped


class _Pipe(io.RawIOBase):
    """Says when it has gone quiet, so that what came so far need not wait for more."""

    def __init__(self, descriptor: int, on_quiet: Callable[[], None]) -> None:
        self._descriptor, self._on_quiet = descriptor, on_quiet

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not select.select([self._descriptor], [], [], _QUIET_PIPE)[0]:
            self._on_quiet()
        return os.readv(self._descriptor, [buffer])


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    try:
        return nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
