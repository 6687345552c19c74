"""Gives a store's writer and its readers the same methods for reading committed data."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np

from storage.accumulators import Accumulators
from storage.arrays import Mask
from storage.blocks import blocks
from storage.database import Database, store_errors
from storage.errors import DamagedStoreError, StoreError
from storage.manifest import FORMAT, Manifest
from storage.segment import Segment
from storage.segment_file import map_segment

DATABASE, SEGMENTS, LAST_COMMIT = "db", "segments", "last-commit"
MANIFEST_KEY, NOTE_PREFIX = b"manifest", b"note:"


def accumulator_prefix(corpus: str) -> bytes:
    return f"{corpus}:".encode()


def exists(folder: Path) -> bool:
    return (folder / LAST_COMMIT).exists()


def require_store(folder: Path) -> None:
    if not exists(folder):
        raise StoreError(f"There is no store in {folder}. `streamer ingest FILE` makes one.")


def size_on_disk(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # A merge or a compaction may have just removed it.
            size += path.stat().st_size
    return size


class State:
    """Reads the segments, accumulators and notes (named strings) of a store at one commit."""

    manifest: Manifest

    def __init__(self, folder: Path, database: Database) -> None:
        self.folder = folder
        self._database = database
        self._mapped: dict[str, Segment] = {}

    def segments(self, corpus: str) -> list[Segment]:
        return [self._mapped[entry.name] for entry in self.manifest.corpora[corpus].segments]

    def accumulators(self, corpus: str, phrases: Iterable[bytes], bits: int) -> Accumulators:
        prefix = accumulator_prefix(corpus)
        return Accumulators.decode(self._database.get([prefix + text for text in phrases]), bits)

    def has_accumulators(self, corpus: str, phrases: Iterable[bytes]) -> Mask:
        prefix = accumulator_prefix(corpus)
        values = self._database.get([prefix + text for text in phrases])
        return np.array([value is not None for value in values], bool)

    def accumulated_phrases(self, corpus: str) -> Iterator[bytes]:
        return (text for text, _ in self._database.scan(accumulator_prefix(corpus)))

    def all_accumulators(
        self, corpus: str, bits: int
    ) -> Iterator[tuple[list[bytes], Accumulators]]:
        for block in map(dict, blocks(self._database.scan(accumulator_prefix(corpus)))):
            yield list(block), Accumulators.decode(list(block.values()), bits)

    def entries(self) -> Iterator[tuple[bytes, bytes]]:
        """Yields the raw key and value of every accumulator and note."""
        return (entry for entry in self._database.scan(b"") if entry[0] != MANIFEST_KEY)

    def note(self, key: str) -> str | None:
        [value] = self._database.get([NOTE_PREFIX + key.encode()])
        return None if value is None else value.decode()

    def all_notes(self, prefix: str = "") -> Iterator[tuple[str, str]]:
        """Yields the notes whose keys start with the prefix, in order of key."""
        found = self._database.scan(NOTE_PREFIX + prefix.encode())
        return ((prefix + rest.decode(), value.decode()) for rest, value in found)

    def close(self) -> None:
        self._database.close()
        self._mapped = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def _last_commit(self) -> int:
        """Reads the commit number that the writer last announced.

        It is ahead of the database only if the database has lost a commit.
        """
        with store_errors(self.folder):
            text = (self.folder / LAST_COMMIT).read_bytes()
        return int(text) if text.isdigit() else 0

    def _load(self, at_least: int) -> None:
        [raw] = self._database.get([MANIFEST_KEY])
        fields = json.loads(raw or "{}")
        if fields.get("commit", -1) < at_least:
            raise DamagedStoreError(f"The store in {self.folder} is damaged: it has lost commits.")
        if fields["format"] != FORMAT:
            raise StoreError(
                f"The store in {self.folder} has format {fields['format']}, and this version of "
                f"Streamer reads format {FORMAT}."
            )
        self._adopt(Manifest.model_validate(fields))

    def _adopt(self, manifest: Manifest) -> None:
        """Switches to a manifest, and maps those of its segments that are not in memory yet."""
        try:
            self._mapped = {
                entry.name: self._mapped.get(entry.name)
                or map_segment(self.folder / SEGMENTS, entry)
                for entry in manifest.segment_entries()
            }
        except OSError as error:
            raise DamagedStoreError(f"The store in {self.folder} is damaged: {error}") from error
        self.manifest = manifest


class EmptyState(State):
    """Stands in for a store where there is none: it has no folder and holds nothing."""

    def __init__(self, manifest: Manifest) -> None:
        self.folder, self.manifest = Path(), manifest

    def accumulators(self, corpus: str, phrases: Iterable[bytes], bits: int) -> Accumulators:
        return Accumulators.zeros(len(list(phrases)), bits)

    def note(self, key: str) -> None:
        return None
