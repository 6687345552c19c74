"""Delivers texts that were posted over HTTP to the writer process or to the sentences topic."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from threading import BoundedSemaphore, Lock
from typing import Protocol

from consumers.cluster.peers import Peers
from consumers.kafka.keys import routing
from consumers.kafka.messages import encode_message
from consumers.kafka.sender import Sender
from consumers.service.writer_process import Post
from consumers.settings import ServiceSettings
from storage.reader import Reader
from streamer.corpus import lookups
from streamer.corpus.shard import LocalShard
from streamer.errors import BusyError, UnavailableError
from streamer.ingest.receipts import Receipt

_MOST_WAITING = 64
_POSTS_PER_COMMIT = 16


class Destination(Protocol):
    def deliver(self, post: Post) -> None:
        """Returns once the posted text is durable. Many threads may call this at once."""

    def close(self) -> None: ...


class PostQueue:
    def __init__(self, destination: Destination) -> None:
        self._destination = destination
        self._threads = ThreadPoolExecutor(_POSTS_PER_COMMIT, "post")
        self._room = BoundedSemaphore(_MOST_WAITING)

    def submit(self, text: str, key: bytes | None) -> Future[None]:
        if not self._room.acquire(blocking=False):
            raise BusyError("The service is busy: too many posts are waiting. Try again shortly.")
        delivered = self._threads.submit(self._destination.deliver, Post(text, key, time.time()))
        delivered.add_done_callback(lambda _: self._room.release())
        return delivered

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._destination.close()


class WriterDestination:
    """Pipes posts to the writer process. All that are waiting go together, to share one commit."""

    def __init__(self, inbox: Connection) -> None:
        self._inbox, self._lock = inbox, Lock()
        self._waiting: SimpleQueue[tuple[Post, Future[Exception | None]]] = SimpleQueue()

    def deliver(self, post: Post) -> None:
        outcome: Future[Exception | None] = Future()
        self._waiting.put((post, outcome))
        with self._lock:
            if not outcome.done():
                self._send_waiting()
        if error := outcome.result():
            raise error

    def close(self) -> None:
        """Does nothing, because the node owns the pipe and closes it."""

    def _send_waiting(self) -> None:
        group = [self._waiting.get() for _ in range(self._waiting.qsize())]
        try:
            self._inbox.send([post for post, _ in group])
            errors = self._inbox.recv()
        except (OSError, EOFError):
            message = "The writer has stopped. Send the text again, with the same idempotency key."
            errors = [UnavailableError(message) for _ in group]
        for (_, outcome), error in zip(group, errors, strict=True):
            outcome.set_result(error)


class KafkaDestination:
    """Sends posts to the sentences topic, unless a store has counted their idempotency key.

    Each store counts a key only once, but a repeat could reach another store after a rebalance.
    """

    def __init__(self, settings: ServiceSettings, folder: Path) -> None:
        self._producer, self._peers = Sender(settings.kafka), Peers(settings)
        self._reader, self._lock = Reader(folder), Lock()

    def deliver(self, post: Post) -> None:
        if not (
            post.key
            and Receipt.of(post.key, post.text).repeats(
                self._note_in_any_store(Receipt.of(post.key, post.text).note)
            )
        ):
            self._producer.send(encode_message(post.text), **routing(post.key))

    def close(self) -> None:
        self._producer.close()
        self._peers.close()
        with self._lock:
            self._reader.close()

    def _note_in_any_store(self, key: str) -> str | None:
        with self._lock:
            self._reader.catch_up()
            own, others = self._reader.note(key), self._peers.others(LocalShard(self._reader))
        return own or next(
            filter(None, (other.run(lookups.note, key) for other in others.values())), None
        )
