"""Defines the manifest, the record that lists what a store holds. Each commit rewrites it."""

from uuid import uuid4

from pydantic import BaseModel, Field, JsonValue

FORMAT = 2


class SegmentEntry(BaseModel, frozen=True):
    name: str
    size: int
    checksum: int
    tokens: int
    sentences: int
    oldest: float  # This and `newest` are the Unix times at which its text was counted.
    newest: float
    first_time: int  # This and `last_time` bound its texts' event times.
    last_time: int
    is_local: bool = False  # It holds only text that was added here, and none from a topic.

    def is_local_since(self, time: float) -> bool:
        """Whether all of its text is known to have been added here after a Unix time."""
        return self.is_local and self.oldest > time


class CorpusEntry(BaseModel):
    """Lists the segments of text that one model counts. The totals include expired text."""

    segments: list[SegmentEntry] = []  # They are in order of `newest`.
    tokens: int = 0
    sentences: int = 0
    accumulators: int = 0

    @property
    def retained_tokens(self) -> int:
        return sum(entry.tokens for entry in self.segments)

    @property
    def retained_sentences(self) -> int:
        return sum(entry.sentences for entry in self.segments)


class Batch(BaseModel, frozen=True):
    """Holds text that is on disk but not yet counted, and the notes that record its origin."""

    segments: dict[str, SegmentEntry]  # The keys name the corpora.
    notes: dict[str, str | None]  # None deletes a note.


class Manifest(BaseModel):
    format: int = FORMAT
    id: str = Field(default_factory=lambda: uuid4().hex[:16])
    commit: int = 0
    recipe: dict[str, JsonValue]  # These settings made the store. This package only keeps them.
    corpora: dict[str, CorpusEntry]
    pending: Batch | None = None
    forgets: int = 0  # The store has been told this many times to forget some text.
    removals: int = 0  # Text has been removed from this many segments, or replaced there.
    purge_due: bool = False  # Files that are no longer in use may still hold forgotten text.

    @property
    def has_expired_text(self) -> bool:
        """Whether retention has dropped any text."""
        return any(each.retained_tokens < each.tokens for each in self.corpora.values())

    def segment_entries(self) -> list[SegmentEntry]:
        return [entry for corpus in self.corpora.values() for entry in corpus.segments]
