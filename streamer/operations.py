"""Lists the operations in one table, which the engine, lanes, Python API and schema follow."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Iterable, Sequence
from enum import StrEnum
from functools import cached_property, reduce
from inspect import Parameter, Signature
from operator import or_
from pkgutil import resolve_name
from types import TracebackType
from typing import Annotated, Any, Generic, ParamSpec, Protocol, Self, TypeVar, cast, overload

from pydantic import Field, TypeAdapter

from streamer.calls import Call, SingleCall, call_of
from streamer.compression.request import CompressRequest, CompressResult
from streamer.corpus.request import ForgetRequest, ForgetResult, InfoRequest, InfoResult
from streamer.records import Record, Reply, Request
from streamer.repair.request import RepairRequest, RepairResult
from streamer.results import Results
from streamer.rules.discovery.request import ParaphrasesRequest, ParaphrasesResult
from streamer.rules.request import RuleRequest, RuleResult
from streamer.similarity.request import (
    NeighborsRequest,
    NeighborsResult,
    PhraseRequest,
    PhraseResult,
    SimilarityRequest,
    SimilarityResult,
    VectorsRequest,
    VectorsResult,
)
from streamer.summary.request import SummarizeRequest, SummarizeResult
from streamer.trends.request import DriftRequest, DriftResult, TrendingRequest, TrendingResult

P = ParamSpec("P")
Result = TypeVar("Result", bound=Record)
One = TypeVar("One", covariant=True)
Many = TypeVar("Many", covariant=True)
Awaited = Coroutine[Any, Any, One]
Texts = list[str] | tuple[str, ...]


class Method(Protocol[P, One, Many]):
    """An operation's method gives one result for texts, and a list of them for lists of texts."""

    @overload
    def __call__(self, *arguments: P.args, **options: P.kwargs) -> One: ...
    @overload
    def __call__(self, first: Texts, /, *more: Texts | str, **options: Any) -> Many: ...
    @overload
    def __call__(self, first: str, second: Texts, /, **options: Any) -> Many: ...


class Lane(StrEnum):
    """A service queues each lane's requests apart, so that slow ones do not hold up quick ones."""

    QUICK = "quick"
    SEARCH = "search"
    SCAN = "scan"
    PARSE = "parse"


class Operation(Generic[P, Result]):
    """An operation is one row of the table, and also the `Streamer` method that sends its request.

    The handler is given by name, since a client should not wait for numba and spaCy to load.
    It takes a request, the `Evidence` and the `Toolkit`. If it is `batched` it takes a sequence of
    requests with one view, and returns a result or a `StreamerError` for each.
    """

    def __init__(
        self,
        request: Callable[P, Request],
        result: type[Result],
        handler: str,
        lane: Lane,
        *,
        needs_store: bool = True,
        batched: bool = False,
    ) -> None:
        self.request, self.result, self.batched = cast(type[Request], request), result, batched
        self.lane, self.needs_store, self._handler = lane, needs_store, handler

    @cached_property
    def handler(self) -> Callable[..., Any]:
        return cast("Callable[..., Any]", resolve_name(f"streamer.{self._handler}"))

    @cached_property
    def signature(self) -> Signature:
        """Turns the request's fields into parameters. Those with `kw_only=False` are positional."""
        parameters = [
            Parameter(
                name,
                Parameter.POSITIONAL_OR_KEYWORD
                if each.kw_only is False
                else Parameter.KEYWORD_ONLY,
                default=Parameter.empty if each.is_required() else each.default,
                annotation=each.annotation,
            )
            for name, each in self.request.model_fields.items()
            if name != "op"
        ]
        parameters.sort(key=lambda each: (each.kind, each.name in Request.model_fields))
        return Signature(parameters, return_annotation=self.result)

    @overload
    def __get__(self, asked: "Streamer", owner: object) -> Method[P, Result, Results[Result]]: ...
    @overload
    def __get__(
        self, asked: "AsyncStreamer", owner: object
    ) -> Method[P, Awaited[Result], Awaited[Results[Result]]]: ...
    def __get__(self, asked: "Streamer | AsyncStreamer", owner: object) -> Any:
        def ask(*arguments: Any, **options: Any) -> Any:
            fields = self.signature.bind(*arguments, **options).arguments
            return asked._answer(call_of(self.request, fields))

        ask.__doc__ = self.request.__doc__
        ask.__signature__ = self.signature  # type: ignore[attr-defined]
        return ask


