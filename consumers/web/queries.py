"""Answers `POST /v1/query` in plain ASGI, since Starlette's layers cost a fifth of a lookup."""

import asyncio
from contextlib import suppress

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from consumers.service.dispatch import Dispatcher
from consumers.web.connections import LOST
from consumers.web.responses import AnswerResponse, refuse
from streamer.errors import TooLargeError
from streamer.messages import Answer
from streamer.text.limits import MAX_MESSAGE_BYTES

_MOST_INLINE_BYTES = 2 << 10  # A larger request is decoded, and its answer encoded, in a thread.


class Queries:
    def __init__(self, dispatcher: Dispatcher, *, has_token: bool) -> None:
        self._dispatcher, self._has_token = dispatcher, has_token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(await read_body(receive), scope["state"][LOST])
        except TooLargeError as error:
            response = refuse(error)
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    async def _respond(self, body: bytes, lost: asyncio.Future[None]) -> AnswerResponse:
        """Waits for the answer, and cancels its work if the client hangs up first."""
        loop = lost.get_loop()
        outcome: asyncio.Future[Answer | None] = loop.create_future()

        def settle(answer: Answer | None) -> None:
            if not outcome.done():
                outcome.set_result(answer)

        def deliver(answer: Answer) -> None:
            with suppress(RuntimeError):  # The service has stopped.
                loop.call_soon_threadsafe(settle, answer)

        def hang_up(_: object) -> None:
            settle(None)

        submit, answer = self._dispatcher.submit, None
        if is_small := len(body) <= _MOST_INLINE_BYTES:
            cancel = submit(body, deliver, has_token=self._has_token)
        else:
            cancel = await asyncio.to_thread(submit, body, deliver, has_token=self._has_token)
        lost.add_done_callback(hang_up)
        try:
            answer = await outcome
        finally:
            lost.remove_done_callback(hang_up)
            if answer is None:
                cancel()
        if answer is None:
            raise ClientDisconnect
        if is_small:
            return AnswerResponse(answer)
        return await asyncio.to_thread(AnswerResponse, answer)


async def read_body(receive: Receive, limit: int = MAX_MESSAGE_BYTES) -> bytes:
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message["body"]
        if len(body) > limit:
            raise TooLargeError(f"A request may hold {limit >> 20} MiB at most.")
        if not message["more_body"]:
            return bytes(body)
    raise ClientDisconnect
