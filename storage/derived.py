"""Guards the cache files that are made from a store's text, and so must go when it forgets."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from string import digits
from typing import BinaryIO

from storage.database import store_errors

_FILES, _LOCK = "derived-*", "derived.lock"


def replace_derived(path: Path, forgets: int, write: Callable[[BinaryIO], object]) -> bool:
    """Writes a cache file, unless the store has forgotten text since it was read.

    `forgets` says how often the stream had forgotten by then. The file's name ends in the number
    of its layout, and files with another number are removed.
    """
    with _locked(path.parent) as lock:
        if forgets < int(lock.read() or 0):
            return False
        with (draft := path.with_suffix(".draft")).open("wb") as file:
            write(file)
        draft.replace(path)
        for outdated in set(path.parent.glob(f"{path.stem.rstrip(digits)}[0-9]*")) - {path}:
            outdated.unlink()
    return True


def discard_derived(folder: Path, forgets: int) -> None:
    """Deletes the cache files, and bars those that were begun before the stream last forgot."""
    with _locked(folder) as lock:
        for path in folder.glob(_FILES):
            path.unlink()
        lock.truncate(0)
        lock.write(b"%d" % forgets)


@contextmanager
def _locked(folder: Path) -> Iterator[BinaryIO]:
    with store_errors(folder), (folder / _LOCK).open("a+b") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        lock.seek(0)
        yield lock
