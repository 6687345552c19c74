"""Adds the texts of files to a store, skipping those that it has already counted."""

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
"""This callback gets each file as it is opened, and may follow its position to show progress."""

_MAX_BATCH_SECONDS = 10.0
_QUIET_PIPE_SECONDS = 0.5


def file_texts(
    path: Path, settings: FileSettings, watch: Watch, on_quiet: Callable[[], None] = lambda: None
) -> Iterator[str]:
    """Yields the texts of a file. If it is a pipe, `on_quiet` is called whenever it pauses."""
    with _open(path) as file:
        watch(path, file)
        stream = (
            file if file.seekable() else io.BufferedReader(_PipeReader(file.fileno(), on_quiet))
        )
        yield from read_texts(path, read_lines(stream, str(path)), settings)


def ingest_files(
    learner: Learner, paths: Sequence[Path], settings: FileSettings, *, again: bool, watch: Watch
) -> int:
    """Commits the files' texts, and returns how many it skipped as already counted."""
    skipped, due = 0, time.monotonic() + _MAX_BATCH_SECONDS

    def commit() -> None:
        nonlocal due
        bookmark.save()
        learner.commit()
        due = time.monotonic() + _MAX_BATCH_SECONDS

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


class _PipeReader(io.RawIOBase):
    """This stream calls `on_quiet` when its pipe pauses, so that what came can be committed."""

    def __init__(self, descriptor: int, on_quiet: Callable[[], None]) -> None:
        self._descriptor, self._on_quiet = descriptor, on_quiet

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not select.select([self._descriptor], [], [], _QUIET_PIPE_SECONDS)[0]:
            self._on_quiet()
        return os.readv(self._descriptor, [buffer])


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    try:
        return nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
