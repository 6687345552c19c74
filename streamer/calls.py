"""Turns the arguments of a Python method into requests, and their replies into its result."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Protocol, Union, get_args, get_origin
from warnings import warn

from pydantic import ValidationError

from streamer.batches import uncollected
from streamer.errors import InputError, error_of, explain
from streamer.ingest.reading.objects import is_missing
from streamer.records import Failure, Record, Reply, Request
from streamer.results import Results


class Call(Protocol):
    requests: list[Request]

    def result(self, replies: Sequence[Reply]) -> Any: ...


def call_of(kind: type[Request], arguments: Mapping[str, Any]) -> Call:
    """Makes one request, or else one for each item of the lists that stand in for texts."""
    given = {name: value for name, value in arguments.items() if value is not None}
    if lists := [name for name in given if _is_list(given[name]) and name in _text_fields(kind)]:
        with uncollected():
            return ListCall(kind, given, lists)
    return SingleCall(kind, given)


class SingleCall:
    def __init__(self, kind: type[Request], fields: dict[str, Any]) -> None:
        try:
            self.requests = [kind.model_validate(fields)]
        except ValidationError as error:
            raise explain(error) from None

    def result(self, replies: Sequence[Reply]) -> Record:
        return replies[0].unwrap()


class ListCall:
    """A bad item fails alone, with a warning. Any other error is raised."""

    def __init__(self, kind: type[Request], fields: dict[str, Any], lists: list[str]) -> None:
        columns = [_items(name, fields[name]) for name in lists]
        if len(set(map(len, columns))) > 1:
            raise InputError(f"{' and '.join(lists)}: the lists should be equally long.")
        indexes = [fields[name].index for name in lists if hasattr(fields[name], "iloc")]
        if not all(index.equals(indexes[0]) for index in indexes):
            raise InputError(
                f"{' and '.join(lists)}: the Series have different indexes. Align them, or pass "
                "lists to pair their items by position."
            )
        self._index = indexes[0] if indexes else None
        self._refused: dict[int, Failure] = {}
        self.requests: list[Request] = []
        for place, row in enumerate(zip(*columns, strict=True)):
            try:
                own = fields | dict(zip(lists, row, strict=True))
                self.requests.append(kind.model_validate(own))
            except ValidationError as error:
                if {name for each in error.errors() for name in each["loc"][:1]} - {*lists}:
                    raise explain(error) from None
                self._refused[place] = Failure.of(explain(error))

    def result(self, replies: Sequence[Reply]) -> Results[Record]:
        answered = map(_outcome, replies)
        places = range(len(replies) + len(self._refused))
        results = Results((self._refused.get(at) or next(answered) for at in places), self._index)
        if failures := [(at, each) for at, each in enumerate(results) if type(each) is Failure]:
            place, first = failures[0]
            counted = f"{len(failures):,} of {len(results):,} inputs got a Failure"
            warn(f"{counted}. The first is at {place}: {first.message}", stacklevel=4)
        return results


def _outcome(reply: Reply) -> Record:
    if reply.error and isinstance(error_of(reply.error.code, ""), InputError):
        return reply.error
    return reply.unwrap()


def _is_list(value: object) -> bool:
    return not isinstance(value, str | bytes | Mapping) and isinstance(value, Iterable)


def _items(name: str, column: Any) -> list[Any]:
    if len(getattr(column, "shape", ())) > 1:
        raise InputError(f"{name}: should be one column, not a table.")
    items = column.to_pylist() if hasattr(column, "to_pylist") else column  # pyarrow
    return [None if is_missing(item) else item for item in items]


@cache
def _text_fields(kind: type[Request]) -> set[str]:
    return {name for name, field in kind.model_fields.items() if _is_text(field.annotation)}


def _is_text(annotation: object) -> bool:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _is_text(arguments[0])
    if origin in (Union, UnionType):
        return all(_is_text(each) for each in arguments if each is not NoneType)
    return annotation is str
