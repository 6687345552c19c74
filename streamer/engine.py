"""Answers requests from the latest committed state, whatever transport they came by."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter

from storage.blocks import blocks
from storage.errors import StoreError
from storage.reader import Reader
from storage.scope import EVERYTHING, Scope
from storage.times import now
from streamer.batches import STATE_ERRORS, by_halves
from streamer.corpus.corpus import Corpus
from streamer.corpus.shard import LocalShard
from streamer.errors import (
    DeadlineError,
    InternalError,
    StateGoneError,
    StreamerError,
    UnreachableError,
)
from streamer.messages import in_blocks
from streamer.models.encoder import load_encoder
from streamer.models.toolkit import Toolkit
from streamer.operations import OPERATIONS
from streamer.records import Failure, Record, Reply, Request, scope_of
from streamer.settings import EngineSettings
from streamer.similarity.cache import EMBEDDED, IndexCache, RefreshPolicy
from streamer.similarity.evidence import Evidence

log = logging.getLogger(__name__)

Join = Callable[[LocalShard, Collection[str]], Corpus]
"""Joins a cluster's other stores to this one, leaving out those with the given ids."""

_ATTEMPTS = 3
_REPLIES = TypeAdapter(list[Reply])
_LATE = DeadlineError("The deadline passed before this request's turn came.")


@dataclass(frozen=True)
class _Attempt:
    """Describes one try at a batch, which leaves out the `missing` stores."""

    is_late: Callable[[], bool]
    missing: tuple[str, ...] = ()
    number: int = 1


class Engine:
    """An engine answers one batch of requests at a time.

    One that `hides_faults` logs an unexpected exception, and refuses only the request that met it.
    """

    def __init__(
        self,
        folder: Path | None,
        settings: EngineSettings,
        *,
        join: Join | None = None,
        refresh: RefreshPolicy = EMBEDDED,
        fetch_encoder: bool = True,
        hides_faults: bool = False,
    ) -> None:
        self._hides_faults = hides_faults
        self.toolkit, self._join = Toolkit(settings), join
        self._encoder = partial(load_encoder, settings.encoder, fetch=fetch_encoder)
        self._quotes = not settings.no_examples
        self._cache = IndexCache(folder, refresh)
        self._reader = Reader(folder) if folder else None
        self._shard = LocalShard(self._reader) if self._reader else None
        self._alone: Corpus | None = None  # Without a cluster, a corpus lasts for its commit.

    def reply(self, request: Request) -> Reply:
        return self.replies([request])[0]

    def replies(
        self, requests: Sequence[Request], is_late: Callable[[], bool] = lambda: False
    ) -> list[Reply]:
        """Answers requests in order, all from one committed state. A bad one fails alone.

        It asks `is_late` now and then, and from then on refuses the requests that are left.
        """
        return self._replies(requests, _Attempt(is_late))

    def evidence(self, without: Collection[str] = ()) -> Evidence:
        """Returns the latest committed state, which can be read until the next call."""
        if not (self._reader and self._shard):
            return Evidence(cache=self._cache, encoder=self._encoder)
        has_moved = self._reader.catch_up()
        if self._join:
            corpus = replace(self._join(self._shard, without), quotes=self._quotes)
        elif self._alone and not has_moved:
            corpus = self._alone
        else:
            corpus = self._alone = Corpus([self._shard], quotes=self._quotes)
        return Evidence(corpus, self._cache, encoder=self._encoder)

    def close(self) -> None:
        if self._reader:
            self._reader.close()

    def _replies(self, requests: Sequence[Request], attempt: _Attempt) -> list[Reply]:
        try:
            return self._from_one_state(requests, attempt) if requests else []
        except UnreachableError as error:
            lenient = [request for request in requests if request.allow_partial]
            without = replace(attempt, missing=(*attempt.missing, error.store))
            replies = iter(self._replies(lenient, without))
            return [
                next(replies) if request.allow_partial else Reply.refusing(request.id, error)
                for request in requests
            ]
        except StreamerError as error:
            if isinstance(error, StateGoneError) and attempt.number < _ATTEMPTS:
                return self._replies(requests, replace(attempt, number=attempt.number + 1))
            return [Reply.refusing(request.id, error) for request in requests]

    def _from_one_state(self, requests: Sequence[Request], attempt: _Attempt) -> list[Reply]:
        evidence, time = self.evidence(without=attempt.missing), now()
        groups: dict[tuple[str, Scope | None], list[int]] = defaultdict(list)
        for place, request in enumerate(requests):
            view = request.view
            groups[request.op, None if view is None else scope_of(view, time)].append(place)
        if len(groups) == 1:
            [(_, scope)] = groups
            return self._alike(requests, evidence, scope or EVERYTHING, attempt)
        replies: dict[int, Reply] = {}
        for (_, scope), places in groups.items():
            alike = [requests[place] for place in places]
            answered = self._alike(alike, evidence, scope or EVERYTHING, attempt)
            replies.update(zip(places, answered, strict=True))
        return [replies[place] for place in range(len(requests))]

    def _alike(
        self, requests: Sequence[Request], whole: Evidence, scope: Scope, attempt: _Attempt
    ) -> list[Reply]:
        """Answers requests that share an operation and a view."""
        operation = OPERATIONS[op := requests[0].op]
        outcomes: list[Record | StreamerError] = []
        try:
            if operation.needs_store and not self._reader:
                raise StoreError(f"There is no store, and {op} needs one. Name its folder.")
            evidence = whole.through(scope)
            handle = partial(self._handle, evidence=evidence)
            for block in in_blocks(requests) if operation.batched else blocks(requests, 1):
                outcomes += [_LATE] * len(block) if attempt.is_late() else by_halves(handle, block)
            replaying = evidence.corpus.totals.replaying
        except STATE_ERRORS:
            raise
        except StreamerError as error:
            return [Reply.refusing(request.id, error) for request in requests]
        gaps = {"missing_stores": attempt.missing, "replaying_stores": replaying}
        return _REPLIES.validate_python(
            [
                {"id": request.id, "error": Failure.of(outcome)}
                if isinstance(outcome, StreamerError)
                else {"id": request.id, "result": outcome, **gaps}
                for request, outcome in zip(requests, outcomes, strict=True)
            ]
        )

    def _handle(
        self, requests: Sequence[Request], evidence: Evidence
    ) -> Sequence[Record | StreamerError]:
        operation = OPERATIONS[requests[0].op]
        try:
            if operation.batched:
                return list(operation.handler(requests, evidence, self.toolkit))
            return [operation.handler(each, evidence, self.toolkit) for each in requests]
        except Exception as error:
            if isinstance(error, StreamerError) or not self._hides_faults:
                raise
            if len(requests) == 1:
                log.exception("A %s request failed", requests[0].op)
            raise InternalError from error
