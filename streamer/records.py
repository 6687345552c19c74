"""Defines what all requests, results and replies have in common, whatever the transport."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    JsonValue,
    SerializeAsAny,
    field_validator,
    model_validator,
)

from storage.scope import EVERYTHING, Scope
from storage.times import moment_of, now
from streamer.errors import StreamerError, UnavailableError, error_of
from streamer.settings import STREAM_MODELS, Model
from streamer.text.times import read_bound

Place = Literal["left", "right", "near"]
Period = Literal["hour", "day", "week", "month", "year"]


def parsed_as(kind: object) -> GetPydanticSchema:
    """Lets a field be typed as what callers may pass, and still be validated as `kind`."""
    return GetPydanticSchema(lambda _, generate: generate(kind))


ModelName = Annotated[str, parsed_as(Model)]


class Record(BaseModel, Mapping[str, Any]):
    # It is also a mapping of its fields, so that pandas makes a frame of a list of records.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:  # type: ignore[override]
        return iter(type(self).model_fields)

    def __len__(self) -> int:
        return len(type(self).model_fields)

    def __bool__(self) -> bool:
        return True

    def encode(self) -> bytes:
        """Returns the record as JSON."""
        return self.__pydantic_serializer__.to_json(self)


class View(Record):
    """Narrows the stream to a period, to some sources, or to both."""

    model_config = ConfigDict(str_min_length=0)  # As in `Request`.

    since: str | None = Field(
        default=None,
        description="Only text from this time on: ISO 8601, or a span back such as `7d`.",
    )
    until: str | None = Field(default=None, description="Only text from before this time.")
    source: str | list[str] | None = Field(
        default=None, description="Only text from this source, or from these."
    )

    def pinned(self) -> Self:
        """Returns the view with each span replaced by the time that it names now."""
        time, bounds = now(), self.model_dump(include={"since", "until"}, exclude_none=True)
        fixed = {
            name: moment_of(read_bound(text, time)).isoformat() for name, text in bounds.items()
        }
        return self.model_copy(update=fixed)

    @field_validator("since", "until", mode="before")
    @classmethod
    def _check_time(cls, time: object) -> object:
        time = time.isoformat() if isinstance(time, date) else time
        if isinstance(time, str):
            read_bound(time, now())
        return time

    @field_validator("source")
    @classmethod
    def _check_source(cls, source: str | list[str] | None) -> str | list[str] | None:
        if source in ("", []) or (isinstance(source, list) and "" in source):
            raise ValueError("should not be empty")
        return source

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if (scope := scope_of(self)).since > scope.until:
            raise ValueError("`since` is later than `until`")
        return self


def scope_of(view: View | None, time: int | None = None) -> Scope:
    """Returns the part of the stream that a view names at a time, which by default is now."""
    if view is None:
        return EVERYTHING
    time = now() if time is None else time
    sources = [view.source] if isinstance(view.source, str) else view.source
    return Scope(
        read_bound(view.since, time) if view.since else EVERYTHING.since,
        read_bound(view.until, time) if view.until else EVERYTHING.until,
        tuple(sorted(set(sources))) if sources else None,
    )


class Request(Record):
    # With any bound on strings, pydantic refuses the lone surrogates that UTF-8 cannot hold.
    model_config = ConfigDict(str_min_length=0)

    id: JsonValue = Field(default=None, description="Any value. The reply repeats it.")
    allow_partial: bool = Field(
        default=False, description="In a cluster, answer even if a store cannot be reached."
    )
    view: View | None = Field(default=None, description="Read only this part of the stream.")
    op: str = Field(default="", init=False)


class Scores(Record):
    """Holds a similarity under each model. It is None where the model has no evidence."""

    ngram: float | None = Field(default=None, description="Null without evidence.")
    syntax: float | None = Field(
        default=None, description="Null without evidence, or if the store lacks this model."
    )
    ppmi: float | None = Field(
        default=None,
        description="Null without evidence, or if a `similarity` asks for `ngram` or `syntax`.",
    )
    blend: float | None = Field(
        default=None, description="Null unless `blend` is the request's model."
    )

    @classmethod
    def mean(cls, scores: Sequence[Self]) -> Self:
        """Returns each model's mean over the scores that it has."""
        if len(scores) == 1:
            return scores[0]
        means: dict[str, float] = {}
        for model in STREAM_MODELS:
            if known := [score for each in scores if (score := getattr(each, model)) is not None]:
                means[model] = sum(known) / len(known)
        return cls(**means)

    def of(self, model: Model) -> float | None:
        score: float | None = getattr(self, model)
        return score


class SharedContext(Record):
    side: Place = Field(description="`near` is within five words on either side.")
    word: str
    weight: float = Field(description="How much the word adds to the two phrases' similarity.")


class Failure(Record):
    code: str
    message: str

    @classmethod
    def of(cls, error: StreamerError) -> Self:
        return cls(code=error.code, message=str(error))


class Reply(Record):
    """A reply answers one request, with either a result or an error."""

    id: JsonValue = Field(default=None, description="The request's `id`.")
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
    lacking_messages: int = Field(
        default=0,
        exclude_if=lambda it: not it,
        description="Marks a partial answer: messages that only another replica has counted.",
    )

    @classmethod
    def refusing(cls, request_id: JsonValue, error: StreamerError) -> Self:
        return cls(id=request_id, error=Failure.of(error))

    @classmethod
    def of(cls, fields: dict[str, Any], result: type[Record] = Record) -> Self:
        """Makes a reply from decoded JSON, given the class of its result."""
        if "result" in fields:
            fields = {**fields, "result": result.model_validate(fields["result"])}
        return cls.model_validate(fields)

    def unwrap(self) -> Record:
        """Returns the result, or raises the error."""
        if self.result is not None:
            return self.result
        if self.error:
            raise error_of(self.error.code, self.error.message)
        raise UnavailableError("The reply is empty.")
