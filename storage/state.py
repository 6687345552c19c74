"""Gives a store's writer and its readers the same methods for reading committed data."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import FileIO
from pathlib import Path
from threading import Lock
from types import TracebackType
from typing import Self

import numpy as np
from cachetools import LRUCache

from storage.accumulators import Accumulators
from storage.arrays import Mask
from storage.blocks import blocks
from storage.database import Database, store_errors
from storage.errors import DamagedStoreError, StoreError
from storage.excerpt import Excerpt
from storage.manifest import FORMAT, Manifest
from storage.migration import migrate
from storage.scope import EVERYTHING, Scope
from storage.segment import Segment
from storage.segment_file import map_segment

DATABASE, SEGMENTS, LAST_COMMIT = "db", "segments", "last-commit"
MANIFEST_KEY, NOTE_PREFIX = b"manifest", b"note:"
READER_LOGS = "reader-logs"
_LONGEST_NUMBER = 32
_EXCERPTED_TOKENS = 1 << 28  # A kept excerpt takes about a bit for each token of its segment.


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
        self._database, self._announcement = database, str(folder / LAST_COMMIT)
        self._mapped: dict[str, Segment] = {}
        self._excerpts_lock = Lock()
        self._excerpts: LRUCache[tuple[object, ...], Excerpt] = LRUCache(
            _EXCERPTED_TOKENS, getsizeof=lambda excerpt: len(excerpt.segment.tokens) + 10_000
        )

    def segments(self, corpus: str) -> list[Segment]:
        return [self._mapped[entry.name] for entry in self.manifest.corpora[corpus].segments]

    def excerpts(self, corpus: str, scope: Scope = EVERYTHING) -> list[Excerpt]:
        """Returns the scope's text in each segment that has any."""
        names = (entry.name for entry in self.manifest.corpora[corpus].segments)
        with self._excerpts_lock:
            excerpts = [self._excerpt(name, scope) for name in names]
        return [excerpt for excerpt in excerpts if excerpt.sentence_count]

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
        self._excerpts.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def _excerpt(self, name: str, scope: Scope) -> Excerpt:
        """Reuses an excerpt for all scopes that choose the same runs, as "the last day" does."""
        segment = self._mapped[name]
        if scope == EVERYTHING:
            return Excerpt(name, segment)
        key = (
            name,
            segment.stamps.runs_between(scope.since, scope.until),
            scope.sources,
            scope.outside,
        )
        if not (excerpt := self._excerpts.get(key)):
            runs = segment.stamps.within(scope)
            excerpt = Excerpt(name, segment) if runs.all() else Excerpt(repr(key), segment, runs)
            self._excerpts[key] = excerpt
        return excerpt

    def _last_commit(self) -> int:
        """Reads the commit number that the writer last announced.

        It is ahead of the database only if the database has lost a commit.
        """
        with store_errors(self.folder), FileIO(self._announcement) as file:
            text = file.read(_LONGEST_NUMBER)
        return int(text) if text.isdigit() else 0

    def _load(self, at_least: int) -> int:
        """Reads the manifest, and returns the format in which it was stored."""
        [raw] = self._database.get([MANIFEST_KEY])
        fields = json.loads(raw or "{}")
        if fields.get("commit", -1) < at_least:
            raise DamagedStoreError(f"The store in {self.folder} is damaged: it has lost commits.")
        stored: int = fields["format"]
        if stored > FORMAT:
            raise StoreError(
                f"The store in {self.folder} has format {stored}, and this version of "
                f"Streamer reads formats up to {FORMAT}."
            )
        self._adopt(Manifest.model_validate(migrate(fields)))
        return stored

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
        for key in [key for key in self._excerpts if key[0] not in self._mapped]:
            del self._excerpts[key]
        self.manifest = manifest


class EmptyState(State):
    """Stands in for a store where there is none: it has no folder and holds nothing."""

    def __init__(self, manifest: Manifest) -> None:
        self.folder, self.manifest, self._excerpts_lock = Path(), manifest, Lock()

    def accumulators(self, corpus: str, phrases: Iterable[bytes], bits: int) -> Accumulators:
        return Accumulators.zeros(len(list(phrases)), bits)

    def note(self, key: str) -> None:
        return None
