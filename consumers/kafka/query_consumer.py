"""Reads the requests topic, and sends at least one reply for each to the replies topic."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from threading import Event
from typing import Any

from kafka import KafkaConsumer, KafkaProducer, OffsetAndMetadata, TopicPartition
from kafka.errors import KafkaError

from consumers.kafka import clients
from consumers.kafka.group import GroupWatch
from consumers.settings import KafkaSettings
from streamer.errors import LimitError
from streamer.records import Reply

log = logging.getLogger(__name__)

_MOST_IN_FLIGHT = 24
_MOST_UNCOMMITTED = 10_000
_TOO_LARGE = LimitError("The reply is larger than the replies topic takes. Use HTTP.")


@dataclass
class _Job:
    record: Any
    reply: Future[Reply]
    sent: Any = None  # This is the producer's future for the reply.


class QueryConsumer:
    """Answers requests from Kafka, in one consumer group with all the other nodes.

    A slow request delays the commit of offsets, but not the replies to later requests.
    """

    def __init__(
        self, settings: KafkaSettings, store: str, submit: Callable[[bytes], Future[Reply]]
    ) -> None:
        self._settings, self._store, self._submit = settings, store, submit

    def run(self, stopping: Event) -> None:
        while not stopping.is_set():
            try:
                self._session(stopping)
            except KafkaError as error:
                log.warning("%s; retrying", clients.describe_failure(self._settings, error))
                stopping.wait(1)

    def _session(self, stopping: Event) -> None:
        settings = self._settings
        group = {
            "group_id": settings.topic("queries"),
            "group_instance_id": self._store,
            "session_timeout_ms": 10_000,
            "heartbeat_interval_ms": 1_000,
        }
        with (
            clients.open_admin(settings) as admin,
            clients.open_consumer(settings, **group) as consumer,
            clients.open_producer(settings) as producer,
        ):
            clients.create_topics(admin, settings, [clients.REQUESTS, clients.REPLIES])
            replies = settings.topic(clients.REPLIES)
            jobs = _Jobs(consumer, producer, replies, clients.largest_value(admin, replies))
            requests = [settings.topic(clients.REQUESTS)]
            watch = GroupWatch(admin, settings.topic("queries"), self._store, requests)
            watch.subscribe(consumer)
            while not stopping.is_set():
                watch.check()
                jobs.receive(self._submit)
                jobs.send_replies()
                if offsets := jobs.take_finished():
                    consumer.commit_async(offsets)
            jobs.send_replies()
            producer.flush(timeout=2)
            consumer.commit(jobs.take_finished(), timeout_ms=2_000)
            consumer.close(autocommit=False, timeout_ms=1_000)
            watch.leave()


class _Jobs:
    """Tracks requests from when they are polled until their offsets may be committed."""

    def __init__(
        self, consumer: KafkaConsumer, producer: KafkaProducer, replies: str, largest_reply: int
    ) -> None:
        self._consumer, self._producer = consumer, producer
        self._replies, self._largest_reply = replies, largest_reply
        self._uncommitted: dict[TopicPartition, deque[_Job]] = defaultdict(deque)
        self._running: list[_Job] = []

    def receive(self, submit: Callable[[bytes], Future[Reply]]) -> None:
        uncommitted = sum(map(len, self._uncommitted.values()))
        room = min(_MOST_IN_FLIGHT - len(self._running), _MOST_UNCOMMITTED - uncommitted)
        polled = self._consumer.poll(0 if self._running else 100, room) if room > 0 else {}
        for partition, records in polled.items():
            jobs = [_Job(record, submit(record.value or b"")) for record in records]
            self._uncommitted[partition] += jobs
            self._running += jobs
        wait([job.reply for job in self._running], timeout=0.005, return_when=FIRST_COMPLETED)

    def send_replies(self) -> None:
        for job in [job for job in self._running if job.reply.done()]:
            self._running.remove(job)
            reply, key, headers = job.reply.result(), job.record.key, job.record.headers
            room = self._largest_reply - len(key or b"") - max(0, job.record.serialized_header_size)
            if len(value := reply.encode()) > room:
                value = Reply.refusing(reply.id, _TOO_LARGE).encode()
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
                offsets[partition] = OffsetAndMetadata(jobs.popleft().record.offset + 1)
        return {each: offsets[each] for each in offsets.keys() & self._consumer.assignment()}
