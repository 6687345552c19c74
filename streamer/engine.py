"""Answers a request from the latest committed state, whatever transport it came by."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from storage.errors import StoreError
from storage.reader import Reader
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
    """An engine answers one request at a time."""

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
        operation = OPERATIONS[request.op]
        scope, missing = scope_of(request.view), list[str]()
        attempts = 0
        while True:
            try:
                if operation.needs_store and not self._reader:
                    raise StoreError(
                        f"There is no store, and {request.op} needs one. Name its folder."
                    )
                evidence = self.evidence(without=missing).through(scope)
                return Reply(
                    id=request.id,
                    result=operation.handler(request, evidence, self.toolkit),
                    missing_stores=missing,
                    replaying_stores=list(evidence.corpus.totals.replaying),
                )
            except StreamerError as error:
                attempts += isinstance(error, StateGoneError)
                if isinstance(error, UnreachableError) and request.allow_partial:
                    missing.append(error.store)
                elif not isinstance(error, StateGoneError) or attempts == _ATTEMPTS:
                    return Reply.refusing(request.id, error)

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
