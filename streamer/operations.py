"""Lists the operations in one table, which the engine, lanes, Python API and schema follow."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from functools import cached_property, reduce
from inspect import Parameter, Signature
from operator import or_
from pkgutil import resolve_name
from types import TracebackType
from typing import Annotated, Any, Generic, ParamSpec, Self, TypeVar, cast

from pydantic import Field, TypeAdapter, ValidationError

from streamer.batches import by_halves, one_by_one
from streamer.compression.request import CompressRequest, CompressResult
from streamer.corpus.request import ForgetRequest, ForgetResult, InfoRequest, InfoResult
from streamer.errors import InputError, StreamerError, explain
from streamer.records import Record, Reply, Request, decode_object
from streamer.repair.request import RepairRequest, RepairResult
from streamer.rules.discovery.request import ParaphrasesRequest, ParaphrasesResult
from streamer.rules.request import RuleRequest, RuleResult
from streamer.similarity.request import (
    NeighborsRequest,
    NeighborsResult,
    PhraseRequest,
    PhraseResult,
    SimilarityRequest,
    SimilarityResult,
)
from streamer.summary.request import SummarizeRequest, SummarizeResult
from streamer.trends.request import DriftRequest, DriftResult, TrendingRequest, TrendingResult

P = ParamSpec("P")
Result = TypeVar("Result", bound=Record)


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

    def answer(self, requests: Sequence[Request], *given: object) -> list[Result | StreamerError]:
        """Runs the handler on requests with one view, given the `Evidence` and the `Toolkit`."""
        if self.batched:
            return by_halves(lambda some: self.handler(some, *given), requests)
        return one_by_one(lambda request: self.handler(request, *given), requests)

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

    def __get__(self, streamer: "Streamer", owner: object) -> Callable[P, Result]:
        def ask(*arguments: P.args, **options: P.kwargs) -> Result:
            fields = self.signature.bind(*arguments, **options).arguments
            given = {name: value for name, value in fields.items() if value is not None}
            try:
                request = self.request.model_validate(given)
            except ValidationError as error:
                raise explain(error) from None
            return cast(Result, streamer.reply(request).unwrap())

        ask.__doc__ = self.request.__doc__
        ask.__signature__ = self.signature  # type: ignore[attr-defined]
        return ask


class Streamer(ABC):
    """Gives the embedded store and the remote client one method for each operation.

    Its methods raise `StreamerError`. An option that is None takes the request's default.
    """

    phrase = Operation(PhraseRequest, PhraseResult, "similarity.answers:phrase", Lane.QUICK)
    similarity = Operation(
        SimilarityRequest,
        SimilarityResult,
        "similarity.answers:similarity",
        Lane.QUICK,
        needs_store=False,
    )
    neighbors = Operation(
        NeighborsRequest, NeighborsResult, "similarity.answers:neighbors", Lane.SEARCH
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

    @abstractmethod
    def add(self, texts: Iterable[str]) -> None:
        """Adds texts to the stream, and returns once they are durable."""

    @abstractmethod
    def reply(self, request: Request) -> Reply:
        """Answers a request with the whole reply, which holds a refusal instead of raising it."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()


OPERATIONS: dict[str, Operation[..., Any]] = {
    name: row for name, row in vars(Streamer).items() if isinstance(row, Operation)
}
_REQUEST_CLASSES: Any = reduce(or_, (row.request for row in OPERATIONS.values()))
ANY_REQUEST: TypeAdapter[Request] = TypeAdapter(
    Annotated[_REQUEST_CLASSES, Field(discriminator="op")]
)


def decode_request(raw: bytes) -> Request | Reply:
    """Returns the request that some JSON holds, or else the reply that refuses it."""
    request_id = None
    try:
        fields = decode_object(raw)
        request_id = Reply(id=fields.get("id")).id
        if not isinstance(op := fields.get("op"), str) or op not in OPERATIONS:
            raise InputError(f"op: should be one of {', '.join(OPERATIONS)}.")
        return OPERATIONS[op].request.model_validate(fields)
    except ValidationError as error:
        return Reply.refusing(request_id, explain(error))
    except InputError as error:
        return Reply.refusing(request_id, error)
