"""Lets a restored or replaced store recount the messages that the ledger says it once had."""

import time
from collections.abc import Callable

from kafka import KafkaConsumer, TopicPartition

from consumers.events import Cause, KafkaStatus, Problem, Report
from consumers.kafka.clients import open_consumer
from consumers.kafka.intake import records_at_once
from consumers.kafka.ledger import StoppingError
from consumers.kafka.session import Session
from consumers.settings import KafkaSettings
from streamer.corpus.lookups import REPLAYING_NOTE
from streamer.ingest import coverage
from streamer.ingest.coverage import Coverage, Span

_REPLAYING = Problem(Cause.REPLAYING, "The store is counting again what it had counted before")


def replay(
    session: Session,
    settings: KafkaSettings,
    report: Report,
    stopping: Callable[[], bool],
) -> None:
    """Reads and counts the offsets that the ledger assigns to a store but that the store lacks.

    The store claimed them earlier, so this needs no transaction and writes no dead letters.
    """
    member, topics = session.member, session.topics
    learner, claimed = member.learner, member.claimed

    def lag() -> dict[tuple[str, int], int]:
        return {
            (partition.topic, partition.partition): sum(end - start for start, end in spans)
            for key, spans in claimed.without(member.counted).items()
            if (partition := partitions[key])
        }

    def lose(key: str, spans: list[Span]) -> None:
        gone = Coverage(spans={key: spans}, lost={key: spans})
        learner.remember(coverage.NOTE, (member.counted | gone).model_dump_json())
        learner.commit()

    def read(consumer: KafkaConsumer, partition: TopicPartition, span: Span) -> None:
        start, end = span
        consumer.assign([partition])
        consumer.seek(partition, position := topics.readable_from(consumer, partition, start))
        if position > start:
            lose(topics.key(partition), [(start, min(position, end))])
        while position < end:
            report(KafkaStatus(connected=True, lag=lag(), problem=_REPLAYING))
            intake = session.begin_batch()
            while position < end and not intake.full:
                if stopping():
                    raise StoppingError
                records = consumer.poll(100, records_at_once(learner)).get(partition, ())
                session.receipts.expect(records)
                intake.add([record for record in records if record.offset < end])
                position = min(end, consumer.position(partition, timeout_ms=5_000) or position)
            began = time.monotonic()
            counted = member.counted | topics.coverage([(partition, (start, position))])
            learner.remember(coverage.NOTE, counted.model_dump_json())
            intake.refusals.clear()
            report(intake.committed(learner.commit(), time.monotonic() - began))

    if missing := claimed.without(member.counted):
        partitions = {key: topics.partition(key) for key in missing}
        learner.remember(REPLAYING_NOTE, "1")
        learner.commit()
        with open_consumer(settings, auto_offset_reset="none", fetch_max_wait_ms=20) as consumer:
            for key, spans in missing.items():
                if partition := partitions[key]:
                    for span in spans:
                        read(consumer, partition, span)
                else:
                    lose(key, spans)
    if learner.recall(REPLAYING_NOTE):
        learner.remember(REPLAYING_NOTE, "")
    learner.remember(coverage.NOTE, member.claimed.model_dump_json())
    learner.commit()
