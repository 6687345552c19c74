"""Delivers texts that were posted over HTTP to the writer process or to the sentences topic."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import reduce
from multiprocessing.connection import Connection
from operator import or_
from pathlib import Path
from queue import SimpleQueue
from threading import BoundedSemaphore, Lock
from typing import Protocol

from consumers.cluster.peers import Peers
from consumers.kafka.backlog import Backlog
from consumers.kafka.keys import routing
from consumers.kafka.messages import ALREADY_READ, encode_texts
from consumers.kafka.sender import Sender
from consumers.service.writer_process import Post
from consumers.settings import ServiceSettings
from storage.reader import Reader
from streamer.corpus import lookups
from streamer.corpus.selection import Amount, Selection
from streamer.corpus.shard import LocalShard
from streamer.errors import BusyError, UnavailableError
from streamer.ingest import coverage
from streamer.ingest.coverage import Coverage
from streamer.ingest.receipts import Receipt, content_of
from streamer.ingest.texts import Texts

_MOST_WAITING = 64
_POSTS_PER_COMMIT = 16
_KEY_LOCKS = 256


class Destination(Protocol):
    def deliver(self, post: Post) -> None:
        """Returns once the posted text is durable. Many threads may call this at once."""

    def close(self) -> None: ...


class PostQueue:
    def __init__(self, destination: Destination) -> None:
        self._destination = destination
        self._threads = ThreadPoolExecutor(_POSTS_PER_COMMIT, "post")
        self._room = BoundedSemaphore(_MOST_WAITING)

    def submit(self, texts: list[Texts], key: bytes | None) -> Future[None]:
        if not self._room.acquire(blocking=False):
            raise BusyError("The service is busy: too many posts are waiting. Try again shortly.")
        delivered = self._threads.submit(self._destination.deliver, Post(texts, key, time.time()))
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

    def forget(self, selection: Selection) -> Amount:
        with self._lock:
            try:
                self._inbox.send(selection)
                amount: Amount = self._inbox.recv()
            except (OSError, EOFError):
                raise UnavailableError("The writer has stopped. Ask it to forget again.") from None
        return amount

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
    """Sends posts to the sentences topic, unless their idempotency key was used before.

    A store has a receipt for each key that it has counted. Later uses are found in the topic.
    """

    def __init__(self, settings: ServiceSettings, folder: Path) -> None:
        self._sender, self._backlog = Sender(settings.kafka), Backlog(settings.kafka)
        self._peers, self._reader, self._lock = Peers(settings), Reader(folder), Lock()
        self._key_locks = [Lock() for _ in range(_KEY_LOCKS)]

    def deliver(self, post: Post) -> None:
        value = encode_texts(post.texts)
        if not post.key:
            self._sender.send(value, **routing(None, ALREADY_READ))
            return
        receipt, message = Receipt.of(post.key, content_of(post.texts)), Receipt.of(post.key, value)
        with self._key_locks[hash(post.key) % _KEY_LOCKS]:
            # The offsets are read first, so that the receipts cover at least those.
            coverages = map(Coverage.model_validate_json, self._notes(coverage.NOTE))
            counted = reduce(or_, coverages, Coverage())
            if receipt.repeats(next(iter(self._notes(receipt.note)), None)):
                return
            message.require_same_text(self._backlog.known_use(message.note, counted))
            sent = self._sender.send(value, **routing(post.key, ALREADY_READ))
            first = self._backlog.first_use(message.note, counted, sent.partition, sent.offset)
            message.require_same_text(first)

    def close(self) -> None:
        self._sender.close()
        self._backlog.close()
        self._peers.close()
        with self._lock:
            self._reader.close()

    def _notes(self, key: str) -> list[str]:
        """Returns a note from each store of the cluster that has it."""
        with self._lock:
            self._reader.catch_up()
            own, others = self._reader.note(key), self._peers.others(LocalShard(self._reader))
        notes = [own, *(other.run(lookups.note, key) for other in others.values())]
        return list(filter(None, notes))
