"""Creates a complete store in one step, such as a backup of another."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import rmtree

from storage.blocks import blocks
from storage.database import store_errors
from storage.errors import StoreError
from storage.manifest import Manifest, SegmentEntry
from storage.segment_file import sync
from storage.state import LAST_COMMIT, State
from storage.writer import Writer

_DRAFT = "unfinished"
_ENTRIES_AT_ONCE = 100_000


@contextmanager
def building(folder: Path, manifest: Manifest) -> Iterator[Writer]:
    """Yields a writer for a new store, which appears in the folder only if no error is raised."""
    draft = folder / _DRAFT
    with store_errors(folder):
        if folder.exists() and {path.name for path in folder.iterdir()} - {_DRAFT, "lost+found"}:
            raise StoreError(f"{folder} is not empty. Name a new folder.")
        rmtree(draft, ignore_errors=True)
    try:
        with Writer(draft, lambda: manifest) as writer:
            yield writer
        with store_errors(folder):
            for path in sorted(draft.iterdir(), key=lambda path: path.name == LAST_COMMIT):
                path.rename(folder / path.name)
            sync(folder)
    finally:
        rmtree(draft, ignore_errors=True)


def copy_store(source: State, folder: Path) -> None:
    """Copies a store's committed data and its id. A pending batch is left out, to be replayed."""
    empty = source.manifest.model_copy(update={"commit": 0, "corpora": {}, "pending": None})
    with building(folder, empty) as writer:
        for block in blocks(source.entries(), _ENTRIES_AT_ONCE):
            change = writer.change()
            change.entries.update(block)
            writer.commit(change)
        change = writer.change()
        for name, corpus in source.manifest.corpora.items():
            copies = copy_segments(source, name, writer)
            change.manifest.corpora[name] = corpus.model_copy(update={"segments": copies})
        writer.commit(change)


def copy_segments(source: State, corpus: str, writer: Writer) -> list[SegmentEntry]:
    """Writes a corpus's segments into another store, and returns their new manifest entries.

    They are copied from memory, since the source's writer may have merged and deleted the files.
    """
    pairs = zip(source.manifest.corpora[corpus].segments, source.segments(corpus), strict=True)
    return [writer.write_segment(segment, counted_with=[entry]) for entry, segment in pairs]
