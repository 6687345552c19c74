"""Defines the errors that are meant for users. Each has the code that a reply gives it."""

from typing import TYPE_CHECKING

from storage.errors import DamagedStoreError, StoreError
from storage.errors import StreamerError as StreamerError

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(StreamerError):
    """A request, a setting or a file is not what it should be."""

    code = "bad_request"


class LimitError(InputError):
    code = "limit_exceeded"


class TooLargeError(LimitError):
    """A request's body is larger than the service or Kafka takes."""


class ConflictError(InputError):
    """An idempotency key came back with other text."""

    code = "conflict"


class ForbiddenError(StreamerError):
    code = "forbidden"


class InternalError(StreamerError):
    """A service met a fault in its own code."""

    code = "internal_error"

    def __init__(self, message: str = "The request failed; see the log.") -> None:
        super().__init__(message)


class UnavailableError(StreamerError):
    """Something that the job needs cannot be reached now."""

    code = "unavailable"


class ParserDiedError(UnavailableError):
    """Trying again cannot help, because the learner has lost its parsers."""


class BusyError(UnavailableError):
    code = "busy"


class DeadlineError(UnavailableError):
    code = "deadline_exceeded"


class UnreachableError(UnavailableError):
    """A store of the cluster does not answer."""

    ADVICE = "Set allow_partial for an answer without it."
    """This ends the message, and tells it from other replies whose code is `unavailable`."""

    # The default lets the error be pickled.
    def __init__(self, message: str, store: str = "") -> None:
        super().__init__(message)
        self.store = store


class StateGoneError(BusyError):
    """Another node no longer has the state that a request began to read."""


_BY_CODE = {
    kind.code: kind
    for kind in (
        BusyError,
        ConflictError,
        DamagedStoreError,
        DeadlineError,
        ForbiddenError,
        InputError,
        InternalError,
        LimitError,
        StoreError,
        UnavailableError,
    )
}
_PAST_A_LIMIT = {"less_than_equal", "string_too_long", "too_long"}


def error_of(code: str, message: str) -> StreamerError:
    return _BY_CODE.get(code, StreamerError)(message)


def explain(error: "ValidationError") -> InputError:
    """Names the first few fields that are wrong, and what is wrong with each."""
    problems = error.errors(include_input=False)[:3]
    notes = []
    for problem in problems:
        field = ".".join(map(str, problem["loc"]))
        note = problem["msg"].removeprefix("Value error, ")
        note = "unknown field" if problem["type"] == "extra_forbidden" else note
        notes.append(f"{field[:80]}: {note}" if field else note)
    kind = LimitError if problems[0]["type"] in _PAST_A_LIMIT else InputError
    return kind("; ".join(notes) + ".")
