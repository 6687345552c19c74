"""Adds files to a store, each text once."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from streamer.errors import InputError
from streamer.ingest.bookmarks import Bookmark
from streamer.ingest.documents import read_texts
from streamer.ingest.learner import Learner
from streamer.settings import FileSettings
from streamer.text.files import read_lines

Watch = Callable[[Path, BinaryIO], None]
"""Is told of each file as it is opened, and may follow its position."""

_LONGEST_BATCH = 10.0  # seconds, so that a slow pipe shows in answers


def file_texts(path: Path, settings: FileSettings, watch: Watch) -> Iterator[str]:
    with _open(path) as file:
        watch(path, file)
        yield from read_texts(path, read_lines(file, str(path)), settings)


def ingest_files(
    learner: Learner, paths: Sequence[Path], settings: FileSettings, *, again: bool, watch: Watch
) -> int:
    """Returns the number of texts that were skipped, as counted before."""
    skipped, due = 0, time.monotonic() + _LONGEST_BATCH
    for path in paths:
        bookmark = Bookmark(learner)
        for text in bookmark.unread(file_texts(path, settings, watch), again=again):
            learner.add(text)
            if learner.full or time.monotonic() > due:
                bookmark.save()
                learner.commit()
                due = time.monotonic() + _LONGEST_BATCH
        bookmark.save()
        skipped += bookmark.skipped
    learner.commit()
    return skipped


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    try:
        return nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
