"""Tracks the topics that sentences are read from, and detects messages that Kafka has lost."""

import logging
from collections.abc import Callable, Iterable, Sequence

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.errors import UnknownTopicOrPartitionError, for_code

from consumers.kafka.clients import high_watermark
from streamer.errors import InputError, StreamerError
from streamer.ingest.coverage import Coverage, Span

log = logging.getLogger(__name__)


class GapError(StreamerError):
    """Kafka no longer has messages that this store was to count."""


_GO_ON = "To go on without them, start once with --accept-gaps."


def _offsets(
    ask: Callable[[list[TopicPartition]], dict[TopicPartition, int]],
    partitions: list[TopicPartition],
) -> dict[TopicPartition, int]:
    try:
        return ask(partitions)
    except KeyError as error:  # kafka-python may raise this for a partition that is new.
        raise UnknownTopicOrPartitionError(f"the brokers gave no offset for {error}") from None


class Topics:
    def __init__(self, admin: KafkaAdminClient, names: Sequence[str], *, accept_gaps: bool) -> None:
        self._admin, self._accept_gaps = admin, accept_gaps
        self.names = list(names)
        self.ids, self._partitions = self._describe()

    def key(self, partition: TopicPartition) -> str:
        return f"{self.ids[partition.topic]}/{partition.partition}"

    def partition(self, key: str) -> TopicPartition | None:
        found = next((each for each in self._partitions if self.key(each) == key), None)
        if not found:
            self._gap(
                f"This store must replay messages of a topic (id/partition {key}) that is gone, "
                "or that --topic no longer names."
            )
        return found

    def coverage(self, spans: Iterable[tuple[TopicPartition, Span]]) -> Coverage:
        return Coverage(topics=self.ids, spans={self.key(each): [span] for each, span in spans})

    def starts(self, consumer: KafkaConsumer, known: Coverage) -> Coverage:
        """Marks where to start each topic that no store has read: at its oldest message today."""
        new = [
            each for each in self._partitions if self.ids[each.topic] not in known.topics.values()
        ]
        beginnings = _offsets(consumer.beginning_offsets, new) if new else {}
        if expired := sum(beginnings.values()):
            log.warning("This store lacks %d messages that were deleted before it began", expired)
        return self.coverage((each, (offset, offset)) for each, offset in beginnings.items())

    def ends(self, consumer: KafkaConsumer) -> dict[str, int]:
        """Returns the offset up to which each partition can be read now."""
        ends = _offsets(consumer.end_offsets, self._partitions)
        return {self.key(each): end for each, end in ends.items()}

    def require_same(self, known: Coverage) -> None:
        """Raises an error if a counted topic has been recreated, unless gaps are accepted."""
        for name, topic_id in self.ids.items():
            if known.topics.get(name, topic_id) != topic_id:
                self._gap(
                    f"The topic {name} was deleted and created again, with any messages that this "
                    "store had not counted yet."
                )

    def require_unchanged(self) -> None:
        """Ends the connection if a topic has been recreated, which makes its offsets meaningless.

        The next connection reports that to the user.
        """
        ids, self._partitions = self._describe()
        if ids != self.ids:
            raise UnknownTopicOrPartitionError("a topic was deleted and created again")

    def readable_from(self, consumer: KafkaConsumer, partition: TopicPartition, offset: int) -> int:
        """Returns the offset to read from, skipping deleted messages only if gaps are accepted."""
        name = f"{partition.topic} partition {partition.partition}"
        if offset > (end := high_watermark(self._admin, partition)):
            raise GapError(
                f"{name} ends at offset {end}, but was counted up to {offset}: Kafka has lost "
                "messages. Create the topic again, then start once with --accept-gaps."
            )
        beginning = _offsets(consumer.beginning_offsets, [partition])[partition]
        if offset < beginning:
            self._gap(
                f"There is a gap in {name}: offsets {offset} to {beginning - 1} were deleted "
                "before this store counted them."
            )
        return max(offset, beginning)

    def _gap(self, what_is_lost: str) -> None:
        if not self._accept_gaps:
            raise GapError(f"{what_is_lost} {_GO_ON}")
        log.warning("%s Going on without them, as --accept-gaps allows.", what_is_lost)

    def _describe(self) -> tuple[dict[str, str], list[TopicPartition]]:
        topics = self._admin.describe_topics(self.names)
        for topic in topics:
            if topic["error_code"]:
                raise for_code(topic["error_code"])(f"cannot read the topic {topic['name']}")
            if not str(topic.get("topic_id") or "").strip("0-"):
                raise InputError(
                    f"The brokers give the topic {topic['name']} no id, without which its offsets "
                    "cannot be told from another topic's. Streamer needs Kafka 2.8 or later."
                )
        partitions = [
            TopicPartition(topic["name"], partition["partition_index"])
            for topic in topics
            for partition in topic["partitions"]
        ]
        return {topic["name"]: str(topic["topic_id"]) for topic in topics}, partitions
