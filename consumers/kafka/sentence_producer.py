"""Sends texts to the sentences topic."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from consumers.kafka import clients
from consumers.kafka.keys import routing
from consumers.kafka.messages import encode_message
from consumers.kafka.sender import Sender
from consumers.settings import KafkaSettings
from storage.blocks import blocks_within
from streamer.errors import LimitError
from streamer.text.limits import MAX_MESSAGE_BYTES

_PACKED_CHARACTERS = 16_000
_MOST_UNACKNOWLEDGED = 128


class SentenceProducer:
    def __init__(self, settings: KafkaSettings) -> None:
        self._settings, self._sender = settings, Sender(settings)

    def send_all(self, texts: Iterable[str]) -> int:
        """Sends each text as a message, waits for the brokers, and returns how many were sent."""
        unacknowledged: deque[Any] = deque()
        count = 0
        with self._sender.connected() as producer:
            try:
                for text in texts:
                    unacknowledged.append(self._start(producer, text, None))
                    count += 1
                    if len(unacknowledged) > _MOST_UNACKNOWLEDGED:
                        unacknowledged.popleft().get(producer.timeout)
            finally:
                for sent in unacknowledged:
                    sent.get(producer.timeout)
        return count

    def close(self) -> None:
        self._sender.close()

    def _start(self, producer: Any, text: str, key: bytes | None) -> Any:
        if len(value := encode_message(text)) > MAX_MESSAGE_BYTES:
            raise LimitError("A message may hold 1 MiB at most.")
        return producer.send(self._settings.topic(clients.SENTENCES), value, **routing(key))


def pack(lines: Iterable[str]) -> Iterator[str]:
    """Joins many lines into each message, since a Kafka client's cost is mostly per message."""
    return map("\n".join, blocks_within(lines, _PACKED_CHARACTERS, lambda line: len(line) + 1))
