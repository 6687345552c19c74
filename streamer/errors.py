from storage.errors import StreamerError as StreamerError


class InputError(StreamerError):
    """A request, a setting or a file is not what it should be."""

    code = "bad_request"


class LimitError(InputError):
    code = "limit_exceeded"


class ConflictError(InputError):
    """An idempotency key came back with other text."""

    code = "conflict"


class UnavailableError(StreamerError):
    """Something that the job needs cannot be reached now."""

    code = "unavailable"


class BusyError(UnavailableError):
    code = "busy"


class DeadlineError(UnavailableError):
    code = "deadline_exceeded"


class UnreachableError(UnavailableError):
    """A store of the cluster does not answer."""

    def __init__(self, message: str, store: str = "") -> None:  # the default lets it be pickled
        super().__init__(message)
        self.store = store


class MovedOnError(BusyError):
    """Another node no longer has the state that a request began to read."""
