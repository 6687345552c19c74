"""Decodes a batch's messages for the learner, and sets the refused ones aside as dead letters."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from kafka import TopicPartition

from consumers.events import Committed
from consumers.kafka.keys import idempotency_key
from consumers.kafka.messages import MessageReader
from storage.blocks import blocks
from storage.manifest import Batch
from streamer.errors import ConflictError
from streamer.ingest.learner import Learner
from streamer.ingest.reading.problems import Reason, RefusedError
from streamer.ingest.receipts import content_of, is_first_use
from streamer.ingest.sieve import Sieve

_MOST_REFUSALS, _MOST_REFUSED_BYTES = 10_000, 32 << 20
_READ_AT_ONCE = 256


@dataclass(frozen=True)
class Refusal:
    record: Any
    reason: Reason


@dataclass
class Intake:
    learner: Learner
    sieve: Sieve
    partition_key: Callable[[TopicPartition], str]
    messages: MessageReader
    started: float = field(default_factory=time.monotonic)
    refusals: list[Refusal] = field(default_factory=list)
    _refused_bytes: int = 0
    _oldest_ms: int | None = None

    def __post_init__(self) -> None:
        self.messages.log_problems()  # An idle consumer begins batches too, so none waits long.

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    @property
    def full(self) -> bool:
        refused = len(self.refusals) >= _MOST_REFUSALS or self._refused_bytes >= _MOST_REFUSED_BYTES
        return refused or self.learner.full

    def add(self, records: list[Any]) -> None:
        """Adds consecutive records of one partition to the batch, noting any that are refused."""
        if not records:
            return
        if (first := records[0]).timestamp > 0:
            self._oldest_ms = min(first.timestamp, self._oldest_ms or first.timestamp)
        partition = self.partition_key(TopicPartition(first.topic, first.partition))
        for block in blocks(records, _READ_AT_ONCE):
            is_sifted = self.sieve.orders_from(block[0].offset, partition)
            if not is_sifted and (columns := self.messages.read_at_once(block)):
                self.learner.add(columns)
            else:
                self._add_one_by_one(block, partition)

    def _add_one_by_one(self, records: list[Any], partition: str) -> None:
        read, messages = [], []
        for record in records:
            try:
                messages.append(self.messages.read(record))
                read.append(record)
            except RefusedError as error:
                self._refuse(record, error)
        sifted = self.sieve.sift(messages, [record.offset for record in read], partition)
        for record, message, kept in zip(read, messages, sifted, strict=True):
            try:
                key = idempotency_key(record)
                if not key or is_first_use(self.learner, key, content_of(message)):
                    for texts in kept:
                        self.learner.add(texts)
            except ConflictError as error:
                self._refuse(record, RefusedError(str(error), Reason.KEY_CONFLICT))

    def committed(self, batch: Batch, seconds: float) -> Committed:
        """Builds the event that reports this batch's commit to the main process."""
        freshness = max(0, time.time() - self._oldest_ms / 1000) if self._oldest_ms else None
        reasons = Counter(str(refusal.reason) for refusal in self.refusals)
        return Committed.of(batch, seconds, freshness, reasons)

    def _refuse(self, record: Any, error: RefusedError) -> None:
        self.messages.note_refusal(record, error)
        self.refusals.append(Refusal(record, error.reason))
        self._refused_bytes += len(record.value or b"")


def records_at_once(learner: Learner) -> int:
    """Returns how many records to poll: few if they are parsed, so that a batch ends on time."""
    return 16 if learner.recipe.parser else 2_000
