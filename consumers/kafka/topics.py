"""Tracks the topics that sentences are read from, and detects messages that Kafka has lost."""

from collections.abc import Iterable, Sequence

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.errors import UnknownTopicOrPartitionError

from consumers.kafka.clients import high_watermark
from streamer.errors import StreamerError
from streamer.ingest.coverage import Coverage, Span


class GapError(StreamerError):
    """Kafka no longer has messages that this store was to count."""


_GO_ON = "To go on without them, start once with --accept-gaps."


class Topics:
    def __init__(self, admin: KafkaAdminClient, names: Sequence[str], *, accept_gaps: bool) -> None:
        self._admin, self._accept_gaps = admin, accept_gaps
        self.names = list(names)
        self.ids, self._partitions = self._describe()

    def key(self, partition: TopicPartition) -> str:
        return f"{self.ids[partition.topic]}/{partition.partition}"

    def partition(self, key: str) -> TopicPartition | None:
        found = next((each for each in self._partitions if self.key(each) == key), None)
        if found or self._accept_gaps:
            return found
        raise GapError(
            f"This store must replay messages of a topic (id/partition {key}) that is gone, or "
            f"that --topic no longer names. {_GO_ON}"
        )

    def coverage(self, spans: Iterable[tuple[TopicPartition, Span]]) -> Coverage:
        return Coverage(topics=self.ids, spans={self.key(each): [span] for each, span in spans})

    def starts(self, consumer: KafkaConsumer, known: Coverage) -> Coverage:
        """Marks where to start each topic that no store has read: at its oldest message today."""
        new = [
            each for each in self._partitions if self.ids[each.topic] not in known.topics.values()
        ]
        beginnings = consumer.beginning_offsets(new) if new else {}
        return self.coverage((each, (offset, offset)) for each, offset in beginnings.items())

    def require_same(self, known: Coverage) -> None:
        """Raises an error if a counted topic has been recreated, unless gaps are accepted."""
        for name, topic_id in self.ids.items():
            if known.topics.get(name, topic_id) != topic_id and not self._accept_gaps:
                raise GapError(
                    f"The topic {name} was deleted and created again, with any messages that this "
                    f"store had not counted yet. {_GO_ON}"
                )

    def require_unchanged(self) -> None:
        """Ends the connection if a topic has been recreated, which makes its offsets meaningless.

        The next connection reports that to the user.
        """
        if self._describe()[0] != self.ids:
            raise UnknownTopicOrPartitionError("a topic was deleted and created again")

    def readable_from(self, consumer: KafkaConsumer, partition: TopicPartition, offset: int) -> int:
        """Returns the offset to read from, skipping deleted messages only if gaps are accepted."""
        name = f"{partition.topic} partition {partition.partition}"
        if offset > (end := high_watermark(self._admin, partition)):
            raise GapError(
                f"{name} ends at offset {end}, but was counted up to {offset}: Kafka has lost "
                "messages. Create the topic again, then start once with --accept-gaps."
            )
        beginning: int = consumer.beginning_offsets([partition])[partition]
        if offset < beginning and not self._accept_gaps:
            raise GapError(
                f"There is a gap in {name}: offsets {offset} to {beginning - 1} were deleted "
                f"before this store counted them. {_GO_ON}"
            )
        return max(offset, beginning)

    def _describe(self) -> tuple[dict[str, str], list[TopicPartition]]:
        topics = self._admin.describe_topics(self.names)
        if missing := [topic["name"] for topic in topics if topic["error_code"]]:
            raise UnknownTopicOrPartitionError(f"cannot read the topic {', '.join(missing)}")
        partitions = [
            TopicPartition(topic["name"], partition["partition_index"])
            for topic in topics
            for partition in topic["partitions"]
        ]
        return {topic["name"]: str(topic["topic_id"]) for topic in topics}, partitions
