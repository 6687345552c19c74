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
from streamer.ingest.orders import Order
from streamer.records import Record
from streamer.signatures.recipe import Recipe

ORDER_PREFIX = "forget/"
"""Records with such keys are orders to forget. Every other record is a store's entry."""


class LedgerEntry(Record):
    store: str
    cluster: str | None
    recipe: Recipe
    coverage: Coverage
    url: str | None  # Other nodes call the store here, and sign their calls with the key.
    key: str | None
    forgets: int = 0


class StoppingError(Exception):
    """The service is shutting down."""


class Ledger:
    def __init__(self, consumer: KafkaConsumer, topic: str) -> None:
        self.entries: dict[str, LedgerEntry] = {}
        self.orders: dict[str, Order] = {}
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
        for key, value in {record.key or b"": record.value or b"" for record in records}.items():
            try:
                if key.startswith(ORDER_PREFIX.encode()):
                    self.add_order(Order.model_validate_json(value))
                else:
                    entry = LedgerEntry.model_validate_json(value)
                    self.entries[entry.store] = entry
            except ValidationError:
                raise StoreError(
                    f"The topic {self._partition.topic} holds a record that is no ledger entry."
                ) from None

    def add_order(self, order: Order) -> bool:
        """Takes in an order, or a farther reach for a known one. Returns whether that is news."""
        known = self.orders.get(order.id)
        self.orders[order.id] = known.reaching(order.ends) if known else order
        return self.orders[order.id] != known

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
