"""Reads the requests topic, and sends at least one reply for each to the replies topic."""

import logging
import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from kafka import ConsumerRebalanceListener, KafkaConsumer, OffsetAndMetadata, TopicPartition
from kafka.errors import KafkaError

from consumers.events import Cause, Problem
from consumers.kafka import clients
from consumers.kafka.backoff import Backoff
from consumers.kafka.failures import describe_failure
from consumers.kafka.group import GroupWatch
from consumers.kafka.standing import Standing, StandingAssignor
from consumers.kafka.topic_checks import require_cleanup_policy
from consumers.kafka.waiting import Producer
from consumers.settings import ServiceSettings
from streamer.errors import LimitError, UnreachableError
from streamer.messages import Answer, Cancel, Deliver, encode_answer, replies_in
from streamer.records import Reply

log = logging.getLogger(__name__)

# Reading this far ahead lets a short request overtake the long ones before it.
_MOST_UNCOMMITTED, _MOST_UNCOMMITTED_BYTES = 10_000, 16 << 20
_POLLED_RECORDS = 500
_DOUBT_SECONDS, _COMMIT_SECONDS = 5, 0.1
_SHORTEST_WAIT, _LONGEST_WAIT = 0.005, 0.04
_TOO_LARGE = LimitError("The reply is larger than the replies topic takes. Use HTTP.")

Submit = Callable[[bytes, Deliver], Cancel]


@dataclass
class _Job:
    record: Any
    cancel: Cancel = lambda: None
    sent: Any = None  # This is the producer's future for the reply.


@dataclass
class QueryConsumer:
    """Answers requests from Kafka, in one consumer group with all the other nodes.

    A slow request delays the commit of offsets, but not the replies to later requests. A node has
    the group rebalance whenever its standing changes, and gives back its unanswered requests.
    """

    settings: ServiceSettings
    store: str
    submit: Submit
    standing: Callable[[], Standing | None]  # It is None until the node knows.
    report: Callable[[Problem | None], None]
    _doubted: bool = False  # A request has just found that a store of the cluster is down.
    _backoff: Backoff = field(default_factory=Backoff)

    def run(self, stopping: Event) -> None:
        while not stopping.wait(0.05):
            try:
                if standing := self._standing():
                    self._session(standing, stopping)
            except KafkaError as error:
                cause = describe_failure(self.settings.kafka, error)
                self.report(Problem(Cause.REQUESTS, f"Requests on Kafka go unanswered. {cause}"))
                self._backoff.pause(stopping.is_set)

    def _standing(self) -> Standing | None:
        standing = self.standing()
        return replace(standing, store_down=True) if standing and self._doubted else standing

    def _session(self, standing: Standing, stopping: Event) -> None:
        kafka, assignor = self.settings.kafka, StandingAssignor(standing)
        group = {
            "group_id": kafka.topic("queries"),
            "group_instance_id": self.store,
            "partition_assignment_strategy": [assignor],
            "session_timeout_ms": int(self.settings.consumer.session_timeout * 1000),
            "heartbeat_interval_ms": 500,
        }
        with (
            clients.open_admin(kafka) as admin,
            clients.open_consumer(kafka, **group) as consumer,
            clients.open_producer(kafka) as producer,
        ):
            clients.create_topics(admin, kafka, [clients.REQUESTS, clients.REPLIES])
            for name in (clients.REQUESTS, clients.REPLIES):
                require_cleanup_policy(admin, kafka, name)
            replies, requests = kafka.topic(clients.REPLIES), kafka.topic(clients.REQUESTS)
            clients.require_permission(admin, requests, "READ")
            clients.require_permission(admin, replies, "WRITE")
            watch = GroupWatch(admin, consumer, [requests])
            watch.leave()  # A static member that only returns would keep its old assignment.
            largest = clients.largest_value(admin, replies)
            with closing(_Jobs(consumer, producer, replies, largest)) as jobs:
                watch.subscribe(jobs)
                commit_at = 0.0
                while not stopping.is_set():
                    watch.check()
                    jobs.receive(self.submit)
                    self._reply(jobs, assignor.standing)
                    if time.monotonic() > commit_at and (offsets := jobs.take_finished()):
                        consumer.commit_async(offsets)
                        commit_at = time.monotonic() + _COMMIT_SECONDS
                    if jobs.assigned_at and (now := self._standing()) and now != assignor.standing:
                        assignor.standing = now
                        jobs.give_back()
                        consumer._coordinator.request_rejoin()  # kafka-python has no public way.
                producer.flush(timeout=2)
                if offsets := jobs.take_finished():
                    with suppress(KafkaError):  # Then these requests are answered once more.
                        consumer.commit(offsets, timeout_ms=2_000)
            consumer.close(autocommit=False, timeout_ms=1_000)
            watch.leave()

    def _reply(self, jobs: "_Jobs", standing: Standing) -> None:
        if jobs.assigned_at is not None:
            self.report(None)
            self._backoff.reset()
            self._doubted &= time.monotonic() - jobs.assigned_at < _DOUBT_SECONDS
        for job, answer in jobs.answered():
            if not standing.store_down and any(map(_lacks_a_store, replies_in(answer))):
                self._doubted = True  # A whole replica gets the request, if there is one.
            else:
                jobs.send_reply(job, answer)


