"""Starts and watches a node's writer process, and its threads for requests and indexing."""

import logging
import multiprocessing
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Event, Thread

from consumers import events
from consumers.cluster.host import ShardHost
from consumers.cluster.roster import follow_roster
from consumers.kafka.query_consumer import QueryConsumer
from consumers.service import indexing, workers, writer_process
from consumers.service.dispatch import Dispatcher
from consumers.service.health import Health
from consumers.service.kafka_watch import REQUESTS, SENTENCES, KafkaWatch
from consumers.service.metrics import Metrics
from consumers.service.posts import KafkaDestination, PostQueue, WriterDestination
from consumers.service.warm_up import keep_fetching_models, warm_up
from consumers.settings import ServiceSettings
from streamer.corpus.request import InfoResult, StoreInfo
from streamer.errors import StreamerError, UnavailableError
from streamer.records import Reply
from streamer.rules.discovery.table import version_of

log = logging.getLogger(__name__)

_STOP_SECONDS = 15
_FETCH_SECONDS = 20  # a slower download goes on while the node serves
_SHORTEST_REST, _LONGEST_REST = 3, 20


class Node:
    def __init__(self, folder: Path, settings: ServiceSettings, url: str) -> None:
        self.folder, self.settings, self._url = folder, settings, url
        self.metrics = Metrics(folder)
        self.stopping = Event()
        self.failure: str | None = None
        self.store: StoreInfo | None = None
        self.health = Health([SENTENCES, REQUESTS] if settings.kafka.brokers else [])
        self.metrics.watch_health(lambda: self.health.causes)
        self._kafka = KafkaWatch(folder, settings, self.health)
        self._stop_by: float | None = None
        self._opened = Event()
        self._changed = Event()
        self._after_commit: Callable[[], None] = lambda: None

    def start(self, stack: ExitStack) -> None:
        """Starts every part of the node. Closing the exit stack stops them in reverse order."""
        folder, settings = self.folder, self.settings
        context = multiprocessing.get_context("spawn")
        (inbox, far_inbox), (self._events, far_events) = context.Pipe(), context.Pipe(duplex=False)
        arguments = folder, settings, self._url, os.getpid(), far_inbox, far_events
        self._writer = context.Process(target=writer_process.write, args=arguments)
        self._writer.start()
        far_inbox.close()
        far_events.close()
        stack.callback(self._await_writer)
        stack.callback(inbox.close)
        stack.callback(self.stopping.set)
        self._background(self._follow_writer)
        tried = Event()
        self._background(lambda: keep_fetching_models(settings.engine, tried, self.stopping))
        warm_up()
        tried.wait(_FETCH_SECONDS)
        self._opened.wait()
        if self.store is None or self.failure:
            raise UnavailableError(self.failure)

        to_writer = WriterDestination(inbox)
        self.dispatcher = Dispatcher(
            folder, settings, self.metrics, self._annotate_reply, to_writer.forget
        )
        self._after_commit = self.dispatcher.catch_up
        self.host = ShardHost(folder, self._annotate, self._kafka.is_replaying)
        brokers, cluster = settings.kafka.brokers, settings.consumer.cluster
        self.posts = PostQueue(KafkaDestination(settings, folder) if brokers else to_writer)
        indexer = workers.Worker(self.metrics.worker_replaced)
        for part in (self.dispatcher, self.host, self.posts, indexer):
            stack.enter_context(closing(part))
        self._background(lambda: self._keep_snapshot_fresh(indexer))
        if cluster:
            self._background(lambda: follow_roster(folder, cluster, settings.kafka, self.stopping))
        if brokers:
            consumer = QueryConsumer(
                settings,
                self.store.id,
                partial(self.dispatcher.submit, patient=True),
                self._kafka.standing,
                partial(self.health.note, REQUESTS),
            )
            self._background(lambda: self._kafka.run(self.stopping))
            stack.callback(self._background(lambda: consumer.run(self.stopping)).join, 3)
            stack.callback(self._stop_writer, inbox)  # All may wait for a broker, so stop at once.
        stack.callback(self.stopping.set)

    def _annotate(self, store: StoreInfo) -> StoreInfo:
        """Adds what this node knows from Kafka to a store's details, if it is the local store."""
        if self.store is None or store.id != self.store.id:
            return store
        lags = sorted(self._kafka.status.lag.items())
        lag = {f"{topic}/{number}": lag for (topic, number), lag in lags}
        known = {"url": self._url, "lag": lag, "lacking_messages": self._kafka.lacking}
        return store.model_copy(update=known)

    def _annotate_reply(self, reply: Reply) -> Reply:
        if isinstance(info := reply.result, InfoResult):
            stores = list(map(self._annotate, info.stores))
            reply = reply.model_copy(update={"result": info.model_copy(update={"stores": stores})})
        if reply.result and self._kafka.lacking:
            reply = reply.model_copy(update={"lacking_messages": self._kafka.lacking})
        return reply

    def _follow_writer(self) -> None:
        try:
            while True:
                match event := self._events.recv():
                    case events.StoreChanged():
                        if not self.store and self.settings.kafka.brokers:
                            group = self.settings.consumer.cluster or event.store.id
                            self.metrics.kafka(self._kafka.status, group)
                        is_new = not (self.store or event.store.tokens)
                        self.store = event.store
                        if not is_new:  # Until text comes, the indexer need not even start.
                            self._changed.set()
                        self.metrics.store_changed(event.store)
                        self._opened.set()
                    case events.Committed():
                        self.metrics.committed(event)
                        self._after_commit()
                    case events.KafkaStatus():
                        self._note_kafka(event)
                    case events.Failed():
                        self._fail(event.message)
        except EOFError:
            if not self.stopping.is_set():
                self._fail("The writer process died. What was committed is safe; start again.")

    def _note_kafka(self, status: events.KafkaStatus) -> None:
        self._kafka.note(status)
        if self.store:
            self.metrics.kafka(status, group=self.settings.consumer.cluster or self.store.id)

    def _keep_snapshot_fresh(self, indexer: workers.Worker) -> None:
        rest = _SHORTEST_REST
        while not self.stopping.wait(rest):
            self._kafka.await_backlog(self.stopping)  # It would outdate a new index at once.
            began = time.monotonic()
            was_discarded = self.store and self.store.tokens and not version_of(self.folder)
            if self._changed.is_set() or was_discarded or self.settings.consumer.cluster:
                self._changed.clear()
                try:
                    table = indexer.run(None, indexing.refresh, self.folder, self.settings)
                    self.metrics.paraphrases(table)
                    if table.is_behind:
                        self._changed.set()
                except StreamerError as error:
                    self._changed.set()
                    if not (self.stopping.is_set() or self.health.causes):
                        log.warning("Cannot refresh the neighbour index: %s", error)
            rest = min(_LONGEST_REST, max(_SHORTEST_REST, 4 * int(time.monotonic() - began)))

    def _background(self, job: Callable[[], None]) -> Thread:
        """Runs a job in a thread, and stops the whole service if the job fails."""

        def run() -> None:
            try:
                job()
            except StreamerError as error:
                self._fail(str(error))
            except Exception:
                if not self.stopping.is_set():
                    log.exception("A background thread failed")
                    self._fail("A background thread failed; see the log.")

        thread = Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _fail(self, message: str) -> None:
        self.failure = self.failure or message
        self.stopping.set()
        self._opened.set()

    def _stop_writer(self, inbox: Connection) -> None:
        inbox.close()
        self._stop_by = time.monotonic() + _STOP_SECONDS

    def _await_writer(self) -> None:
        self._writer.join(self._stop_by - time.monotonic() if self._stop_by else _STOP_SECONDS)
        # The writer may be waiting for a broker that is down. Killing it is safe at any moment.
        self._writer.kill()
