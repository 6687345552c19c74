"""Keeps a producer for the sentences topic, and replaces it after any error."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock
from typing import Any

from kafka.errors import KafkaError, MessageSizeTooLargeError, RecordListTooLargeError

from consumers.kafka import clients
from consumers.kafka.waiting import Producer
from consumers.settings import KafkaSettings
from streamer.errors import TooLargeError, UnavailableError


class Sender:
    """Connects on first use, so that a service can start without brokers.

    After one refusal or timeout, kafka-python's producer would fail or hang on every later message.
    """

    def __init__(self, settings: KafkaSettings) -> None:
        self._settings, self._topic = settings, settings.topic(clients.SENTENCES)
        self._opened, self._lock = ExitStack(), Lock()
        self._producer: Producer | None = None
        self._closed = False

    def send(self, value: bytes, **options: Any) -> Any:
        """Sends one message, waits until the brokers have it, and returns where it was put."""
        with self.connected() as producer:
            return producer.send(self._topic, value, **options).get(producer.timeout)

    @contextmanager
    def connected(self) -> Iterator[Producer]:
        """Yields the producer, which many threads may share."""
        with clients.kafka_errors(self._settings):
            producer = self._connect()
            try:
                yield producer
            except (MessageSizeTooLargeError, RecordListTooLargeError):
                self._discard(producer)
                raise TooLargeError(
                    f"The topic {self._topic} takes no message this large. Send less text at "
                    "once, or raise the topic's max.message.bytes."
                ) from None
            except KafkaError:
                self._discard(producer)
                raise

    def close(self) -> None:
        """Fails the messages that still wait, and refuses later ones."""
        self._closed = True
        self._discard(self._producer)

    def _connect(self) -> Producer:
        with self._lock:
            if self._producer is None and not self._closed:
                with clients.open_admin(self._settings) as admin:
                    clients.create_topics(admin, self._settings, [clients.SENTENCES])
                producer = clients.open_producer(self._settings, compression_type="lz4")
                self._producer = self._opened.enter_context(producer)
            if self._producer is None:
                raise UnavailableError("The service is stopping.")
            return self._producer

    def _discard(self, producer: Producer | None) -> None:
        with self._lock:
            if producer is self._producer:
                self._producer = None
                self._opened.close()
