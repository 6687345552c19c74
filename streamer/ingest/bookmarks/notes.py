"""Keeps bookmarks as notes, which are committed with the text that they describe.

Notes hold only hashes, so that forgetting a text or a source need not touch them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple, Protocol, Self, cast
from uuid import uuid4

import numpy as np
from pydantic import BaseModel, Field

from storage.blocks import slices
from storage.phrases import hash_words
from storage.times import EARLIEST, LATEST
from streamer.ingest.bookmarks.fingerprints import Prints, among, pack, unpack
from streamer.ingest.texts import TextColumns, Texts

# Each key ends with an id or a digest. All but the first two hold the ids of bookmarks.
BOOKMARK, LINES = "file:", "file-lines:"
PLACE, ANCHOR, VERSION = "file-place:", "file-anchor:", "file-version:"
# Stores of format 1 hold these instead.
MARK, REACH, LAST_LENGTHS = "file-mark:", "file-reach:", "file-endings:"

# A file under another name is found by these of its lines, if one is still near its start.
ANCHORS, ANCHOR_REACH = (0, 3, 15), 64
_MOST_LISTED, _MOST_SOURCES = 4, 100
_LINES_PER_NOTE = 1 << 15


class Notes(Protocol):
    def remember(self, key: str, value: str) -> None: ...

    def recall(self, key: str) -> str | None: ...


class Fragment(NamedTuple):
    """A file's last line, if it had no line feed, may have been half written."""

    position: int
    length: int
    fingerprint: int
    source: str
    """The digest of its source, if it was counted as a text of its own that can be taken back."""
    time: int | None
    file_end: tuple[int, str]
    """The file's size then, and the digest of its last bytes."""


@dataclass
class Extent:
    """Says among which times and sources a file's texts are, and how many they are."""

    texts: int = 0
    since: int = LATEST
    until: int = EARLIEST
    sources: tuple[int, ...] | None = ()
    """The hashes of the sources, or None if there are too many to list."""

    def include(self, batch: Texts | TextColumns) -> None:
        times = cast(list[int], [batch.time] if isinstance(batch, Texts) else batch.times)
        self.texts += len(batch.texts)
        self.since, self.until = min(self.since, *times), max(self.until, max(times) + 1)
        for name in [batch.source] if isinstance(batch, Texts) else dict.fromkeys(batch.sources):
            if self.sources is not None and (source := _hash(name)) not in self.sources:
                has_room = len(self.sources) < _MOST_SOURCES
                self.sources = (*self.sources, source) if has_room else None

    def overlaps(self, other: "Extent") -> bool:
        if max(self.since, other.since) >= min(self.until, other.until):
            return False
        if self.sources is None or other.sources is None:
            return True
        return not set(self.sources).isdisjoint(other.sources)


class Bookmark(BaseModel):
    """A bookmark lists the fingerprints of every line that was counted from one file."""

    id: str = Field(default_factory=lambda: uuid4().hex)
    place: str
    """The digest of the path at which the file was first read."""
    start: tuple[int, str]
    """The length and the digest of its first bytes, which show whether it is still there."""
    opening: str
    """The digest of its first text, which no time or source changes."""
    stamp_fields: str
    stamp: str
    """The digest of `--time` and `--source`, if either was given."""
    extent: Extent = Field(default_factory=Extent)
    lines: int = 0
    removed: int = 0
    """How many of the lines, which come first, the file no longer has."""
    blocks: int = 0
    fragment: Fragment | None = None

    @classmethod
    def under(cls, keys: Iterable[str], notes: Notes) -> list[Self]:
        """Returns the bookmarks that these notes name, each once."""
        ids = dict.fromkeys(each for key in keys for each in (notes.recall(key) or "").split())
        found = filter(None, (notes.recall(BOOKMARK + each) for each in ids))
        return list(map(cls.model_validate_json, found))

    def prints(self, notes: Notes) -> Prints:
        packed = (notes.recall(f"{LINES}{self.id}:{each}") or "" for each in range(self.blocks))
        return np.concatenate([unpack(""), *map(unpack, packed)])

    def save(self, added: Sequence[int], notes: Notes) -> None:
        """Notes the bookmark, with the lines that were counted since it was last saved."""
        for at in ANCHORS:
            if 0 <= at - self.lines < len(added):
                self.list_under(anchor_key(added[at - self.lines]), notes)
        for block in slices(len(added), _LINES_PER_NOTE):
            notes.remember(f"{LINES}{self.id}:{self.blocks}", pack(added[block]))
            self.blocks += 1
        self.lines += len(added)
        notes.remember(BOOKMARK + self.id, self.model_dump_json())

    def reorder(self, current: Prints, notes: Notes) -> None:
        """Puts the lines in the order that an edit gave them, so that the next edit is seen."""
        counted = self.prints(notes)
        if not np.array_equal(counted[self.removed :], current):
            removed = counted[~among(counted, current)]
            self.lines, self.removed, self.blocks = 0, len(removed), 0
            self.save(np.concatenate([removed, current]).tolist(), notes)

    def list_under(self, key: str, notes: Notes) -> None:
        listed = (notes.recall(key) or "").split()
        if self.id not in listed:
            notes.remember(key, " ".join([self.id, *listed][:_MOST_LISTED]))

    def drop_fragment(self, notes: Notes) -> None:
        """Forgets the half-written line, whose whole is about to be counted in its place."""
        key = f"{LINES}{self.id}:{self.blocks - 1}"
        last = unpack(notes.recall(key) or "").tolist()
        if self.fragment and last[-1:] == [self.fragment.fingerprint]:
            notes.remember(key, pack(last[:-1]))
            self.lines -= 1
        self.fragment = None


def anchor_key(fingerprint: int) -> str:
    return f"{ANCHOR}{fingerprint:x}"


@lru_cache(_MOST_SOURCES)
def _hash(source: str) -> int:
    return int(hash_words([source])[0])


def digest(value: object) -> str:
    return sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()[:32]


def merged_note(key: str, own: str, other: str) -> str:
    """Returns what a note that two stores both have should say once they are merged."""
    is_a_list = key.startswith((PLACE, ANCHOR, VERSION, REACH, LAST_LENGTHS))
    return " ".join(dict.fromkeys([*own.split(), *other.split()])) if is_a_list else own
