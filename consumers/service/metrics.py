"""Defines the Prometheus metrics. docs/reference/metrics.md is generated from their help texts."""

import time
from collections import Counter as Tally
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from consumers.events import Cause, Committed, KafkaStatus
from consumers.service.discovering import TableStatus
from storage.state import size_on_disk
from streamer.corpus.request import StoreInfo
from streamer.ingest.reading.problems import Reason
from streamer.messages import Answer
from streamer.operations import OPERATIONS
from streamer.records import Reply

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300)
_ERRORS = ("bad_request", "limit_exceeded", "busy", "unavailable", "deadline_exceeded")
_OUTCOMES = ("ok", *_ERRORS, "forbidden", "store_error", "store_damaged", "internal_error")
_POST_REFUSALS = (*_ERRORS, "conflict", "store_error", "store_damaged")
_UNKNOWN_OP, _BATCH_OP = "unknown", "batch"


class Metrics:
    def __init__(self, folder: Path) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, description: str, *labels: str) -> Counter:
            return Counter(name, description, labels, "streamer", registry=registry)

        def gauge(name: str, description: str, *labels: str) -> Gauge:
            return Gauge(name, description, labels, "streamer", registry=registry)

        def histogram(name: str, description: str, *labels: str) -> Histogram:
            return Histogram(
                name, description, labels, "streamer", registry=registry, buckets=_SECONDS
            )

        self._tokens = counter("tokens", "Tokens counted by this process.")
        self._sentences = counter("sentences", "Sentences counted by this process.")
        self._refusals = counter(
            "refusals", "Messages and posts refused, by dead letter reason or error code.", "reason"
        )
        self._commit = histogram("commit_seconds", "Time to commit a batch.")
        self._freshness = histogram(
            "freshness_seconds", "Time until a batch's oldest text shows in answers."
        )
        self._last_commit = gauge(
            "last_commit_timestamp_seconds", "When text was last counted, or 0."
        )
        self._lag = gauge(
            "lag_messages",
            "Messages not yet counted, in this node's partitions.",
            "topic",
            "partition",
        )
        self._connected = gauge("kafka_connected", "1 while the consumer can use Kafka.", "group")
        self._not_ready = gauge("not_ready", "1 while this cause keeps the node unready.", "cause")
        self._lacking = gauge(
            "lacking_messages", "Messages that another replica has counted and this one never will."
        )
        self._requests = counter(
            "requests", "Requests finished. The outcome is ok or an error code.", "op", "outcome"
        )
        self._latency = histogram(
            "request_seconds",
            "Time to answer, waiting included. An array has the op `batch`.",
            "op",
        )
        self._waiting = gauge("requests_in_progress", "Requests waiting or running.", "lane")
        self._restarts = counter(
            "worker_restarts", "Worker processes replaced after dying or passing a deadline."
        )
        self._pairs = gauge("paraphrases", "Pairs in the table of paraphrases.")
        self._pending = gauge("paraphrases_pending", "Proposed pairs that are yet to be judged.")
        self._discovered = gauge(
            "paraphrases_timestamp_seconds", "When the table of paraphrases last changed, or 0."
        )
        self._size = gauge("store_bytes", "The store's size on disk.")
        self._size.set_function(lambda: size_on_disk(folder))
        self._holdings = {
            "tokens": gauge("store_tokens", "Tokens that the store has counted."),
            "sentences": gauge("store_sentences", "Sentences that the store has counted."),
            "accumulators": gauge("store_accumulators", "Phrases that have running sums."),
            "segments": gauge("store_segments", "Files of text. A lookup searches each."),
        }
        self._count_of, self._latency_of = cache(self._requests.labels), cache(self._latency.labels)
        # Each counter starts at 0, or Prometheus's rate() would miss its first burst.
        for reason in (*Reason, *_POST_REFUSALS):
            self._refusals.labels(reason)
        for outcome in ("bad_request", "limit_exceeded"):
            self._requests.labels(_UNKNOWN_OP, outcome)
        for op in OPERATIONS:
            for outcome in _OUTCOMES:
                self._requests.labels(op, outcome)
            self._latency.labels(op)
        self._latency.labels(_BATCH_OP)

    def committed(self, event: Committed) -> None:
        self._tokens.inc(event.tokens)
        self._sentences.inc(event.sentences)
        self._commit.observe(event.seconds)
        if event.freshness is not None:
            self._freshness.observe(event.freshness)
            self._last_commit.set(time.time())
        for reason, count in event.refusals.items():
            self.refused(reason, count)

    def refused(self, reason: str, count: int = 1) -> None:
        self._refusals.labels(reason).inc(count)

    def kafka(self, status: KafkaStatus, group: str) -> None:
        self._connected.labels(group).set(status.connected)
        if status.lacking is not None:
            self._lacking.set(status.lacking)
        self._lag.clear()
        for (topic, partition), lag in status.lag.items():
            self._lag.labels(topic, partition).set(lag)

    def store_changed(self, store: StoreInfo) -> None:
        for name, gauge in self._holdings.items():
            gauge.set(getattr(store, name))

    def paraphrases(self, table: TableStatus) -> None:
        self._pairs.set(table.pairs)
        self._pending.set(table.pending)
        self._discovered.set(table.updated_at)

    def answered(self, ops: Sequence[str | None], answer: Answer, seconds: float) -> None:
        """Counts each request of a message. One that could not be read has no op."""
        if not isinstance(answer, list):
            self._count_of(ops[0] or _UNKNOWN_OP, _outcome(answer)).inc()
            self._latency_of(ops[0] or _UNKNOWN_OP).observe(seconds)
            return
        for (op, outcome), count in Tally(zip(ops, map(_outcome, answer), strict=True)).items():
            self._count_of(op or _UNKNOWN_OP, outcome).inc(count)
        self._latency_of(_BATCH_OP).observe(seconds)

    def watch_health(self, causes: Callable[[], list[Cause]]) -> None:
        for cause in Cause:
            self._not_ready.labels(cause).set_function(partial(lambda it: it in causes(), cause))

    def watch_lane(self, lane: str, in_progress: Callable[[], int]) -> None:
        self._waiting.labels(lane).set_function(in_progress)

    def worker_replaced(self) -> None:
        self._restarts.inc()


def _outcome(reply: Reply) -> str:
    return reply.error.code if reply.error else "ok"
