"""Counts a text once, however often it is sent with the same idempotency key."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice, takewhile
from typing import Self

from storage.writer import Writer
from streamer.errors import ConflictError
from streamer.ingest.learner import Learner
from streamer.ingest.texts import Texts

_RECEIPT = "receipt:"
_DATE = "receipt-date:"  # These empty notes list the receipts from the oldest to the newest.
_MOST_DROPPED_AT_ONCE = 50_000


@dataclass(frozen=True)
class Receipt:
    """A receipt is a note in the store, named after a key, that holds the digest of its text."""

    note: str
    digest: str

    @classmethod
    def of(cls, key: bytes, content: str | bytes) -> Self:
        raw = content.encode() if isinstance(content, str) else content
        return cls(_RECEIPT + _digest(key), _digest(raw))

    @classmethod
    def among(cls, notes: Iterable[tuple[str, str | None]]) -> Iterator[Self]:
        return (cls(note, digest) for note, digest in notes if digest and note.startswith(_RECEIPT))

    def repeats(self, known_digest: str | None) -> bool:
        """Whether the key was used before for this text. Its use for another text is an error."""
        self.require_same_text(known_digest)
        return known_digest is not None

    def require_same_text(self, known_digest: str | None) -> None:
        if known_digest not in (None, self.digest):
            raise ConflictError("This idempotency key was already used for other text.")

    def notes(self, issued: float) -> dict[str, str]:
        return {self.note: self.digest, f"{_date(issued)}{self.note}": ""}


def is_first_use(learner: Learner, key: bytes | None, content: str | bytes) -> bool:
    """Whether the content is to be counted. If so, its key's receipt joins the learner's batch."""
    if not key:
        return True
    receipt = Receipt.of(key, content)
    if receipt.repeats(learner.recall(receipt.note)):
        return False
    for note, value in receipt.notes(time.time()).items():
        learner.remember(note, value)
    return True


def add_once(learner: Learner, batches: Sequence[Texts], key: bytes | None) -> None:
    if not key or is_first_use(learner, key, content_of(batches)):
        for texts in batches:
            learner.add(texts)


def content_of(batches: Sequence[Texts]) -> str:
    """Returns what a key stands for: the texts of a post or a message, whenever it is sent."""
    return "\n".join(text for each in batches for text in each.texts)


def drop_old_receipts(writer: Writer, days: float) -> None:
    horizon = _date(time.time() - days * 86_400)
    old = takewhile(horizon.__gt__, (note for note, _ in writer.all_notes(_DATE)))
    if dates := list(islice(old, _MOST_DROPPED_AT_ONCE)):
        change = writer.change()
        change.drop_notes([*dates, *(date[len(horizon) :] for date in dates)])
        writer.commit(change)


def _date(seconds: float) -> str:
    return f"{_DATE}{max(0, int(seconds)):012d}:"


def _digest(raw: bytes) -> str:
    return blake2b(raw, digest_size=16).hexdigest()
