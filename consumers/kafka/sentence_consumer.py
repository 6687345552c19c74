"""Counts each message exactly once, on one node or many. docs/storage.md explains why it works.

Any error from Kafka ends the session. The next one recovers just as after a crash.
"""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event
from typing import Any

from kafka import ConsumerRebalanceListener, KafkaConsumer, TopicPartition
from kafka.errors import CommitFailedError, KafkaError

from consumers.events import KafkaStatus, Report
from consumers.kafka import clients
from consumers.kafka.group import GroupWatch
from consumers.kafka.intake import Intake, records_at_once
from consumers.kafka.ledger import StoppingError
from consumers.kafka.replay import replay
from consumers.kafka.session import Session
from consumers.settings import ServiceSettings
from streamer.ingest import coverage
from streamer.ingest.learner import Learner

log = logging.getLogger(__name__)

# A batch lasts the first number of seconds when caught up, and the second when behind.
_SHORTEST_BATCH, _LONGEST_BATCH = 0.5, 5.0
_IDLE_CHECK = 1.0


class SentenceConsumer:
    def __init__(
        self,
        learner: Learner,
        settings: ServiceSettings,
        url: str,
        report: Report,
        stopping: Callable[[], bool],
    ) -> None:
        self._learner, self._settings, self._url = learner, settings, url
        self._report, self._stopping = report, stopping
        self._poll_interval = settings.consumer.poll_interval
        self._slowest_handling = 0.0

    def run(self) -> None:
        while not self._stopping():
            try:
                with ExitStack() as stack, suppress(StoppingError):
                    self._consume(stack, self._recover(stack))
            except KafkaError as error:
                log.warning("%s; retrying", clients.describe_failure(self._settings.kafka, error))
                self._report(KafkaStatus(connected=False))
                # Kafka would drop this node after every batch that outlasts the poll interval.
                self._poll_interval = max(self._poll_interval, 2 * self._slowest_handling)
                time.sleep(0.5)

    def _recover(self, stack: ExitStack) -> Session:
        self._learner.discard()
        session = Session(stack, self._learner, self._settings, self._url, self._stopping)
        session.register()
        replay(session.member, session.topics, self._settings.kafka, self._report, self._stopping)
        self._report(KafkaStatus(connected=True))
        return session

    def _consume(self, stack: ExitStack, session: Session) -> None:
        options, store = self._settings.consumer, session.member.store
        consumer = stack.enter_context(
            clients.open_consumer(
                self._settings.kafka,
                group_id=options.cluster or store,
                group_instance_id=store,
                auto_offset_reset="none",
                session_timeout_ms=int(options.session_timeout * 1000),
                heartbeat_interval_ms=500,
                max_poll_interval_ms=int(self._poll_interval * 1000),
                max_poll_records=records_at_once(self._learner),
            )
        )
        rebalances = _Rebalances(consumer)
        watch = GroupWatch(session.admin, options.cluster or store, store, session.topics.names)
        watch.subscribe(consumer, rebalances)
        batches = _Batches(session, consumer, rebalances, self._report)
        while not self._stopping():
            watch.check()
            records = consumer.poll(timeout_ms=100)
            began = time.monotonic()
            try:
                batches.handle_poll(records)
            finally:
                self._slowest_handling = max(self._slowest_handling, time.monotonic() - began)
        batches.finish()
        if options.cluster:
            consumer.close(autocommit=False, timeout_ms=1_000)
            watch.leave()


