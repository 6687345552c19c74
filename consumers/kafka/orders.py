"""Publishes orders to forget in the ledger, from which every store of the prefix takes them."""

import logging
from typing import Any

from consumers.kafka import clients
from consumers.kafka.ledger import ORDER_PREFIX
from consumers.kafka.membership import Membership
from consumers.kafka.topics import Topics
from consumers.settings import ServiceSettings
from streamer.corpus.selection import Selection
from streamer.ingest.orders import Obeyed, Order, obey

log = logging.getLogger(__name__)


def issue(settings: ServiceSettings, selection: Selection) -> Order:
    """Publishes an order that covers every message sent so far, whether it is counted or not."""
    kafka = settings.kafka
    with (
        clients.kafka_errors(kafka),
        clients.open_admin(kafka) as admin,
        clients.open_consumer(kafka, isolation_level="read_uncommitted") as consumer,
        clients.open_producer(kafka) as producer,
    ):
        names = dict.fromkeys([kafka.topic(clients.SENTENCES), *settings.consumer.topic])
        ends = Topics(admin, list(names), accept_gaps=False).ends(consumer)
        order = Order(selection=selection, ends=ends)
        _send(producer, kafka.topic(clients.LEDGER), order, "").get(producer.timeout)
    return order


class OrderKeeper:
    """Keeps a store and the ledger in step: each gets the orders that only the other has."""

    def __init__(self, member: Membership, producer: Any, topic: str) -> None:
        self._member, self._producer, self._topic = member, producer, topic
        self._obeyed = Obeyed.all_in(member.learner.writer)

    @property
    def due(self) -> list[Order]:
        orders = self._member.ledger.orders
        return [orders[each] for each in orders.keys() - self._obeyed.keys()]

    def settle(self) -> None:
        """Call this only between batches, once the ledger is read."""
        member = self._member
        if due := self.due:
            for done in obey(member.learner, due):
                self._obeyed[done.order.id] = done
                log.info("Forgot %d texts, by the order %s", done.amount.texts, done.order.id)
        # A cluster's caches are dated by its stores' total, so a rebuilt store must not lower it.
        if entry := member.ledger.entries.get(member.store):
            for _ in range(entry.forgets - member.learner.writer.manifest.forgets):
                member.learner.forget(None)
            member.learner.commit()
        own = [each.order for each in self._obeyed.values()]
        if news := [order for order in own if member.ledger.add_order(order)]:
            self._producer.begin_transaction()
            for order in news:
                _send(self._producer, self._topic, order, member.store)
            self._producer.commit_transaction()


def _send(producer: Any, topic: str, order: Order, store: str) -> Any:
    key, value = f"{ORDER_PREFIX}{order.id}/{store}", order.model_dump_json()
    return producer.send(topic, value.encode(), key=key.encode(), partition=0)