def _lacks_a_store(reply: Reply) -> bool:
    if reply.error:
        return reply.error.code == UnreachableError.code and (
            reply.error.message.endswith(UnreachableError.ADVICE)
        )
    return bool(reply.missing_stores)


class _Jobs(ConsumerRebalanceListener):  # type: ignore[misc]
    """Tracks requests from when they are polled until their offsets may be committed."""

    def __init__(
        self, consumer: KafkaConsumer, producer: Producer, replies: str, largest_reply: int
    ) -> None:
        self.assigned_at: float | None = None
        self._consumer, self._producer = consumer, producer
        self._replies, self._largest_reply = replies, largest_reply
        self._patience = 0.0
        self._forget()

    def on_partitions_revoked(self, revoked: object) -> None:
        self.give_back()

    def give_back(self) -> None:
        """Stops the work on requests that their partitions' next owner will read again."""
        self.assigned_at = None
        # kafka-python keeps its position in a partition that comes back to this node.
        for partition in self._consumer.assignment():
            if jobs := self._uncommitted[partition]:
                self._consumer.seek(partition, jobs[0].record.offset)
        self.close()

    def on_partitions_assigned(self, assigned: list[TopicPartition]) -> None:
        self.assigned_at = time.monotonic()
        if assigned:
            log.info("Answering requests from %d partitions", len(assigned))
        else:
            log.info("Other nodes answer the requests topic")

    def receive(self, submit: Submit) -> None:
        count, partitions = sum(map(len, self._uncommitted.values())), self._consumer.assignment()
        full = count >= _MOST_UNCOMMITTED or self._bytes >= _MOST_UNCOMMITTED_BYTES
        (self._consumer.pause if full else self._consumer.resume)(*partitions)
        polled = self._consumer.poll(0 if self._unanswered else 100, max_records=_POLLED_RECORDS)
        for partition, records in polled.items():
            for record in records:
                self._start(partition, _Job(record), submit)
        # A poll cannot be woken by a reply, so polls alternate with ever longer waits for one.
        longer = min(max(2 * self._patience, _SHORTEST_WAIT), _LONGEST_WAIT)
        self._patience = longer if self._unanswered and not polled else 0

    def answered(self) -> list[tuple[_Job, Answer]]:
        jobs = []
        with suppress(Empty):
            jobs.append(self._answered.get(timeout=self._patience))
            jobs += [self._answered.get() for _ in range(self._answered.qsize())]
        self._unanswered -= len(jobs)
        return jobs

    def send_reply(self, job: _Job, answer: Answer) -> None:
        key, headers = job.record.key, job.record.headers
        room = self._largest_reply - len(key or b"") - max(0, job.record.serialized_header_size)
        if len(value := encode_answer(answer)) > room:
            refusals = [Reply.refusing(reply.id, _TOO_LARGE) for reply in replies_in(answer)]
            value = encode_answer(refusals if isinstance(answer, list) else refusals[0])
        if len(value) > room:  # Its id, key or headers alone do not fit.
            value, key, headers = Reply.refusing(None, _TOO_LARGE).encode(), None, []
        headers = [(name, content or b"") for name, content in headers]
        job.sent = self._producer.send(self._replies, value, key=key, headers=headers)

    def take_finished(self) -> dict[TopicPartition, OffsetAndMetadata]:
        """Drops the oldest requests whose replies are delivered, and returns offsets to commit."""
        offsets = {}
        for partition, jobs in self._uncommitted.items():
            while jobs and jobs[0].sent and jobs[0].sent.is_done:
                jobs[0].sent.get()
                record = jobs.popleft().record
                self._bytes -= _size(record)
                offsets[partition] = OffsetAndMetadata(record.offset + 1)
        return offsets

    def close(self) -> None:
        for jobs in self._uncommitted.values():
            for job in jobs:
                job.cancel()
        self._forget()

    def _start(self, partition: TopicPartition, job: _Job, submit: Submit) -> None:
        answered = self._answered
        self._uncommitted[partition].append(job)
        self._bytes += _size(job.record)
        self._unanswered += 1
        job.cancel = submit(job.record.value or b"", lambda answer: answered.put((job, answer)))

    def _forget(self) -> None:
        self._uncommitted: dict[TopicPartition, deque[_Job]] = defaultdict(deque)
        self._answered: SimpleQueue[tuple[_Job, Answer]] = SimpleQueue()
        self._bytes = self._unanswered = 0


def _size(record: Any) -> int:
    sizes = record.serialized_key_size, record.serialized_value_size, record.serialized_header_size
    return sum(max(0, size) for size in sizes)
