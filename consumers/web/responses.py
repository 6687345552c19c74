"""Turns replies and errors into HTTP responses with the matching status code."""

from starlette.responses import Response

from streamer.errors import StreamerError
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


def respond(reply: Reply, status: int | None = None) -> Response:
    status = status or (_STATUS.get(reply.error.code, 500) if reply.error else 200)
    return Response(reply.encode(), status, _HEADERS.get(status), "application/json")


def refuse(error: StreamerError, status: int | None = None) -> Response:
    return respond(Reply.refusing(None, error), status)
