"""Counts each message exactly once, on one node or many. docs/storage.md explains why it works.

Any error from Kafka ends the session. The next one recovers just as after a crash.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event
from typing import Any

from kafka import ConsumerRebalanceListener, KafkaConsumer, TopicPartition
from kafka.errors import CommitFailedError, KafkaError

from consumers.events import Cause, KafkaStatus, Problem, Report
from consumers.kafka import clients
from consumers.kafka.backoff import Backoff
from consumers.kafka.failures import DENIAL, describe_failure
from consumers.kafka.group import GroupWatch
from consumers.kafka.intake import records_at_once
from consumers.kafka.ledger import StoppingError
from consumers.kafka.progress import Progress, RefusalRuns
from consumers.kafka.replay import replay
from consumers.kafka.session import Session
from consumers.settings import ServiceSettings
from streamer.errors import ParserDiedError, UnavailableError
from streamer.ingest import coverage
from streamer.ingest.learner import Learner
from streamer.ingest.receipts import Receipt, drop_old_receipts

log = logging.getLogger(__name__)

# A batch lasts the first number of seconds when caught up, and the second when behind.
_SHORTEST_BATCH, _LONGEST_BATCH = 0.25, 5.0
_IDLE_CHECK = 1.0
_SESSIONS_TO_A_STALL = 4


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
        self._refusals = RefusalRuns()
        self._failed = False
        self._backoff = Backoff()

    def run(self) -> None:
        while not self._stopping():
            try:
                with ExitStack() as stack, suppress(StoppingError):
                    self._consume(stack, self._recover(stack))
            except KafkaError as error:
                self._retry_after(describe_failure(self._settings.kafka, error))
            except ParserDiedError:
                raise
            except UnavailableError as error:  # A schema registry may be down.
                self._retry_after(str(error))

    def _retry_after(self, failure: str) -> None:
        store = self._learner.writer.manifest.id
        message = f"The store {store} counts nothing, and is retrying. {failure}"
        problem = Problem(Cause.DENIED if DENIAL in failure else Cause.KAFKA, message)
        self._report(KafkaStatus(connected=False, problem=problem))
        # Kafka would drop this node after every batch that outlasts the poll interval.
        self._poll_interval = max(self._poll_interval, 2 * self._slowest_handling)
        self._failed = True
        self._backoff.pause(self._stopping)

    def _recover(self, stack: ExitStack) -> Session:
        self._learner.discard()
        session = Session(stack, self._learner, self._settings, self._url, self._stopping)
        session.register()
        replay(session, self._settings.kafka, self._report, self._stopping)
        return session

    def _report_status(self, status: KafkaStatus) -> None:
        # A failure that comes back with the first messages must not seem to end in between.
        if not self._failed:
            self._report(status)
            self._backoff.reset()
        self._failed = False
        if status.caught_up:  # Until then, a repeat may still be waiting in the topic.
            drop_old_receipts(self._learner.writer, self._settings.consumer.key_days)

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
        watch = GroupWatch(session.admin, consumer, session.topics.names)
        watch.subscribe(rebalances)
        stall_seconds = _SESSIONS_TO_A_STALL * options.session_timeout
        progress = Progress(session, self._refusals, stall_seconds, self._report_status)
        batches = _Batches(session, consumer, rebalances, progress, self._report)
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
        self,
        session: Session,
        consumer: KafkaConsumer,
        rebalances: "_Rebalances",
        progress: Progress,
        report: Report,
    ) -> None:
        self._session, self._consumer = session, consumer
        self._rebalances, self._progress, self._report = rebalances, progress, report
        self._learner, self._topics = session.member.learner, session.topics
        self._generation: Any = None
        self._starts: dict[TopicPartition, int] = {}
        self._hurried = False
        self._empty_the_batch()

    def handle_poll(self, records: dict[TopicPartition, list[Any]]) -> None:
        """Handles the result of one poll: a rebalance, an order, new records or an idle moment."""
        self._session.member.ledger.poll(timeout_ms=0)
        if self._rebalances.happened.is_set() or self._session.orders.due:
            self._take_over()
            return
        intake, receipts = self._intake, self._session.receipts
        for partition, partition_records in records.items():
            receipts.expect(partition_records)
            intake.add(partition_records)
            self._messages[partition.topic] += len(partition_records)
        full = intake.full or receipts.full or (self._hurried and bool(records))
        if intake.age < _SHORTEST_BATCH and not full:
            return
        positions = self._positions()
        if positions != self._starts:
            behind = records and any(self._lag(positions).values())
            if full or not behind or intake.age >= _LONGEST_BATCH:
                self._commit()
        elif intake.age >= _IDLE_CHECK:
            self._topics.require_unchanged()  # This also notices a broker that is down.
            self._learner.maintenance.step()
            self._begin_batch(positions)

    def finish(self) -> None:
        if not self._rebalances.happened.is_set() and self._positions() != self._starts:
            self._commit()

    def _take_over(self) -> None:
        """Drops the batch, obeys any order to forget, and resumes where the ledger ends."""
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
        self._session.orders.settle()
        claimed = member.claimed_by_all
        for partition in partitions:
            end = claimed.end(self._topics.key(partition))
            self._starts[partition] = self._topics.readable_from(consumer, partition, end)
            consumer.seek(partition, self._starts[partition])
        consumer.resume(*partitions)
        log.info("Reading %d partitions", len(partitions))
        self._empty_the_batch()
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
        refusals, receipts = self._intake.refusals, list(Receipt.among(batch.notes.items()))
        self._hurried = False
        if not self._session.claim(counted, refusals, positions, self._generation, receipts):
            self._read_again()
            return
        learner.apply(batch)
        self._progress.refusals.note(self._messages, refusals)
        self._report(self._intake.committed(batch, time.monotonic() - began))
        self._begin_batch(positions)

    def _begin_batch(self, positions: dict[TopicPartition, int]) -> None:
        self._starts = positions
        self._empty_the_batch()
        self._progress.report(positions, self._lag(positions))

    def _read_again(self) -> None:
        """Drops a batch that holds a key which another store has counted meanwhile."""
        self._learner.hold(None)
        for partition, start in self._starts.items():
            self._consumer.seek(partition, start)
        self._empty_the_batch()
        self._hurried = True  # A batch of the usual length would lose the same race again.

    def _empty_the_batch(self) -> None:
        self._intake = self._session.begin_batch()
        self._messages: Counter[str] = Counter()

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
