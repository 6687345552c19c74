"""Runs the process that writes the store, with texts from Kafka or from HTTP posts."""

import logging
import os
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from consumers import garbage_collection
from consumers.events import Committed, Event, Failed, Report, StoreChanged
from consumers.kafka.sentence_consumer import SentenceConsumer
from consumers.service.logs import log_as_json
from consumers.service.warm_up import warm_up_writer
from consumers.settings import ServiceSettings
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.selection import Selection
from streamer.errors import InputError, StreamerError
from streamer.ingest.learner import Learner
from streamer.ingest.orders import forget_here
from streamer.ingest.processes import follow_parent
from streamer.ingest.receipts import add_once, drop_old_receipts
from streamer.ingest.texts import Texts

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Post:
    texts: list[Texts]
    key: bytes | None
    arrived: float


def write(
    folder: Path,
    settings: ServiceSettings,
    url: str,
    parent: int,
    inbox: Connection,
    events: Connection,
) -> None:
    """Adds incoming texts to the store until the main process closes its end of the inbox."""
    follow_parent(parent)
    log_as_json()
    os.nice(10)  # on a busy machine, a query should not wait behind a commit
    try:
        with Learner(folder, settings.ingest, settings.engine.pipeline) as learner:
            if settings.consumer.replace:
                take_id(learner, settings.consumer.replace)
            warm_up_writer()
            garbage_collection.tune_for_long_run()

            def report(event: Event) -> None:
                if isinstance(event, Committed):
                    events.send(StoreChanged(*lookups.stores(Corpus.of(learner.writer))))
                events.send(event)

            report(StoreChanged(*lookups.stores(Corpus.of(learner.writer))))
            if settings.kafka.brokers:
                SentenceConsumer(learner, settings, url, report, stopping=inbox.poll).run()
            else:
                _take_posts(learner, inbox, report, settings.consumer.key_days)
    except StreamerError as error:
        events.send(Failed(str(error)))
    except Exception:
        log.exception("The writer failed")


def take_id(learner: Learner, store: str) -> None:
    """Gives an empty store a lost store's id, so that it replays all that the lost one counted."""
    if (change := learner.writer.change()).manifest.id == store:
        return
    if any(corpus.tokens for corpus in change.manifest.corpora.values()):
        raise InputError(
            f"--replace needs an empty folder, and {learner.writer.folder} holds text."
        )
    change.manifest.id = store
    learner.writer.commit(change)


def _take_posts(learner: Learner, inbox: Connection, report: Report, key_days: float) -> None:
    """Commits each list of posts from the inbox, then replies with each post's error or None.

    The inbox may also hold a selection to forget.
    """
    while True:
        drop_old_receipts(learner.writer, key_days)
        if not inbox.poll(1):
            learner.maintenance.step()
            continue
        try:
            posts: list[Post] | Selection = inbox.recv()
        except EOFError:
            return
        if isinstance(posts, Selection):
            amount = forget_here(learner, posts)
            log.info("Forgot %d texts", amount.texts)
            report(StoreChanged(*lookups.stores(Corpus.of(learner.writer))))
            inbox.send(amount)
            continue
        errors = [_add(learner, post) for post in posts]
        began = time.monotonic()
        batch = learner.commit()
        freshness = time.time() - posts[0].arrived
        report(Committed.of(batch, time.monotonic() - began, freshness, {}))
        inbox.send(errors)


def _add(learner: Learner, post: Post) -> InputError | None:
    try:
        add_once(learner, post.texts, post.key)
    except InputError as error:
        return error
    return None
