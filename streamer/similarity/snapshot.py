"""Saves the `ppmi` basis and the neighbour index in one file beside the store.

The file is a cache: if it is missing or damaged, its content is worked out again.
"""

from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from storage.array_file import map_arrays, read_arrays, write_arrays
from storage.caches import is_writable
from storage.derived import replace_derived
from streamer.similarity.encodings import Encodings
from streamer.similarity.index import Index
from streamer.similarity.ppmi.basis import READY_WORDS, Basis
from streamer.similarity.ppmi.contexts import Contexts
from streamer.similarity.ppmi.vector_cache import SavedVectors

FILE = "derived-3.arrays"
VECTORS_WITH_INDEX = 40_000


class Snapshot:
    """Maps the file when asked for a part of it, and again if it has been replaced since."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self._basis: Basis | None = None
        self._index: Index | None = None
        self._encodings: Encodings | None = None
        self._mapped_version = 0
        self._is_sound = False

    def basis(self) -> Basis | None:
        self._follow()
        return self._basis

    def index(self) -> Index | None:
        self._follow()
        return self._index

    def encodings(self) -> Encodings | None:
        """Returns those of the file that was last mapped, since they never go out of date."""
        return self._encodings

    def content(self, known_version: int) -> tuple[int, bytes | None]:
        """Returns the file's version, and its bytes unless the caller has that version."""
        try:
            version = self._version()
            return version, None if version == known_version else self.path.read_bytes()
        except FileNotFoundError:
            return 0, None

    def save(self, basis: Basis | None, index: Index | None, encodings: Encodings) -> None:
        """Replaces the file, except in a read-only store such as a mounted backup."""
        if not is_writable(self.path.parent):
            return
        arrays = _arrays("encodings", encodings)
        if index:
            arrays |= _arrays("index", index)
            arrays |= {f"codes.{model}": codes for model, codes in index.codes.items()}
        if basis:
            arrays |= _arrays("basis", basis) | _arrays("contexts", basis.contexts)
            vectors = basis.cache.commonest(VECTORS_WITH_INDEX if index else READY_WORDS)
            arrays |= _arrays("vectors", vectors)
        forgets = basis.forgets if basis else 0
        if replace_derived(self.path, forgets, lambda file: write_arrays(file, arrays)):
            self._basis, self._index, self._encodings = basis, index, encodings
            with suppress(FileNotFoundError):  # The store may have just forgotten something.
                self._mapped_version = self._version()

    def copy(self, content: bytes) -> None:
        """Replaces the file with the content of another node's."""
        forgets = int(read_arrays(content, verify=True).get("basis.forgets", 0))
        replace_derived(self.path, forgets, lambda file: file.write(content))

    def _version(self) -> int:
        status = self.path.stat()
        return status.st_mtime_ns ^ status.st_ino

    def _follow(self) -> None:
        """Checks only the first file. Those that replace it come from a process that is running."""
        try:
            if self._mapped_version != (version := self._version()):
                self._mapped_version = version
                self._adopt(map_arrays(self.path, verify=not self._is_sound))
                self._is_sound = True
        except (OSError, ValueError):
            self._basis = self._index = self._encodings = None

    def _adopt(self, arrays: dict[str, np.ndarray]) -> None:
        index, basis = _fields("index", arrays), _fields("basis", arrays)
        self._index = Index(**index, codes=_fields("codes", arrays)) if index else None
        self._encodings = Encodings(**_fields("encodings", arrays))
        if not basis:
            self._basis = None
            return
        known = self._basis
        if not known or (known.tokens, known.forgets) != (basis["tokens"], basis["forgets"]):
            known = self._basis = Basis(**basis, contexts=Contexts(**_fields("contexts", arrays)))
        known.cache.restore(SavedVectors(**_fields("vectors", arrays)))


def _arrays(name: str, record: Any) -> dict[str, np.ndarray]:
    values = {f"{name}.{field.name}": getattr(record, field.name) for field in fields(record)}
    return {
        key: np.asarray(value)
        for key, value in values.items()
        if isinstance(value, np.ndarray | int | float)
    }


def _fields(name: str, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    found = {key.partition(".")[2]: arrays[key] for key in arrays if key.startswith(f"{name}.")}
    return {field: array if array.ndim else array.item() for field, array in found.items()}