class _Batches:
    """Gathers polled records into batches, and commits each batch when it is full or old enough."""

    def __init__(
        self, session: Session, consumer: KafkaConsumer, rebalances: "_Rebalances", report: Report
    ) -> None:
        self._session, self._consumer = session, consumer
        self._rebalances, self._report = rebalances, report
        self._learner, self._topics = session.member.learner, session.topics
        self._generation: Any = None
        self._starts: dict[TopicPartition, int] = {}
        self._intake = Intake(self._learner)

    def handle_poll(self, records: dict[TopicPartition, list[Any]]) -> None:
        """Handles the result of one poll: a rebalance, new records or an idle moment."""
        if self._rebalances.happened.is_set():
            self._take_over()
            return
        intake = self._intake
        for partition_records in records.values():
            intake.add(partition_records)
        if intake.age < _SHORTEST_BATCH and not intake.full:
            return
        positions = self._positions()
        if positions != self._starts:
            behind = records and any(self._lag(positions).values())
            if intake.full or not behind or intake.age >= _LONGEST_BATCH:
                self._commit()
        elif intake.age >= _IDLE_CHECK:
            self._topics.require_unchanged()  # This also notices a broker that is down.
            self._learner.maintenance.step()
            self._begin_batch(positions)

    def finish(self) -> None:
        if not self._rebalances.happened.is_set() and self._positions() != self._starts:
            self._commit()

    def _take_over(self) -> None:
        """Drops the batch after a rebalance, and resumes each partition where the ledger ends."""
        consumer, member = self._consumer, self._session.member
        self._learner.discard()
        self._starts = {}
        if not self._rebalances.assigned:
            return
        self._rebalances.happened.clear()
        # Note the generation before reading the ledger, so that a later rebalance fails commits.
        self._generation = consumer.group_metadata()
        if self._generation.generation_id < 0:
            raise CommitFailedError("this node was dropped from the group")
        partitions = consumer.assignment()
        self._session.read_ledger()
        member.require_valid_member()
        claimed = member.claimed_by_all
        for partition in partitions:
            end = claimed.end(self._topics.key(partition))
            self._starts[partition] = self._topics.readable_from(consumer, partition, end)
            consumer.seek(partition, self._starts[partition])
        consumer.resume(*partitions)
        log.info("Reading %d partitions", len(partitions))
        self._intake = Intake(self._learner)
        self._commit()  # This shows the group's lag at once, and records any accepted gap.

    def _commit(self) -> None:
        began, learner = time.monotonic(), self._learner
        positions = self._positions()
        self._topics.require_unchanged()
        spans = ((each, (start, positions[each])) for each, start in self._starts.items())
        counted = self._session.member.counted | self._topics.coverage(spans)
        learner.remember(coverage.NOTE, counted.model_dump_json())
        batch = learner.prepare()
        learner.hold(batch)
        self._session.claim(counted, self._intake.refusals, positions, self._generation)
        learner.apply(batch)
        self._report(self._intake.committed(batch, time.monotonic() - began))
        self._begin_batch(positions)

    def _begin_batch(self, positions: dict[TopicPartition, int]) -> None:
        self._starts = positions
        self._intake = Intake(self._learner)
        self._report(KafkaStatus(connected=True, lag=self._lag(positions)))

    def _positions(self) -> dict[TopicPartition, int]:
        positions = {each: self._consumer.position(each, timeout_ms=5_000) for each in self._starts}
        if None in positions.values() or self._rebalances.happened.is_set():
            raise CommitFailedError("the partitions were taken away")
        return positions

    def _lag(self, positions: dict[TopicPartition, int]) -> dict[tuple[str, int], int]:
        return {
            (each.topic, each.partition): max(0, (self._consumer.highwater(each) or 0) - offset)
            for each, offset in positions.items()
        }


class _Rebalances(ConsumerRebalanceListener):  # type: ignore[misc]
    """Notes that partitions have moved. It runs on the network thread, so it commits nothing."""

    def __init__(self, consumer: KafkaConsumer) -> None:
        self._consumer = consumer
        self.happened, self.assigned = Event(), False

    def on_partitions_revoked(self, revoked: object) -> None:
        self.assigned = False
        self.happened.set()

    def on_partitions_assigned(self, assigned: list[TopicPartition]) -> None:
        self._consumer.pause(*assigned)
        for partition in assigned:  # Seeking stops the client from using the group's offsets.
            self._consumer.seek(partition, 0)
        self.assigned = True
        self.happened.set()
