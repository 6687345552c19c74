"""Turns replies and errors into HTTP responses with the matching status code."""

from starlette.types import Receive, Scope, Send

from streamer.errors import StreamerError, TooLargeError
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
_HEADERS = {401: [(b"www-authenticate", b"Bearer")], 503: [(b"retry-after", b"1")]}
_JSON = b"content-type", b"application/json"


class AnswerResponse:
    """Sends an answer as Starlette's `Response` would, with less work."""

    def __init__(self, answer: Answer, status: int | None = None) -> None:
        self._body, self._status = encode_answer(answer), status or _status(answer)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body, status = self._body, self._status
        headers = [(b"content-length", b"%d" % len(body)), _JSON, *_HEADERS.get(status, ())]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})


def refuse(error: StreamerError) -> AnswerResponse:
    status = 413 if isinstance(error, TooLargeError) else None
    return AnswerResponse(Reply.refusing(None, error), status)


def _status(answer: Answer) -> int:
    """A batch succeeds whatever its replies say, unless another node should be asked them all."""
    if isinstance(answer, list):
        return 503 if answer and all(_status(reply) == 503 for reply in answer) else 200
    return _STATUS.get(answer.error.code, 500) if answer.error else 200
