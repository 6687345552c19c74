"""Keeps refused messages in the dead-letter topic, and sends them again once they are mended."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import blake2b
from types import SimpleNamespace
from typing import Any, Self

from kafka import TopicPartition

from consumers.kafka.clients import (
    DEAD_LETTERS,
    LARGEST_RECORD,
    SENTENCES,
    kafka_errors,
    open_consumer,
    open_producer,
)
from consumers.kafka.intake import Refusal
from consumers.kafka.keys import IDEMPOTENCY_KEY, idempotency_key
from consumers.kafka.messages import ALREADY_READ, MessageReader
from consumers.kafka.sentence_producer import send_texts
from consumers.settings import KafkaSettings
from streamer.ingest.reading.problems import Reason, RefusedError
from streamer.ingest.texts import Texts
from streamer.settings import FileFormat, ReadingSettings

_REPLAYED = ("replayed", b"true")
_TIMESTAMP = "origin-timestamp"
_LONGEST_KEY = 1024


@dataclass(frozen=True)
class DeadLetter:
    reason: str
    origin_topic: str
    origin_partition: int
    origin_offset: int
    origin_timestamp: int
    value: bytes | None
    truncated: bool
    is_already_read: bool
    idempotency_key: str | None  # Each character stands for a byte.

    @classmethod
    def of(cls, refusal: Refusal, largest_value: int) -> Self:
        record = refusal.record
        value = record.value and record.value[:largest_value]
        origin = record.topic, record.partition, record.offset, record.timestamp
        is_already_read = ALREADY_READ in (record.headers or ())
        # A key that belongs to other text would only be refused again.
        key = None if refusal.reason == Reason.KEY_CONFLICT else _key_of(record)
        return cls(refusal.reason, *origin, value, value != record.value, is_already_read, key)

    @classmethod
    def from_record(cls, record: Any) -> Self:
        headers = {name: (value or b"").decode(errors="replace") for name, value in record.headers}
        return cls(
            headers.get("reason", "unknown"),
            headers.get("origin-topic", ""),
            int(headers.get("origin-partition", -1)),
            int(headers.get("origin-offset", -1)),
            int(headers.get(_TIMESTAMP, record.timestamp)),
            record.value,
            truncated="truncated" in headers,
            is_already_read=ALREADY_READ in record.headers,
            idempotency_key=_key_of(record),
        )

    @property
    def origin(self) -> str:
        return f"{self.origin_topic}/{self.origin_partition}/{self.origin_offset}"

    @property
    def headers(self) -> list[tuple[str, bytes]]:
        headers = {
            "reason": self.reason,
            "origin-topic": self.origin_topic,
            "origin-partition": self.origin_partition,
            "origin-offset": self.origin_offset,
            _TIMESTAMP: self.origin_timestamp,
            **({"truncated": "true"} if self.truncated else {}),
        }
        own = [(name, str(value).encode()) for name, value in headers.items()]
        if self.key:
            own.append((IDEMPOTENCY_KEY, self.key))
        return [*own, ALREADY_READ] if self.is_already_read else own

    @property
    def key(self) -> bytes | None:
        return self.idempotency_key.encode("latin-1") if self.idempotency_key else None

    @property
    def original(self) -> SimpleNamespace:
        """The record as it stood in its own topic."""
        return SimpleNamespace(
            topic=self.origin_topic,
            partition=self.origin_partition,
            offset=self.origin_offset,
            timestamp=self.origin_timestamp,
            value=self.value,
            headers=[ALREADY_READ] if self.is_already_read else [],
        )


def _key_of(record: Any) -> str | None:
    """Returns a record's idempotency key, or the digest of one that may not fit in a letter."""
    if not (key := idempotency_key(record)):
        return None
    return key.decode("latin-1") if len(key) <= _LONGEST_KEY else blake2b(key).hexdigest()


class Mender:
    """Reads letters again. One run may mend several kinds, so an option serves only its own."""

    def __init__(self, settings: ReadingSettings) -> None:
        self._settings = settings
        self._readers: dict[ReadingSettings, MessageReader] = {}

    def __call__(self, letter: DeadLetter) -> list[Texts] | None:
        """Returns a letter's texts, or None if it still cannot be read."""
        settings = self._settings
        if letter.reason not in (Reason.NOT_UTF8, Reason.UNKNOWN_SCHEMA):
            settings = replace(settings, encoding=None)
        attempts = [replace(settings, format=None), replace(settings, format=None, field=())]
        if letter.reason in (Reason.BROKEN_JSON, Reason.UNKNOWN_FORMAT):
            attempts += [settings] * (settings.format is FileFormat.TEXT)
        for attempt in () if letter.truncated else attempts:
            if attempt not in self._readers:
                self._readers[attempt] = MessageReader(attempt, limit=LARGEST_RECORD)
            with suppress(RefusedError):
                return self._readers[attempt].read(letter.original)
        return None


def read_dead_letters(settings: KafkaSettings) -> Iterator[DeadLetter]:
    """Yields the refused messages that have not been replayed yet.

    Every replica writes its own letter for a message, and only the first of those is yielded.
    """
    marks = [each for each in _records(settings) if _REPLAYED in each.headers]
    replayed, seen = {each.key: each.offset for each in marks}, set(map(_message_of, marks))
    for record in _records(settings):
        is_open = _REPLAYED not in record.headers and record.offset > replayed.get(record.key, -1)
        if is_open and _message_of(record) not in seen:
            seen.add(_message_of(record))
            yield DeadLetter.from_record(record)


def _message_of(record: Any) -> tuple[bytes | None, bytes | None]:
    """A topic that is created again reuses its offsets, so the time is part of a message's name."""
    return record.key, dict(record.headers).get(_TIMESTAMP)


def replay_dead_letters(
    settings: KafkaSettings, mend: Callable[[DeadLetter], list[Texts] | None]
) -> tuple[int, int]:
    """Resends the letters that can be mended, and returns how many were sent and are left.

    A letter's text and the mark that it was replayed go in one transaction, so it counts once.
    """
    sentences, letters = settings.topic(SENTENCES), settings.topic(DEAD_LETTERS)
    replayed = left = 0
    with (
        kafka_errors(settings),
        open_producer(settings, transactional_id=settings.topic("replay")) as producer,
    ):
        producer.init_transactions()
        for letter in read_dead_letters(settings):
            if (texts := mend(letter)) is None:
                left += 1
                continue
            producer.begin_transaction()
            send_texts(producer, sentences, texts, letter.key)
            mark = [_REPLAYED, (_TIMESTAMP, b"%d" % letter.origin_timestamp)]
            producer.send(letters, key=letter.origin.encode(), headers=mark)
            producer.commit_transaction()
            replayed += 1
    return replayed, left


def _records(settings: KafkaSettings) -> Iterator[Any]:
    topic = settings.topic(DEAD_LETTERS)
    with kafka_errors(settings), open_consumer(settings) as consumer:
        numbers = consumer.partitions_for_topic(topic) or ()
        for partition in (TopicPartition(topic, number) for number in sorted(numbers)):
            consumer.assign([partition])
            end = consumer.end_offsets([partition])[partition]
            while consumer.position(partition) < end:
                yield from consumer.poll(200).get(partition, ())
