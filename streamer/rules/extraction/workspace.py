"""Caches the result of each extraction step in a folder, so that a later run can reuse it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from streamer.errors import InputError


@dataclass(frozen=True)
class Workspace:
    folder: Path

    def step(self, name: str, inputs: Iterable[object], write: Callable[[Path], object]) -> Path:
        """Returns the file cached for these inputs, and calls `write` to make it if missing."""
        digest = blake2b(digest_size=8)
        for each in inputs:
            digest.update(f"{each}\n".encode())
        path = self.folder / f"{digest.hexdigest()}.{name}"
        if not path.exists():
            unfinished = path.with_name(f"unfinished.{path.name}")
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                write(unfinished)
                unfinished.replace(path)
            except OSError as error:
                raise InputError(f"Cannot write in {self.folder}: {error}") from None
        return path
