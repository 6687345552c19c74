"""Lets a restored or replaced store recount the messages that the ledger says it once had."""

import logging
import time
from collections.abc import Callable

from kafka import KafkaConsumer, TopicPartition

from consumers.events import KafkaStatus, Report
from consumers.kafka.clients import open_consumer
from consumers.kafka.intake import Intake, records_at_once
from consumers.kafka.ledger import StoppingError
from consumers.kafka.membership import Membership
from consumers.kafka.topics import Topics
from consumers.settings import KafkaSettings
from streamer.corpus.lookups import REPLAYING_NOTE
from streamer.ingest import coverage
from streamer.ingest.coverage import Span

log = logging.getLogger(__name__)


def replay(
    member: Membership,
    topics: Topics,
    settings: KafkaSettings,
    report: Report,
    stopping: Callable[[], bool],
) -> None:
    """Reads and counts the offsets that the ledger assigns to a store but that the store lacks.

    The store claimed them earlier, so this needs no transaction and writes no dead letters.
    """
    learner, claimed = member.learner, member.claimed

    def lag() -> dict[tuple[str, int], int]:
        return {
            (partition.topic, partition.partition): sum(end - start for start, end in spans)
            for key, spans in claimed.without(member.counted).items()
            if (partition := topics.partition(key))
        }

    def read(consumer: KafkaConsumer, partition: TopicPartition, span: Span) -> None:
        start, end = span
        consumer.assign([partition])
        consumer.seek(partition, position := topics.readable_from(consumer, partition, start))
        while position < end:
            report(KafkaStatus(connected=True, lag=lag(), replaying=True))
            intake = Intake(learner)
            while position < end and not intake.full:
                if stopping():
                    raise StoppingError
                records = consumer.poll(100, records_at_once(learner)).get(partition, ())
                intake.add([record for record in records if record.offset < end])
                position = min(end, consumer.position(partition, timeout_ms=5_000) or position)
            began = time.monotonic()
            counted = member.counted | topics.coverage([(partition, (start, position))])
            learner.remember(coverage.NOTE, counted.model_dump_json())
            intake.refusals.clear()
            report(intake.committed(learner.commit(), time.monotonic() - began))

    if missing := claimed.without(member.counted):
        log.info("Replaying this store's offsets in %d partitions", len(missing))
        learner.remember(REPLAYING_NOTE, "1")
        learner.commit()
        with open_consumer(settings, auto_offset_reset="none", fetch_max_wait_ms=20) as consumer:
            for key, spans in missing.items():
                if partition := topics.partition(key):
                    for span in spans:
                        read(consumer, partition, span)
    if learner.recall(REPLAYING_NOTE):
        learner.remember(REPLAYING_NOTE, "")
    learner.remember(coverage.NOTE, claimed.model_dump_json())
    learner.commit()
