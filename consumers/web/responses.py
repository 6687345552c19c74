"""Turns replies and errors into HTTP responses with the matching status code."""

from starlette.responses import Response

from streamer.errors import StreamerError
from streamer.messages import Answer, encode_answer
from streamer.records import Reply

_STATUS = {
    "bad_request": 400,
    "limit_exceeded": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "conflict": 409,
    "busy": 503,
    "unavailable": 503,
    "deadline_exceeded": 504,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def respond(answer: Answer, status: int | None = None) -> Response:
    status = status or _status(answer)
    return Response(encode_answer(answer), status, _HEADERS.get(status), "application/json")


def refuse(error: StreamerError, status: int | None = None) -> Response:
    return respond(Reply.refusing(None, error), status)


def _status(answer: Answer) -> int:
    """A batch succeeds whatever its replies say, unless another node should be asked them all."""
    if isinstance(answer, list):
        return 503 if answer and all(_status(reply) == 503 for reply in answer) else 200
    return _STATUS.get(answer.error.code, 500) if answer.error else 200
