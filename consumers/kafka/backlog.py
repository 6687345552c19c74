"""Finds the first use of an idempotency key among the messages that no store has counted yet."""

import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from threading import Lock

from kafka import KafkaConsumer, TopicPartition
from kafka.errors import KafkaError, KafkaTimeoutError

from consumers.kafka import clients
from consumers.kafka.keys import idempotency_key
from consumers.settings import KafkaSettings
from streamer.ingest.coverage import Coverage
from streamer.ingest.receipts import Receipt

_MOST_SEARCHED = 10_000
_SECONDS = 10


@dataclass
class _Window:
    """Holds the digest at each offset where a key was used, in a range that has been read."""

    start: int
    end: int
    uses: dict[str, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))

    def first_use(self, note: str, since: int) -> str | None:
        uses = self.uses.get(note, {})
        return next((digest for offset, digest in uses.items() if offset >= since), None)


class Backlog:
    """Equal keys go to one partition, so its order decides between posts to different nodes."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._settings, self._topic = settings, settings.topic(clients.SENTENCES)
        self._windows: dict[int, _Window] = {}
        self._opened, self._lock = ExitStack(), Lock()
        self._consumer: KafkaConsumer | None = None

    def known_use(self, note: str, counted: Coverage) -> str | None:
        """Returns the digest of a key's first message among those that were read already."""
        with self._lock:
            uses = (
                window.first_use(note, self._uncounted_from(number, counted))
                for number, window in self._windows.items()
            )
            return next(filter(None, uses), None)

    def first_use(self, note: str, counted: Coverage, partition: int, offset: int) -> str | None:
        """Reads a partition up to an offset, and returns the digest of a key's first message."""
        since = min(offset, max(self._uncounted_from(partition, counted), offset - _MOST_SEARCHED))
        due = time.monotonic() + _SECONDS
        with self._lock, clients.kafka_errors(self._settings):
            window = self._windows.get(partition)
            if not (window and since - _MOST_SEARCHED <= window.start <= since <= window.end):
                window = self._windows[partition] = _Window(since, since)
            try:
                self._extend(window, TopicPartition(self._topic, partition), offset, due)
            except KafkaError:
                self._disconnect()
                raise
            return window.first_use(note, since)

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _uncounted_from(self, partition: int, counted: Coverage) -> int:
        return counted.end(f"{counted.topics.get(self._topic)}/{partition}")

    def _extend(self, window: _Window, partition: TopicPartition, last: int, due: float) -> None:
        while window.end <= last:
            if time.monotonic() > due:
                raise KafkaTimeoutError(f"cannot read {self._topic} in {_SECONDS} seconds")
            consumer = self._connect()
            consumer.assign([partition])
            consumer.seek(partition, window.end)
            for record in consumer.poll(2_000, _MOST_SEARCHED).get(partition, ()):
                window.end = record.offset + 1
                if key := idempotency_key(record):
                    receipt = Receipt.of(key, record.value or b"")
                    window.uses[receipt.note][record.offset] = receipt.digest

    def _connect(self) -> KafkaConsumer:
        # Another producer's open transaction must not hold up a post.
        self._consumer = self._consumer or self._opened.enter_context(
            clients.open_consumer(
                self._settings, isolation_level="read_uncommitted", fetch_max_wait_ms=1
            )
        )
        return self._consumer

    def _disconnect(self) -> None:
        self._consumer = None
        self._opened.close()
