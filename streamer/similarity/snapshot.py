"""Saves the `ppmi` basis and the neighbour index in one file beside the store.

The file is a cache: if it is missing or damaged, its content is worked out again.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from storage.caches import is_writable
from storage.derived import replace_derived
from streamer.similarity.index import Index
from streamer.similarity.ppmi.basis import READY_WORDS, Basis
from streamer.similarity.ppmi.contexts import Contexts
from streamer.similarity.ppmi.vector_cache import SavedVectors

T = TypeVar("T")
FILE = "derived-2.npz"
VECTORS_WITH_INDEX = 40_000


class Snapshot:
    """Reads the basis or the index when asked, and again if the file has been replaced since."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self._basis: Basis | None = None
        self._index: Index | None = None
        self._read: dict[str, int] = {}

    def basis(self) -> Basis | None:
        self._basis = self._follow("basis", self._basis, self._read_basis)
        return self._basis

    def index(self) -> Index | None:
        self._index = self._follow("index", self._index, _read_index)
        return self._index

    def content(self, known_version: int) -> tuple[int, bytes | None]:
        """Returns the file's version, and its bytes unless the caller has that version."""
        try:
            version = self._version()
            return version, None if version == known_version else self.path.read_bytes()
        except FileNotFoundError:
            return 0, None

    def save(self, basis: Basis | None, index: Index | None) -> None:
        """Replaces the file, except in a read-only store such as a mounted backup."""
        if not is_writable(self.path.parent):
            return
        arrays: dict[str, Any] = {}
        if index:
            arrays |= _arrays("index", index)
            arrays |= {f"codes.{model}": codes for model, codes in index.codes.items()}
        if basis:
            arrays |= _arrays("basis", basis) | _arrays("contexts", basis.contexts)
            vectors = basis.cache.commonest(VECTORS_WITH_INDEX if index else READY_WORDS)
            arrays |= _arrays("vectors", vectors)
        forgets = basis.forgets if basis else 0
        if replace_derived(self.path, forgets, lambda file: np.savez(file, **arrays)):
            self._basis, self._index = basis, index
            with suppress(FileNotFoundError):  # The store may have just forgotten something.
                self._read = dict.fromkeys(["basis", "index"], self._version())

    def copy(self, content: bytes) -> None:
        """Replaces the file with the content of another node's."""
        with np.load(BytesIO(content)) as arrays:
            forgets = int(arrays.get("basis.forgets", 0))
        replace_derived(self.path, forgets, lambda file: file.write(content))

    def _version(self) -> int:
        status = self.path.stat()
        return status.st_mtime_ns ^ status.st_ino

    def _follow(self, part: str, known: T | None, read: Callable[[Any], T]) -> T | None:
        try:
            if self._read.get(part) == (version := self._version()):
                return known
            self._read[part] = version
            with np.load(self.path) as arrays:
                return read(arrays)
        except Exception:  # zipfile and numpy report a damaged file with many kinds of error.
            return None

    def _read_basis(self, arrays: Any) -> Basis:
        learned_at = arrays["basis.tokens"], arrays.get("basis.forgets", 0)
        basis = self._basis
        if not (basis and (basis.tokens, basis.forgets) == learned_at):
            contexts = Contexts(**_fields("contexts", arrays))
            basis = Basis(**_fields("basis", arrays), contexts=contexts)
        if vectors := _fields("vectors", arrays):
            basis.cache.restore(SavedVectors(**vectors))
        return basis


def _read_index(arrays: Any) -> Index:
    return Index(**_fields("index", arrays), codes=_fields("codes", arrays))


def _arrays(name: str, record: Any) -> dict[str, Any]:
    values = {f"{name}.{field.name}": getattr(record, field.name) for field in fields(record)}
    return {
        key: value for key, value in values.items() if isinstance(value, np.ndarray | int | float)
    }


def _fields(name: str, arrays: Any) -> dict[str, Any]:
    found = {key.partition(".")[2]: arrays[key] for key in arrays if key.startswith(f"{name}.")}
    return {field: array if array.ndim else array.item() for field, array in found.items()}
