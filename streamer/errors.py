from storage.errors import StreamerError

__all__ = ["ConflictError", "InputError", "LimitError", "StreamerError", "UnavailableError"]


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
