"""The typed Python API that the embedded store and the remote client share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from types import TracebackType
from typing import Any, Self, cast, overload

from pydantic import ValidationError

from streamer.compression.request import CompressRequest, CompressResult, Style
from streamer.info import InfoRequest, InfoResult
from streamer.records import Record
from streamer.repair.request import RepairRequest, RepairResult, SummarizeRequest, SummarizeResult
from streamer.requests import REQUEST, Reply, Request, explain
from streamer.rules.request import RuleRequest, RuleResult
from streamer.settings import Model
from streamer.similarity.request import (
    NeighborsRequest,
    NeighborsResult,
    PhraseRequest,
    PhraseResult,
    SimilarityRequest,
    SimilarityResult,
)

Translations = Mapping[str, Sequence[str]]


class Streamer(ABC):
    """Methods raise `StreamerError`. Options left as None take the request's default."""

    @abstractmethod
    def add(self, texts: Iterable[str]) -> None:
        """Returns once the texts are durable."""

    @abstractmethod
    def reply(self, request: Request) -> Reply:
        """The whole reply, with a refusal in it rather than raised."""

    @abstractmethod
    def close(self) -> None: ...

    def phrase(self, phrase: str) -> PhraseResult:
        return cast(PhraseResult, self._ask("phrase", phrase=phrase))

    def similarity(
        self, a: str, b: str, *, model: Model | str | None = None, explain: bool = False
    ) -> SimilarityResult:
        return cast(
            SimilarityResult, self._ask("similarity", a=a, b=b, model=model, explain=explain)
        )

    def neighbors(
        self,
        phrase: str,
        *,
        k: int | None = None,
        model: Model | str | None = None,
        min_count: int | None = None,
        unfiltered: bool = False,
    ) -> NeighborsResult:
        options = {"k": k, "model": model, "min_count": min_count, "unfiltered": unfiltered}
        return cast(NeighborsResult, self._ask("neighbors", phrase=phrase, **options))

    def rule(self, rule: str, *, model: Model | str | None = None) -> RuleResult:
        return cast(RuleResult, self._ask("rule", rule=rule, model=model))

    def compress(
        self,
        text: str,
        *,
        ratio: float | None = None,
        max_words: int | None = None,
        max_chars: int | None = None,
        keep: Sequence[str] = (),
        nbest: int | None = None,
        style: Style | str | None = None,
    ) -> CompressResult:
        length = {"ratio": ratio, "max_words": max_words, "max_chars": max_chars}
        result = self._ask("compress", text=text, keep=keep, nbest=nbest, style=style, **length)
        return cast(CompressResult, result)

    def repair(self, translations: Translations, *, base: str | None = None) -> RepairResult:
        return cast(RepairResult, self._ask("repair", translations=translations, base=base))

    def summarize(
        self, documents: Sequence[str | Translations], *, max_words: int | None = None
    ) -> SummarizeResult:
        return cast(
            SummarizeResult, self._ask("summarize", documents=documents, max_words=max_words)
        )

    def info(self) -> InfoResult:
        return self.ask(InfoRequest())

    @overload
    def ask(self, request: PhraseRequest) -> PhraseResult: ...
    @overload
    def ask(self, request: SimilarityRequest) -> SimilarityResult: ...
    @overload
    def ask(self, request: NeighborsRequest) -> NeighborsResult: ...
    @overload
    def ask(self, request: RuleRequest) -> RuleResult: ...
    @overload
    def ask(self, request: CompressRequest) -> CompressResult: ...
    @overload
    def ask(self, request: RepairRequest) -> RepairResult: ...
    @overload
    def ask(self, request: SummarizeRequest) -> SummarizeResult: ...
    @overload
    def ask(self, request: InfoRequest) -> InfoResult: ...
    def ask(self, request: Request) -> Record:
        return self.reply(request).unwrap()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def _ask(self, op: str, **fields: Any) -> Record:
        given = {name: value for name, value in fields.items() if value is not None}
        try:
            request = REQUEST.validate_python({"op": op, **given})
        except ValidationError as error:
            raise explain(error) from None
        return self.reply(request).unwrap()
