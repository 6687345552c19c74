"""Writes a store. A lock allows one writer at a time, and every change goes through `commit`."""

import fcntl
from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from storage.accumulators import Accumulators
from storage.database import Database, store_errors
from storage.derived import discard_derived
from storage.errors import StoreError
from storage.manifest import FORMAT, Manifest, SegmentEntry
from storage.segment import Segment
from storage.segment_file import SUFFIX, map_segment, sync, write_segment
from storage.state import (
    DATABASE,
    LAST_COMMIT,
    MANIFEST_KEY,
    NOTE_PREFIX,
    READER_LOGS,
    SEGMENTS,
    State,
    accumulator_prefix,
    exists,
    require_store,
)

_LOCK = "writer.lock"


class Change:
    """Collects the segments, accumulators and notes that one commit will write."""

    def __init__(
        self, manifest: Manifest, database: Database, mapped: Mapping[str, Segment]
    ) -> None:
        self._database = database
        self.manifest = manifest.model_copy(deep=True)
        self.manifest.commit += 1
        self.mapped = dict(mapped)
        self.entries: dict[bytes, bytes | None] = {}

    def segments(self, corpus: str) -> list[Segment]:
        """Returns the segments that the store will have after the change so far."""
        return [self.mapped[entry.name] for entry in self.manifest.corpora[corpus].segments]

    def accumulators(self, corpus: str, phrases: Iterable[bytes], bits: int) -> Accumulators:
        """Returns the accumulators that the store will have after the change so far."""
        return Accumulators.decode(self._read(corpus, phrases)[1], bits)

    def add_segment(self, corpus: str, entry: SegmentEntry, segment: Segment) -> None:
        listed = self.manifest.corpora[corpus]
        insort(listed.segments, entry, key=lambda each: each.newest)
        listed.tokens += entry.tokens
        listed.sentences += entry.sentences
        self.mapped[entry.name] = segment

    def remove_segment(self, corpus: str, entry: SegmentEntry) -> None:
        listed = self.manifest.corpora[corpus]
        listed.segments.remove(entry)
        listed.tokens -= entry.tokens
        listed.sentences -= entry.sentences

    def put_accumulators(self, corpus: str, phrases: Iterable[bytes], rows: Accumulators) -> None:
        prefix = accumulator_prefix(corpus)
        self.entries.update(zip([prefix + text for text in phrases], rows.encode(), strict=True))

    def drop_accumulators(self, corpus: str, phrases: Iterable[bytes]) -> None:
        keys, values = self._read(corpus, phrases)
        self.manifest.corpora[corpus].accumulators -= sum(value is not None for value in values)
        self.entries.update(dict.fromkeys(keys))

    def put_notes(self, notes: Mapping[str, str | None]) -> None:
        """Sets notes, and deletes those whose value is None."""
        for key, value in notes.items():
            self.entries[NOTE_PREFIX + key.encode()] = None if value is None else value.encode()

    def drop_notes(self, keys: Iterable[str]) -> None:
        self.entries.update((NOTE_PREFIX + key.encode(), None) for key in keys)

    def drain(self) -> Iterator[tuple[bytes, bytes | None]]:
        """Yields and forgets each database entry to write, including the new manifest."""
        self.entries[MANIFEST_KEY] = self.manifest.model_dump_json().encode()
        for key in sorted(self.entries):  # RocksDB inserts sorted keys fastest.
            yield key, self.entries.pop(key)

    def _read(
        self, corpus: str, phrases: Iterable[bytes]
    ) -> tuple[list[bytes], list[bytes | None]]:
        prefix = accumulator_prefix(corpus)
        keys = [prefix + text for text in phrases]
        return keys, list(map(self.entries.get, keys, self._database.get_to_update(keys)))


