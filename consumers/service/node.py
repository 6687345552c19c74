"""Starts and watches a node's writer process, and its threads for requests and indexing."""

import logging
import multiprocessing
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event, Thread

from consumers import events
from consumers.cluster.host import ShardHost
from consumers.cluster.roster import follow_roster
from consumers.kafka.query_consumer import QueryConsumer
from consumers.service import indexing, workers, writer_process
from consumers.service.dispatch import Dispatcher
from consumers.service.metrics import Metrics
from consumers.service.posts import KafkaDestination, PostQueue, WriterDestination
from consumers.service.warm_up import keep_loading_encoder, warm_up
from consumers.settings import ServiceSettings
from streamer.corpus.request import StoreInfo
from streamer.errors import StreamerError, UnavailableError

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
        self.kafka = events.KafkaStatus(connected=False)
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
        encoder, tried = settings.engine.encoder, Event()
        self._background(lambda: keep_loading_encoder(encoder, tried, self.stopping))
        warm_up()
        tried.wait(_FETCH_SECONDS)
        self._opened.wait()
        if self.store is None or self.failure:
            raise UnavailableError(self.failure)

        self.dispatcher = Dispatcher(folder, settings, self.metrics, self._annotate)
        self._after_commit = self.dispatcher.catch_up
        self.host = ShardHost(folder, self._annotate)
        brokers, cluster = settings.kafka.brokers, settings.consumer.cluster
        self.posts = PostQueue(
            KafkaDestination(settings, folder) if brokers else WriterDestination(inbox)
        )
        indexer = workers.Worker(self.metrics.worker_replaced)
        for part in (self.dispatcher, self.host, self.posts, indexer):
            stack.enter_context(closing(part))
        self._background(lambda: self._keep_snapshot_fresh(indexer))
        if cluster:
            self._background(lambda: follow_roster(folder, cluster, settings.kafka, self.stopping))
        if brokers:
            self._note_kafka(self.kafka)
            consumer = QueryConsumer(settings.kafka, self.store.id, self.dispatcher.submit)
            stack.callback(self._background(lambda: consumer.run(self.stopping)).join, 3)
        stack.callback(self.stopping.set)

    @property
    def ready(self) -> bool:
        return not self.settings.kafka.brokers or (
            self.kafka.connected and not self.kafka.replaying
        )

    def _annotate(self, store: StoreInfo) -> StoreInfo:
        """Adds this node's address and Kafka lag to a store's details, if it is the local store."""
        if self.store is None or store.id != self.store.id:
            return store
        lag = {f"{topic}/{number}": lag for (topic, number), lag in sorted(self.kafka.lag.items())}
        return store.model_copy(update={"url": self._url, "lag": lag})

    def _follow_writer(self) -> None:
        try:
            while True:
                match event := self._events.recv():
                    case events.StoreChanged():
                        self.store = event.store
                        self.metrics.store_changed(event.store)
                        self._changed.set()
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
        self.kafka = status
        if self.store:
            self.metrics.kafka(status, group=self.settings.consumer.cluster or self.store.id)

    def _keep_snapshot_fresh(self, indexer: workers.Worker) -> None:
        rest = _SHORTEST_REST
        while not self.stopping.wait(rest):
            began = time.monotonic()
            if self._changed.is_set() or self.settings.consumer.cluster:
                self._changed.clear()
                try:
                    indexer.run(None, indexing.refresh, self.folder, self.settings)
                except StreamerError as error:
                    self._changed.set()
                    if not self.stopping.is_set():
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

    def _await_writer(self) -> None:
        self._writer.join(_STOP_SECONDS)
        # The writer may be waiting for a broker that is down. Killing it is safe at any moment.
        self._writer.kill()
