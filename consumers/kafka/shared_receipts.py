"""Shares a cluster's receipts through a topic, so that a key counts once whichever node reads it.

A batch's receipts are one message, sent in the batch's transaction. Of two batches that hold the
same key, the one whose message comes first in the topic wins, and the other is read again.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from pydantic import ValidationError

from consumers.kafka import clients
from consumers.kafka.keys import idempotency_key
from consumers.kafka.ledger import StoppingError
from consumers.kafka.membership import Membership
from consumers.kafka.topic_checks import require_cleanup_policy
from consumers.kafka.waiting import Producer
from consumers.settings import ServiceSettings
from storage.blocks import blocks
from storage.errors import StoreError
from streamer.ingest.receipts import Receipt
from streamer.records import Record

_POSITION_NOTE = "shared-receipts-read"
_JOINED_NOTE = "shared-receipts-joined"
_MOST_IN_A_BATCH = 5_000  # With those of one more poll, they fit in a message of 1 MB.


class _Issue(Record):
    cluster: str
    store: str
    time: float
    digests: dict[str, str]  # The keys name the receipts' notes.


class SharedReceipts:
    """Does nothing outside a cluster, and creates its topic only once a message has a key."""

    def __init__(
        self,
        stack: ExitStack,
        admin: KafkaAdminClient,
        member: Membership,
        settings: ServiceSettings,
        stopping: Callable[[], bool],
    ) -> None:
        self._stack, self._admin, self._member = stack, admin, member
        self._settings, self._stopping = settings, stopping
        self._writer = member.learner.writer
        self._partition = TopicPartition(settings.kafka.topic(clients.RECEIPTS), 0)
        self._keyed = 0

    @property
    def full(self) -> bool:
        """Whether the batch has as many keys as it can share."""
        return self._keyed >= _MOST_IN_A_BATCH

    def join(self, producer: Producer) -> None:
        """Shares, once, the receipts that a store gathered before it was in a cluster."""
        if not self._member.cluster or self._writer.note(_JOINED_NOTE):
            return
        for receipts in blocks(Receipt.among(self._writer.all_notes()), _MOST_IN_A_BATCH):
            self._catch_up()
            producer.begin_transaction()
            self._send(producer, receipts)
            producer.commit_transaction()
        self._member.learner.remember(_JOINED_NOTE, "1")

    def begin_batch(self) -> None:
        self._keyed = 0

    def expect(self, records: Iterable[Any]) -> None:
        """Copies other stores' receipts into this one, before the batch's first keyed record."""
        if self._member.cluster and (keyed := sum(map(bool, map(idempotency_key, records)))):
            if not self._keyed:
                self._catch_up()
            self._keyed += keyed

    def share(self, producer: Producer, receipts: Sequence[Receipt]) -> bool:
        """Sends a batch's receipts, and returns False if another store has sent one first."""
        if not (self._member.cluster and receipts):
            return True
        self._read_to(self._send(producer, receipts))
        return not any(self._writer.note(receipt.note) for receipt in receipts)

    @cached_property
    def _consumer(self) -> KafkaConsumer:
        kafka, retention = self._settings.kafka, int(self._settings.consumer.key_days * 86_400_000)
        clients.create_topics(self._admin, kafka, [clients.RECEIPTS], {"retention.ms": retention})
        require_cleanup_policy(self._admin, kafka, clients.RECEIPTS)
        consumer = self._stack.enter_context(clients.open_consumer(kafka, fetch_max_wait_ms=20))
        consumer.assign([self._partition])
        position = int(self._writer.note(_POSITION_NOTE) or 0)
        if 0 < position <= clients.high_watermark(self._admin, self._partition):
            consumer.seek(self._partition, position)
        return consumer

    def _send(self, producer: Producer, receipts: Iterable[Receipt]) -> int:
        issue = _Issue(
            cluster=self._member.cluster or "",
            store=self._member.store,
            time=time.time(),
            digests={receipt.note: receipt.digest for receipt in receipts},
        )
        sent = producer.send(self._partition.topic, issue.model_dump_json().encode(), partition=0)
        return int(sent.get(producer.timeout).offset)

    def _catch_up(self) -> None:
        self._consumer.assignment()  # Its first use creates the topic.
        self._read_to(clients.high_watermark(self._admin, self._partition))

    def _read_to(self, end: int) -> None:
        """Reads up to an offset, waiting for the transactions that are open before it."""
        while (self._consumer.position(self._partition, timeout_ms=1_000) or 0) < end:
            if self._stopping():
                raise StoppingError
            if records := self._consumer.poll(50, max_records=20).get(self._partition):
                self._adopt(records)

    def _adopt(self, records: Sequence[Any]) -> None:
        own = {self._member.store, *self._member.counted.absorbed}
        change = self._writer.change()
        for issue in map(self._decode, records):
            if issue.cluster == self._member.cluster and issue.store not in own:
                for receipt in Receipt.among(issue.digests.items()):
                    change.put_notes(receipt.notes(issue.time))
        if change.entries:
            change.put_notes({_POSITION_NOTE: str(records[-1].offset + 1)})
            self._writer.commit(change)

    def _decode(self, record: Any) -> _Issue:
        try:
            return _Issue.model_validate_json(record.value or b"")
        except ValidationError:
            raise StoreError(
                f"The topic {record.topic} holds a record that is no list of receipts."
            ) from None