class OperationTable:
    """Gives the embedded store and the clients one method for each operation.

    The methods raise `StreamerError`. An option that is None takes the request's default. Lists in
    the place of texts give a list of results, and a lone text goes with each item of a list.
    """

    phrase = Operation(
        PhraseRequest, PhraseResult, "similarity.answers:phrase", Lane.QUICK, batched=True
    )
    similarity = Operation(
        SimilarityRequest,
        SimilarityResult,
        "similarity.answers:similarity",
        Lane.QUICK,
        needs_store=False,
        batched=True,
    )
    vectors = Operation(
        VectorsRequest, VectorsResult, "similarity.answers:vectors", Lane.QUICK, batched=True
    )
    neighbors = Operation(
        NeighborsRequest,
        NeighborsResult,
        "similarity.neighbors:neighbors",
        Lane.SEARCH,
        batched=True,
    )
    trending = Operation(TrendingRequest, TrendingResult, "trends.answers:trending", Lane.SCAN)
    drift = Operation(DriftRequest, DriftResult, "trends.answers:drift", Lane.SCAN)
    paraphrases = Operation(
        ParaphrasesRequest, ParaphrasesResult, "rules.discovery.answers:paraphrases", Lane.SEARCH
    )
    rule = Operation(
        RuleRequest, RuleResult, "rules.answers:rule", Lane.SEARCH, needs_store=False, batched=True
    )
    compress = Operation(
        CompressRequest,
        CompressResult,
        "compression.answers:compress",
        Lane.PARSE,
        needs_store=False,
        batched=True,
    )
    repair = Operation(
        RepairRequest, RepairResult, "repair.answers:repair", Lane.PARSE, needs_store=False
    )
    summarize = Operation(
        SummarizeRequest,
        SummarizeResult,
        "summary.answers:summarize",
        Lane.PARSE,
        needs_store=False,
    )
    info = Operation(InfoRequest, InfoResult, "similarity.info:info", Lane.QUICK)
    forget = Operation(ForgetRequest, ForgetResult, "forgetting:preview", Lane.SEARCH)


class Streamer(OperationTable, ABC):
    """A store and a client can each stand in for the other."""

    @abstractmethod
    def add(self, texts: Iterable[str]) -> None:
        """Adds texts to the stream, and returns once they are durable."""

    @abstractmethod
    def reply(self, request: Request) -> Reply:
        """Answers a request with the whole reply, which holds a refusal instead of raising it."""

    @abstractmethod
    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        """Answers requests of any operations together, in order. A bad one fails alone."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def _answer(self, call: Call) -> Any:
        if isinstance(call, SingleCall):
            return call.result([self.reply(*call.requests)])
        return call.result(self.replies(call.requests))


class AsyncStreamer(OperationTable, ABC):
    """Has the methods of `Streamer`, to be awaited."""

    @abstractmethod
    async def reply(self, request: Request) -> Reply:
        """Answers a request with the whole reply, which holds a refusal instead of raising it."""

    @abstractmethod
    async def replies(self, requests: Sequence[Request]) -> list[Reply]:
        """Answers requests of any operations together, in order. A bad one fails alone."""

    @abstractmethod
    async def close(self) -> None: ...

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        await self.close()

    async def _answer(self, call: Call) -> Any:
        if isinstance(call, SingleCall):
            return call.result([await self.reply(*call.requests)])
        return call.result(await self.replies(call.requests))


OPERATIONS: dict[str, Operation[..., Any]] = {
    name: row for name, row in vars(OperationTable).items() if isinstance(row, Operation)
}
_REQUEST_CLASSES: Any = reduce(or_, (row.request for row in OPERATIONS.values()))
ANY_REQUEST: TypeAdapter[Request] = TypeAdapter(
    Annotated[_REQUEST_CLASSES, Field(discriminator="op")]
)