class Writer(State):
    def __init__(self, folder: Path, first_manifest: Callable[[], Manifest] | None = None) -> None:
        """Opens the store, or makes one from `first_manifest` where there is none."""
        if first_manifest is None:
            require_store(folder)
        with ExitStack() as opened:
            self._lock = opened.enter_context(_lock(folder))
            new = not exists(folder) and not any((folder / SEGMENTS).iterdir())
            super().__init__(folder, Database(folder / DATABASE, create=new))
            opened.callback(self.close)
            if new and first_manifest:
                self.commit(Change(first_manifest(), self._database, {}))
                sync(folder)
            else:
                stored_format = self._load(at_least=self._last_commit() if exists(folder) else 0)
                self._announce()
                if stored_format < FORMAT:
                    self.commit(self.change())
            self._remove_unlisted()
            if self.manifest.purge_due:
                self._purge()
            opened.pop_all()

    def write_segment(
        self, segment: Segment, counted_with: Sequence[SegmentEntry] = (), *, is_local: bool = False
    ) -> SegmentEntry:
        """Writes a segment. One that is made from others keeps their age, for retention."""
        with store_errors(self.folder):
            entry = write_segment(self.folder / SEGMENTS, segment)
        parts = counted_with or [entry.model_copy(update={"is_local": is_local})]
        is_local = all(each.is_local for each in parts)
        oldest, newest = min(each.oldest for each in parts), max(each.newest for each in parts)
        return entry.model_copy(update={"oldest": oldest, "newest": newest, "is_local": is_local})

    def map_segment(self, entry: SegmentEntry) -> Segment:
        with store_errors(self.folder):
            return map_segment(self.folder / SEGMENTS, entry)

    def change(self) -> Change:
        return Change(self.manifest, self._database, self._mapped)

    def commit(self, change: Change) -> None:
        before = _files(self.manifest) if change.manifest.commit > 1 else set()
        self._database.write(change.drain())
        self._mapped |= change.mapped
        self._adopt(change.manifest)
        self._announce()
        self._remove(before - _files(self.manifest))
        if self.manifest.purge_due:
            self._purge()

    def compact(self) -> None:
        """Frees the disk space that old values of accumulators still take up."""
        self._database.compact()

    def close(self) -> None:
        super().close()
        self._lock.close()

    def _announce(self) -> None:
        """Writes the commit number to the small file that readers watch."""
        with store_errors(self.folder):
            draft = self.folder / f"{LAST_COMMIT}.draft"
            draft.write_text(str(self.manifest.commit))
            draft.replace(self.folder / LAST_COMMIT)

    def _purge(self) -> None:
        """Rids the folder of forgotten text. If cut short, the next writer does it again."""
        self._remove_unlisted()
        discard_derived(self.folder, self.manifest.forgets)
        self._database.purge()
        with store_errors(self.folder):
            for log in (self.folder / READER_LOGS).glob("*"):
                log.unlink(missing_ok=True)
            for folder in (self.folder, self.folder / SEGMENTS, self.folder / DATABASE):
                sync(folder)
        change = self.change()
        change.manifest.purge_due = False
        self.commit(change)

    def _remove_unlisted(self) -> None:
        names = {path.name for path in (self.folder / SEGMENTS).glob(f"*{SUFFIX}")}
        self._remove(names - _files(self.manifest))

    def _remove(self, names: Iterable[str]) -> None:
        for name in names:
            (self.folder / SEGMENTS / name).unlink(missing_ok=True)


def _files(manifest: Manifest) -> set[str]:
    pending = manifest.pending.segments.values() if manifest.pending else ()
    return {entry.name for entry in (*manifest.segment_entries(), *pending)}


def _lock(folder: Path) -> BinaryIO:
    with store_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in folder.iterdir()} - {"lost+found"}
        if names and not names & {_LOCK, LAST_COMMIT}:
            raise StoreError(f"{folder} holds other files and no store. Name an empty folder.")
        lock = (folder / _LOCK).open("ab")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
            raise StoreError(
                f"Another process is writing the store in {folder}, and a store has one writer. "
                "Stop that process, or send the text to it. `forget` can reach it with --url."
            ) from None
        (folder / SEGMENTS).mkdir(exist_ok=True)
    return lock
