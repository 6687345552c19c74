"""Finds a place for files that can be made again, even where the user's home is read-only."""

import os
from pathlib import Path
from tempfile import gettempdir

from platformdirs import user_cache_path

from storage.errors import StreamerError


def cache_path(name: str) -> Path:
    """Returns a path in the user's cache if it exists or can be made, or else a temporary one."""
    path = user_cache_path("streamer") / name
    return path if os.access(path, os.F_OK) or is_writable(path) else temporary_cache() / name


def is_writable(path: Path) -> bool:
    """Whether this process may write at the path, once it has made any missing folders."""
    nearest = next(each for each in (path, *path.absolute().parents) if os.access(each, os.F_OK))
    return os.access(nearest, os.W_OK)


def temporary_cache() -> Path:
    """Returns this user's private folder among the temporary files."""
    folder = Path(gettempdir(), f"streamer-cache-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    # Compiled code is loaded from here, so nobody else may have put it there.
    if (status := folder.lstat()).st_uid != os.getuid() or status.st_mode & 0o022:
        raise StreamerError(f"Other users can write in {folder}. Name another place in TMPDIR.")
    return folder
