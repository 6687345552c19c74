"""Counts a text once, however often it is sent with the same idempotency key."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

from streamer.errors import ConflictError
from streamer.ingest.learner import Learner


@dataclass(frozen=True)
class Receipt:
    """A receipt is a note in the store, named after a key, that holds the digest of its text."""

    note: str
    digest: str

    @classmethod
    def of(cls, key: bytes, text: str) -> Self:
        return cls(f"receipt:{_digest(key)}", _digest(text.encode()))

    def is_in(self, notes: Callable[[str], str | None]) -> bool:
        """Whether the notes hold this receipt. The same key with another text is an error."""
        if (known := notes(self.note)) not in (None, self.digest):
            raise ConflictError("This idempotency key was already used for other text.")
        return known is not None


def add_once(learner: Learner, text: str, key: bytes | None) -> None:
    """Adds a text to the batch, unless the store already has a receipt for its key."""
    receipt = Receipt.of(key, text) if key else None
    if receipt and receipt.is_in(learner.recall):
        return
    learner.add(text)
    if receipt:
        learner.remember(receipt.note, receipt.digest)


def _digest(raw: bytes) -> str:
    return blake2b(raw, digest_size=16).hexdigest()
