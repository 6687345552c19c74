"""Shows what a kill would leave of a store, at each step of some work on it."""

import shutil
import sys
from contextlib import suppress
from pathlib import Path

import storage

_STORAGE = str(Path(storage.__file__).parent)
_FILES = ("writer.py", "database.py", "segment_file.py", "derived.py")


def crashes(folder, work):
    """Does the work, and returns a copy of each state of the folder between two lines of storage.

    A kill loses what a process holds in memory, so these copies are what it could leave behind.
    """
    copies, seen = [], []

    def listing():
        found = []
        for path in sorted(folder.rglob("*")):
            with suppress(FileNotFoundError):
                if path.is_file() and not path.name.startswith("LOG"):
                    found.append((path, path.stat().st_size, path.stat().st_ino))
        return found

    def after_line(frame, event, argument):
        while [now := listing()] != seen[-1:]:
            copy = folder.with_name(f"crash-{len(copies)}")
            shutil.rmtree(copy, ignore_errors=True)
            with suppress(shutil.Error):  # RocksDB's own threads may change the folder meanwhile.
                shutil.copytree(folder, copy)
                if listing() == now:
                    seen.append(now)
                    copies.append(copy)
        return after_line

    def on_call(frame, event, argument):
        name = frame.f_code.co_filename
        return after_line if name.startswith(_STORAGE) and name.endswith(_FILES) else None

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        work()
    finally:
        sys.settrace(earlier)
    return copies
