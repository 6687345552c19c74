"""Answers the requests topic into the replies topic, at least once for each request."""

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
from streamer.requests import Reply

log = logging.getLogger(__name__)

_MOST_IN_FLIGHT = 24
_MOST_UNCOMMITTED = 10_000


@dataclass
class _Job:
    record: Any
    reply: Future[Reply]
    sent: Any = None  # the producer's future


class QueryConsumer:
    """All nodes share one group. A slow request delays the commit, not the replies after it."""

    def __init__(
        self, settings: KafkaSettings, store: str, submit: Callable[[bytes], Future[Reply]]
    ) -> None:
        self._settings, self._store, self._submit = settings, store, submit
        self._replies = settings.topic(clients.REPLIES)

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
            self._largest_reply = clients.largest_value(admin, self._replies)
            requests = [settings.topic(clients.REQUESTS)]
            watch = GroupWatch(admin, settings.topic("queries"), self._store, requests)
            watch.subscribe(consumer)
            self._jobs: dict[TopicPartition, deque[_Job]] = defaultdict(deque)
            self._running: list[_Job] = []
            while not stopping.is_set():
                watch.check()
                self._receive(consumer)
                self._reply(producer)
                if offsets := self._finished(consumer):
                    consumer.commit_async(offsets)
            self._reply(producer)
            producer.flush(timeout=2)
            consumer.commit(self._finished(consumer), timeout_ms=2_000)
            consumer.close(autocommit=False, timeout_ms=1_000)
            watch.leave()

    def _receive(self, consumer: KafkaConsumer) -> None:
        uncommitted = sum(map(len, self._jobs.values()))
        room = min(_MOST_IN_FLIGHT - len(self._running), _MOST_UNCOMMITTED - uncommitted)
        polled = consumer.poll(0 if self._running else 100, room) if room > 0 else {}
        for partition, records in polled.items():
            jobs = [_Job(record, self._submit(record.value or b"")) for record in records]
            self._jobs[partition] += jobs
            self._running += jobs
        wait([job.reply for job in self._running], timeout=0.005, return_when=FIRST_COMPLETED)

    def _reply(self, producer: KafkaProducer) -> None:
        for job in [job for job in self._running if job.reply.done()]:
            self._running.remove(job)
            reply, key, headers = job.reply.result(), job.record.key, job.record.headers
            room = self._largest_reply - len(key or b"") - max(0, job.record.serialized_header_size)
            if len(value := reply.encode()) > room:
                error = LimitError("The reply is larger than the replies topic takes. Use HTTP.")
                value = Reply.refusing(reply.id, error).encode()
            if len(value) > room:  # its id, key or headers alone do not fit
                value, key, headers = Reply.refusing(None, error).encode(), None, []
            headers = [(name, content or b"") for name, content in headers]
            job.sent = producer.send(self._replies, value, key=key, headers=headers)

    def _finished(self, consumer: KafkaConsumer) -> dict[TopicPartition, OffsetAndMetadata]:
        offsets = {}
        for partition, jobs in self._jobs.items():
            while jobs and jobs[0].sent and jobs[0].sent.is_done:
                jobs[0].sent.get()
                offsets[partition] = OffsetAndMetadata(jobs.popleft().record.offset + 1)
        return {each: offsets[each] for each in offsets.keys() & consumer.assignment()}
