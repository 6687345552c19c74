"""Sends the texts of files to the sentences topic, each once.

The files' bookmarks are kept in a compacted topic, and written in one transaction with their text.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from kafka import KafkaAdminClient, TopicPartition

from consumers.kafka import clients
from consumers.kafka.keys import routing
from consumers.kafka.messages import ALREADY_READ, encode_texts
from consumers.kafka.topic_checks import require_cleanup_policy
from consumers.kafka.waiting import Producer
from consumers.settings import KafkaSettings
from storage.blocks import blocks_within
from streamer.ingest.texts import TextColumns, Texts

_MESSAGE_CHARACTERS, _TRANSACTION_CHARACTERS = 32_000, 4_000_000
_TEXT_OVERHEAD = 50
# Consumers wait this long for the transaction of a producer that was killed.
_TRANSACTION_TIMEOUT_MS = 30_000


class SentenceProducer:
    """Gathers texts and notes as a store's learner does, and commits them to Kafka."""

    def __init__(
        self, settings: KafkaSettings, admin: KafkaAdminClient, producer: Producer
    ) -> None:
        self.messages = 0
        self._producer = producer
        self._topic, self._notes_topic = map(settings.topic, (clients.SENTENCES, clients.BOOKMARKS))
        # A topic that was deleted and made again has none of the old one's text.
        [topic] = admin.describe_topics([self._topic])
        self._prefix = f"{topic['topic_id']}/"
        self._committed = dict(self._read_notes(settings, admin))
        self._texts: list[Texts] = []
        self._notes: dict[str, str] = {}
        self._size = 0

    @property
    def full(self) -> bool:
        return self._size >= _TRANSACTION_CHARACTERS

    def add(self, texts: Texts | TextColumns) -> None:
        for each in [texts] if isinstance(texts, Texts) else texts:
            self._texts.append(each)
            self._size += _size(each)

    def remember(self, key: str, value: str) -> None:
        if value != self.recall(key):
            self._notes[key] = value

    def recall(self, key: str) -> str | None:
        return self._notes.get(key, self._committed.get(key))

    def commit(self) -> None:
        if not (self._texts or self._notes):
            return
        producer = self._producer
        producer.begin_transaction()
        # The notes go first, so that the next run waits for this transaction to end.
        sent = [
            producer.send(
                self._notes_topic, value.encode(), (self._prefix + key).encode(), partition=0
            )
            for key, value in self._notes.items()
        ]
        messages = send_texts(producer, self._topic, self._texts)
        for each in sent + messages:
            each.get(producer.timeout)
        producer.commit_transaction()
        self.messages += len(messages)
        self._committed |= self._notes
        self._texts, self._notes, self._size = [], {}, 0

    def _read_notes(
        self, settings: KafkaSettings, admin: KafkaAdminClient
    ) -> Iterator[tuple[str, str]]:
        partition, prefix = TopicPartition(self._notes_topic, 0), self._prefix.encode()
        end = clients.high_watermark(admin, partition)
        with clients.open_consumer(settings, fetch_max_wait_ms=20) as consumer:
            consumer.assign([partition])
            while (consumer.position(partition, timeout_ms=1_000) or 0) < end:
                if not (records := consumer.poll(200, max_records=10_000).get(partition, ())):
                    clients.high_watermark(admin, partition)  # This fails if the broker has gone.
                for record in records:
                    if record.value and (record.key or b"").startswith(prefix):
                        yield record.key[len(prefix) :].decode(), record.value.decode()


@contextmanager
def open_sentence_producer(settings: KafkaSettings, name: str) -> Iterator[SentenceProducer]:
    """Connects, and ends any transaction that an earlier producer of that name left open."""
    with clients.kafka_errors(settings), ExitStack() as opened:
        admin = opened.enter_context(clients.open_admin(settings))
        clients.create_topics(admin, settings, [clients.SENTENCES, clients.BOOKMARKS])
        require_cleanup_policy(admin, settings, clients.BOOKMARKS)
        producer = opened.enter_context(
            clients.open_producer(
                settings,
                transactional_id=settings.topic(f"produce-{name}"),
                transaction_timeout_ms=_TRANSACTION_TIMEOUT_MS,
                compression_type="lz4",
            )
        )
        producer.init_transactions()
        yield SentenceProducer(settings, admin, producer)


def send_texts(
    producer: Producer, topic: str, batches: Iterable[Texts], key: bytes | None = None
) -> list[Any]:
    """Starts to send many texts to a message, since a client's cost is mostly per message.

    If there is an idempotency key and several messages, each gets a key that is made from it.
    """
    small = (
        replace(batch, texts=block)
        for batch in batches
        for block in blocks_within(batch.texts, _MESSAGE_CHARACTERS, len)
    )
    blocks = list(blocks_within(small, _MESSAGE_CHARACTERS, _size))
    sent = []
    for part, block in enumerate(blocks):
        own_key = b"%s/part/%d" % (key, part) if key and len(blocks) > 1 else key
        sent.append(producer.send(topic, encode_texts(block), **routing(own_key, ALREADY_READ)))
    return sent


def _size(batch: Texts) -> int:
    return sum(map(len, batch.texts)) + len(batch.source) + _TEXT_OVERHEAD
