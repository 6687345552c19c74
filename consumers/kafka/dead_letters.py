"""Keeps refused messages in the dead-letter topic, and sends them again once they are mended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from kafka import TopicPartition

from consumers.kafka.clients import (
    DEAD_LETTERS,
    SENTENCES,
    kafka_errors,
    open_consumer,
    open_producer,
)
from consumers.kafka.intake import Refusal
from consumers.kafka.messages import (
    Reason,
    RefusedError,
    decode_message,
    encode_message,
    text_field,
)
from consumers.kafka.sentence_producer import pack
from consumers.settings import KafkaSettings
from streamer.text.limits import MAX_MESSAGE_BYTES
from streamer.text.sentences import split_sentences

_REPLAYED = ("replayed", b"true")


@dataclass(frozen=True)
class DeadLetter:
    reason: str
    origin_topic: str
    origin_partition: int
    origin_offset: int
    value: bytes | None
    truncated: bool

    @classmethod
    def of(cls, refusal: Refusal, largest_value: int) -> Self:
        record = refusal.record
        value = record.value and record.value[:largest_value]
        origin = record.topic, record.partition, record.offset
        return cls(refusal.reason, *origin, value, truncated=value != record.value)

    @classmethod
    def from_record(cls, record: Any) -> Self:
        headers = {name: (value or b"").decode(errors="replace") for name, value in record.headers}
        return cls(
            headers.get("reason", "unknown"),
            headers.get("origin-topic", ""),
            int(headers.get("origin-partition", -1)),
            int(headers.get("origin-offset", -1)),
            record.value,
            truncated="truncated" in headers,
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
            **({"truncated": "true"} if self.truncated else {}),
        }
        return [(name, str(value).encode()) for name, value in headers.items()]

    def mended(self, *, encoding: str | None, field: str | None, as_text: bool) -> str | None:
        """Returns the message's text if an option fixes the reason for its refusal, or None.

        A message that was too large, or whose idempotency key was already used, needs no option.
        """
        if self.value is None or self.truncated:
            return None
        try:
            match self.reason:
                case Reason.NOT_UTF8 if encoding:
                    return decode_message(self.value.decode(encoding).encode())
                case Reason.NO_TEXT if field:
                    return text_field(self.value.decode("utf-8-sig"), field)
                case Reason.BROKEN_JSON if as_text:
                    return self.value.decode("utf-8-sig")
                case Reason.TOO_LARGE | Reason.KEY_CONFLICT:
                    return decode_message(self.value, limit=len(self.value))
        except (UnicodeError, RefusedError):
            pass
        return None


def read_dead_letters(settings: KafkaSettings) -> Iterator[DeadLetter]:
    """Yields the refused messages that have not been replayed yet."""
    replayed = {each.key: each.offset for each in _records(settings) if _REPLAYED in each.headers}
    for record in _records(settings):
        if _REPLAYED not in record.headers and record.offset > replayed.get(record.key, -1):
            yield DeadLetter.from_record(record)


def replay_dead_letters(
    settings: KafkaSettings, mend: Callable[[DeadLetter], str | None]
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
            text = mend(letter)
            values = list(map(encode_message, pack(split_sentences(text or ""))))
            if text is None or any(len(value) > MAX_MESSAGE_BYTES for value in values):
                left += 1
                continue
            producer.begin_transaction()
            for value in values:
                producer.send(sentences, value)
            producer.send(letters, key=letter.origin.encode(), headers=[_REPLAYED])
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
