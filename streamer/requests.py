"""Every request and reply, whatever the transport."""

from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, SerializeAsAny, TypeAdapter, ValidationError
from pydantic_core import from_json

from storage.errors import DamagedStoreError, StoreError
from streamer.compression.request import CompressRequest, CompressResult
from streamer.errors import (
    BusyError,
    ConflictError,
    DeadlineError,
    InputError,
    LimitError,
    StreamerError,
    UnavailableError,
)
from streamer.info import InfoRequest, InfoResult
from streamer.limits import MAX_MESSAGE_BYTES
from streamer.records import Record
from streamer.repair.request import RepairRequest, RepairResult, SummarizeRequest, SummarizeResult
from streamer.rules.request import RuleRequest, RuleResult
from streamer.similarity.request import (
    NeighborsRequest,
    NeighborsResult,
    PhraseRequest,
    PhraseResult,
    SimilarityRequest,
    SimilarityResult,
)

Request = (
    PhraseRequest
    | SimilarityRequest
    | NeighborsRequest
    | RuleRequest
    | CompressRequest
    | RepairRequest
    | SummarizeRequest
    | InfoRequest
)
RESULTS: dict[str, type[Record]] = {
    "phrase": PhraseResult,
    "similarity": SimilarityResult,
    "neighbors": NeighborsResult,
    "rule": RuleResult,
    "compress": CompressResult,
    "repair": RepairResult,
    "summarize": SummarizeResult,
    "info": InfoResult,
}
REQUEST: TypeAdapter[Request] = TypeAdapter(
    Annotated[Request, Field(discriminator="op")], config={"title": "request"}
)

_ERRORS = {
    kind.code: kind
    for kind in (
        BusyError,
        ConflictError,
        DamagedStoreError,
        DeadlineError,
        InputError,
        LimitError,
        StoreError,
        UnavailableError,
    )
}
_PAST_A_LIMIT = {"less_than_equal", "string_too_long", "too_long"}


class Failure(Record):
    code: str
    message: str

    def as_error(self) -> StreamerError:
        return _ERRORS.get(self.code, StreamerError)(self.message)


class Reply(Record):
    """Holds a result or an error."""

    id: JsonValue = None
    result: SerializeAsAny[Record] | None = Field(default=None, exclude_if=lambda it: it is None)
    error: Failure | None = Field(default=None, exclude_if=lambda it: it is None)
    missing_stores: list[str] = Field(
        default=[],
        exclude_if=lambda it: not it,
        description="Marks a partial answer: the stores that it leaves out.",
    )
    replaying_stores: list[str] = Field(
        default=[],
        exclude_if=lambda it: not it,
        description="Marks a partial answer: the restored stores that still lack some text.",
    )

    @classmethod
    def refusing(cls, request_id: JsonValue, error: StreamerError) -> Self:
        return cls(id=request_id, error=Failure(code=error.code, message=str(error)))

    @classmethod
    def decode(cls, raw: bytes, op: str) -> Self:
        fields = from_json(raw)
        if "result" in fields:
            fields["result"] = RESULTS[op].model_validate(fields["result"])
        return cls.model_validate(fields)

    def unwrap(self) -> Record:
        if self.result is not None:
            return self.result
        raise self.error.as_error() if self.error else UnavailableError("The reply is empty.")

    def encode(self) -> bytes:
        return self.model_dump_json().encode()


def decode_request(raw: bytes) -> Request | Reply:
    """The request, or the reply that refuses it."""
    request_id = None
    try:
        fields = decode_object(raw)
        request_id = Reply(id=fields.get("id")).id
        return REQUEST.validate_python(fields)
    except ValidationError as error:
        return Reply.refusing(request_id, explain(error))
    except InputError as error:
        return Reply.refusing(request_id, error)


def decode_object(raw: bytes) -> dict[str, Any]:
    if len(raw) > MAX_MESSAGE_BYTES:
        raise LimitError("A request may hold 1 MiB at most.")
    try:
        fields = from_json(raw.decode("utf-8-sig"), allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"The request is not JSON in UTF-8: {error}.") from None
    if not isinstance(fields, dict):
        raise InputError("A request is a JSON object.")
    return fields


def explain(error: ValidationError) -> InputError:
    """Names the first few fields that are wrong, and what is wrong with each."""
    problems = error.errors(include_input=False)[:3]
    if problems[0]["type"].startswith("union_tag"):
        return InputError(f"op: should be one of {', '.join(RESULTS)}.")
    notes = []
    for problem in problems:
        # A path through the union of requests starts with the op.
        field = ".".join(map(str, problem["loc"][error.title == "request" :]))
        note = problem["msg"].removeprefix("Value error, ")
        note = "unknown field" if problem["type"] == "extra_forbidden" else note
        notes.append(f"{field[:80]}: {note}" if field else note)
    kind = LimitError if problems[0]["type"] in _PAST_A_LIMIT else InputError
    return kind("; ".join(notes) + ".")
