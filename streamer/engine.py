"""Answers requests from the latest committed state, whatever transport they came by."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from storage.errors import StoreError
from storage.reader import Reader
from storage.scope import Scope
from storage.times import now
from streamer.batches import STATE_ERRORS
from streamer.corpus.corpus import Corpus
from streamer.corpus.shard import LocalShard
from streamer.errors import StateGoneError, StreamerError, UnreachableError
from streamer.models.encoder import load_encoder
from streamer.models.toolkit import Toolkit
from streamer.operations import OPERATIONS
from streamer.records import Reply, Request, scope_of
from streamer.settings import EngineSettings
from streamer.similarity.cache import EMBEDDED, IndexCache, RefreshPolicy
from streamer.similarity.evidence import Evidence

Join = Callable[[LocalShard, Collection[str]], Corpus]
"""Joins a cluster's other stores to this one, leaving out those with the given ids."""

_ATTEMPTS = 3


class Engine:
    """An engine answers one batch of requests at a time."""

    def __init__(
        self,
        folder: Path | None,
        settings: EngineSettings,
        *,
        join: Join = lambda shard, _: Corpus([shard]),
        refresh: RefreshPolicy = EMBEDDED,
        fetch_encoder: bool = True,
    ) -> None:
        self.toolkit, self._join = Toolkit(settings), join
        self._encoder = partial(load_encoder, settings.encoder, fetch=fetch_encoder)
        self._quotes = not settings.no_examples
        self._cache = IndexCache(folder, refresh)
        self._reader = Reader(folder) if folder else None
        self._shard = LocalShard(self._reader) if self._reader else None

    def reply(self, request: Request) -> Reply:
        return self.replies([request])[0]

    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        """Answers requests in order, all from one committed state. A bad one fails alone."""
        return self._replies(requests, [], _ATTEMPTS)

    def evidence(self, without: Collection[str] = ()) -> Evidence:
        """Returns the latest committed state, which can be read until the next call."""
        if not (self._reader and self._shard):
            return Evidence(cache=self._cache, encoder=self._encoder)
        self._reader.catch_up()
        corpus = replace(self._join(self._shard, without), quotes=self._quotes)
        return Evidence(corpus, self._cache, encoder=self._encoder)

    def close(self) -> None:
        if self._reader:
            self._reader.close()

    def _replies(
        self, requests: Sequence[Request], missing: list[str], attempts: int
    ) -> list[Reply]:
        try:
            return self._from_one_state(requests, missing) if requests else []
        except UnreachableError as error:
            lenient = [request for request in requests if request.allow_partial]
            replies = iter(self._replies(lenient, [*missing, error.store], attempts))
            return [
                next(replies) if request.allow_partial else Reply.refusing(request.id, error)
                for request in requests
            ]
        except StreamerError as error:
            if isinstance(error, StateGoneError) and attempts > 1:
                return self._replies(requests, missing, attempts - 1)
            return [Reply.refusing(request.id, error) for request in requests]

    def _from_one_state(self, requests: Sequence[Request], missing: list[str]) -> list[Reply]:
        evidence, time = self.evidence(without=missing), now()
        groups: dict[tuple[str, Scope], list[int]] = defaultdict(list)
        for place, request in enumerate(requests):
            groups[request.op, scope_of(request.view, time)].append(place)
        replies: dict[int, Reply] = {}
        for (_, scope), places in groups.items():
            alike = [requests[place] for place in places]
            replies.update(zip(places, self._alike(alike, evidence, scope, missing), strict=True))
        return [replies[place] for place in range(len(requests))]

    def _alike(
        self, requests: Sequence[Request], whole: Evidence, scope: Scope, missing: list[str]
    ) -> list[Reply]:
        """Answers requests that share an operation and a view."""
        operation = OPERATIONS[op := requests[0].op]
        try:
            if operation.needs_store and not self._reader:
                raise StoreError(f"There is no store, and {op} needs one. Name its folder.")
            evidence = whole.through(scope)
            outcomes = operation.answer(requests, evidence, self.toolkit)
            replaying = list(evidence.corpus.totals.replaying)
        except STATE_ERRORS:
            raise
        except StreamerError as error:
            return [Reply.refusing(request.id, error) for request in requests]
        return [
            Reply.refusing(request.id, outcome)
            if isinstance(outcome, StreamerError)
            else Reply(
                id=request.id, result=outcome, missing_stores=missing, replaying_stores=replaying
            )
            for request, outcome in zip(requests, outcomes, strict=True)
        ]
