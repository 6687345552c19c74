"""The one function that answers a request, whatever transport it came by."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from storage.errors import StoreError
from storage.manifest import FORMAT
from storage.reader import Reader
from streamer.compression.request import CompressRequest
from streamer.errors import MovedOnError, StreamerError, UnreachableError
from streamer.evidence import Evidence
from streamer.info import Holdings, InfoRequest, InfoResult
from streamer.records import Record
from streamer.repair.request import RepairRequest, SummarizeRequest
from streamer.requests import Reply, Request
from streamer.rules.answer import answer_rule
from streamer.rules.request import RuleRequest
from streamer.settings import EngineSettings
from streamer.similarity.answers import answer_neighbors, answer_phrase, answer_similarity
from streamer.similarity.derived import EMBEDDED, Derived, Patience
from streamer.similarity.request import NeighborsRequest, PhraseRequest, SimilarityRequest
from streamer.sources.shard import Shard
from streamer.sources.source import Source

if TYPE_CHECKING:
    from streamer.compression.compressor import Compressor
    from streamer.repair.repairer import Repairer
    from streamer.text.parser import Parser

Join = Callable[[Shard, Collection[str]], Source]
"""Adds the other stores of a cluster to this one, but for those with the given ids."""

_ATTEMPTS = 3


@dataclass(frozen=True)
class _OpenStore:
    reader: Reader
    shard: Shard
    derived: Derived


class Engine:
    """Answers one request at a time."""

    def __init__(
        self,
        folder: Path | None,
        settings: EngineSettings,
        *,
        join: Join = lambda shard, _: shard,
        patience: Patience = EMBEDDED,
    ) -> None:
        self._settings, self._join = settings, join
        self._store: _OpenStore | None = None
        if folder:
            reader = Reader(folder)
            self._store = _OpenStore(reader, Shard(reader), Derived(reader, patience))

    def reply(self, request: Request) -> Reply:
        missing: list[str] = []
        attempts = 0
        while True:
            try:
                evidence = self.evidence(without=missing)
                return Reply(
                    id=request.id,
                    result=self._answer(request, evidence),
                    missing_stores=missing,
                    replaying_stores=list(evidence.totals.replaying),
                )
            except StreamerError as error:
                if isinstance(error, UnreachableError) and request.allow_partial:
                    missing.append(error.store)
                elif not isinstance(error, MovedOnError) or (attempts := attempts + 1) == _ATTEMPTS:
                    return Reply.refusing(request.id, error)

    def evidence(self, without: Collection[str] = ()) -> Evidence:
        """The latest committed state. It lasts until the next call."""
        if self._store is None:
            return Evidence()
        self._store.reader.catch_up()
        return Evidence(self._join(self._store.shard, without), self._store.derived.basis)

    def close(self) -> None:
        if self._store:
            self._store.reader.close()

    def _answer(self, request: Request, evidence: Evidence) -> Record:
        match request:
            case CompressRequest():
                with self._parser.scope():
                    return self._compressor.compress(request, evidence)
            case RepairRequest():
                with self._parser.scope():
                    return self._repairer.repair(request, evidence)
            case SummarizeRequest():
                with self._parser.scope():
                    return self._repairer.summarize(request, evidence)
        if self._store is None:
            raise StoreError(f"There is no store, and {request.op} needs one. Name its folder.")
        match request:
            case PhraseRequest():
                return answer_phrase(request, evidence)
            case SimilarityRequest():
                return answer_similarity(request, evidence)
            case NeighborsRequest():
                return answer_neighbors(request, evidence, self._store.derived.index)
            case RuleRequest():
                return answer_rule(request, evidence)
            case InfoRequest():
                return _describe(evidence)

    # These three are imported late, since spaCy takes a second that other requests need not wait.

    @cached_property
    def _parser(self) -> "Parser":
        from streamer.text.parser import Parser

        return Parser(self._settings.pipeline)

    @cached_property
    def _compressor(self) -> "Compressor":
        from streamer.compression.compressor import Compressor

        return Compressor(self._parser, self._settings)

    @cached_property
    def _repairer(self) -> "Repairer":
        from streamer.repair.repairer import Repairer

        return Repairer(self._parser, self._settings, self._compressor)


def _describe(evidence: Evidence) -> InfoResult:
    stores = evidence.source.describe()
    totals = {name: sum(getattr(store, name) for store in stores) for name in Holdings.model_fields}
    recipe = evidence.source.recipe
    return InfoResult(**totals, format=FORMAT, recipe=recipe, models=recipe.models, stores=stores)
