"""Carries out a `forget` request on a running node, and waits for its whole cluster."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from threading import Event

from consumers.kafka.orders import issue
from consumers.service.workers import open_engine
from consumers.settings import ServiceSettings
from streamer.corpus import lookups
from streamer.corpus.request import ForgetRequest
from streamer.corpus.selection import Amount, Selection
from streamer.engine import Engine
from streamer.errors import DeadlineError, UnavailableError
from streamer.forgetting import result_of, selection_of
from streamer.ingest.orders import NOTE_PREFIX, Obeyed, Order
from streamer.records import Reply, Request

_PAUSE_SECONDS = 0.1


class Forgetter:
    """With brokers it publishes an order. Without, it hands the selection to `forget_here`."""

    def __init__(
        self, folder: Path, settings: ServiceSettings, forget_here: Callable[[Selection], Amount]
    ) -> None:
        self._folder, self._settings, self._forget_here = folder, settings, forget_here
        self._closed = Event()

    def answer(self, request: Request, seconds_left: float) -> Reply:
        assert isinstance(request, ForgetRequest)
        due = time.monotonic() + seconds_left
        with closing(open_engine(self._folder, self._settings)) as engine:
            preview = engine.reply(request.model_copy(update={"dry_run": True}))
            if preview.error or request.dry_run:
                return preview
            missing = preview.missing_stores
            selection = selection_of(request, engine.evidence(missing).corpus)
            if self._settings.kafka.brokers:
                amount = self._await(issue(self._settings, selection), engine, missing, due)
            else:
                amount = self._forget_here(selection)
            result = result_of(amount, engine.evidence(missing).corpus, dry_run=False)
        return preview.model_copy(update={"result": result})

    def close(self) -> None:
        self._closed.set()

    def _await(self, order: Order, engine: Engine, missing: list[str], due: float) -> Amount:
        while time.monotonic() < due and not self._closed.wait(_PAUSE_SECONDS):
            with suppress(UnavailableError):
                corpus = engine.evidence(missing).corpus
                if all(notes := lookups.purged_note(corpus, NOTE_PREFIX + order.id)):
                    # A node's cache also holds the others' text, as it was when that node purged.
                    lookups.discard_caches(corpus, corpus.totals.forgets)
                    done = (Obeyed.model_validate_json(note) for note in notes)
                    return sum((each.amount for each in done), Amount())
        raise DeadlineError(
            "The order to forget is recorded, and every store will carry it out, but not all have "
            "yet. `forget --dry-run` shows what is left."
        )
