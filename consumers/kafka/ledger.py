"""Reads the ledger, a compacted topic that says which store has counted which offsets.

The ledger decides where a partition is read from, and which stores make up a whole answer. Kafka
lets a consumer group's own offsets expire, so those serve only to show lag and to stop a node from
committing after it has lost its partitions.
"""

from collections.abc import Callable
from functools import reduce
from itertools import combinations
from operator import or_

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from pydantic import ValidationError

from consumers.kafka.clients import high_watermark
from storage.errors import StoreError
from streamer.ingest.coverage import Coverage
from streamer.records import Record
from streamer.signatures.recipe import Recipe


class LedgerEntry(Record):
    store: str
    cluster: str | None
    recipe: Recipe
    coverage: Coverage
    url: str | None  # Other nodes call the store here, and sign their calls with the key.
    key: str | None


class StoppingError(Exception):
    """The service is shutting down."""


class Ledger:
    def __init__(self, consumer: KafkaConsumer, topic: str) -> None:
        self.entries: dict[str, LedgerEntry] = {}
        self._consumer, self._partition = consumer, TopicPartition(topic, 0)
        consumer.assign([self._partition])

    def catch_up(self, admin: KafkaAdminClient, stopping: Callable[[], bool]) -> None:
        """Reads the ledger to its end, waiting for every transaction that is still open."""
        end = high_watermark(admin, self._partition)
        while (self._consumer.position(self._partition, timeout_ms=1_000) or 0) < end:
            if stopping():
                raise StoppingError
            self.poll(timeout_ms=50)

    def poll(self, timeout_ms: int) -> None:
        records = self._consumer.poll(timeout_ms, max_records=10_000).get(self._partition, ())
        for value in {record.key: record.value for record in records}.values():
            try:
                entry = LedgerEntry.model_validate_json(value or b"")
            except ValidationError:
                raise StoreError(
                    f"The topic {self._partition.topic} holds a record that is no ledger entry."
                ) from None
            self.entries[entry.store] = entry

    def merged_into(self, store: str) -> str | None:
        """Returns the id of the store that has absorbed the given one, if there is any."""
        ids = (entry.store for entry in self.entries.values() if store in entry.coverage.absorbed)
        return next(ids, None)

    def members(self, cluster: str | None) -> list[LedgerEntry]:
        """Lists a cluster's stores, except those that were merged into another."""
        entries = (entry for entry in self.entries.values() if cluster and entry.cluster == cluster)
        return [entry for entry in entries if not self.merged_into(entry.store)]

    def coverage(self, stores: list[str]) -> Coverage:
        entries = (self.entries[store] for store in stores if store in self.entries)
        return reduce(or_, (entry.coverage for entry in entries), Coverage())


def require_disjoint(members: list[LedgerEntry]) -> None:
    for first, second in combinations(members, 2):
        if first.coverage.overlaps(second.coverage):
            raise StoreError(
                f"The stores {first.store} and {second.store} have counted some of the same "
                "messages, so they cannot be in one cluster. Give a new node an empty store."
            )
