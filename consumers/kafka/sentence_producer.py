"""Sends texts to the sentences topic."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from hashlib import blake2b
from threading import Lock
from typing import Any

from kafka import KafkaProducer

from consumers.kafka import clients
from consumers.kafka.messages import IDEMPOTENCY_KEY, encode_message
from consumers.settings import KafkaSettings
from storage.blocks import blocks_within
from streamer.errors import LimitError
from streamer.text.limits import MAX_MESSAGE_BYTES

_PACKED_CHARACTERS = 16_000
_MOST_UNACKNOWLEDGED = 128


class SentenceProducer:
    """Sends texts to Kafka. It connects on first use, so a service can start without brokers."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self._opened, self._lock = ExitStack(), Lock()
        self._producer: KafkaProducer | None = None

    def send(self, text: str, key: bytes | None = None) -> None:
        """Sends a text and waits until the brokers have it. Equal keys go to the same partition."""
        with clients.kafka_errors(self._settings):
            self._start(text, key).get()

    def send_all(self, texts: Iterable[str]) -> int:
        """Sends each text as a message, waits for the brokers, and returns how many were sent."""
        unacknowledged: deque[Any] = deque()
        count = 0
        with clients.kafka_errors(self._settings):
            self._connect()
            try:
                for text in texts:
                    unacknowledged.append(self._start(text, None))
                    count += 1
                    if len(unacknowledged) > _MOST_UNACKNOWLEDGED:
                        unacknowledged.popleft().get()
            finally:
                for sent in unacknowledged:
                    sent.get()
        return count

    def close(self) -> None:
        self._opened.close()

    def _start(self, text: str, key: bytes | None) -> Any:
        if len(value := encode_message(text)) > MAX_MESSAGE_BYTES:
            raise LimitError("A message may hold 1 MiB at most.")
        return self._connect().send(
            self._settings.topic(clients.SENTENCES),
            value,
            key=blake2b(key, digest_size=16).digest() if key else None,
            headers=[(IDEMPOTENCY_KEY, key)] if key else None,
        )

    def _connect(self) -> KafkaProducer:
        with self._lock:
            if self._producer is None:
                with clients.open_admin(self._settings) as admin:
                    clients.create_topics(admin, self._settings, [clients.SENTENCES])
                producer = clients.open_producer(self._settings, compression_type="lz4")
                self._producer = self._opened.enter_context(producer)
            return self._producer


def pack(lines: Iterable[str]) -> Iterator[str]:
    """Joins many lines into each message, since a Kafka client's cost is mostly per message."""
    return map("\n".join, blocks_within(lines, _PACKED_CHARACTERS, lambda line: len(line) + 1))
