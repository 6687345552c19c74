"""Drops HTTP connections that stall, and makes room for new ones, so that probes always answer."""

import asyncio
from typing import cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MOST_CONNECTIONS = 512  # Each may hold a body of 1 MiB.
REQUEST_SECONDS, IDLE_SECONDS = 20, 75
LOST = "lost"
"""Under this name, a request's state has a future that is done once its client has gone."""


class Connection(HttpToolsProtocol):
    """uvicorn alone would wait for ever for a request, and at its limit would refuse everyone."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        if len(self.connections) >= MOST_CONNECTIONS:
            others = cast(set[Connection], self.connections)
            if waiting := [each for each in others if each._waits_for_its_client]:
                min(waiting, key=lambda each: each._since)._drop()
        super().connection_made(transport)
        self._lost: asyncio.Future[None] = self.loop.create_future()
        self._allow(REQUEST_SECONDS)
        self._check()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope["state"][LOST] = self._lost
        self._allow(REQUEST_SECONDS)

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        is_new = self.cycle and self.cycle.scope is self.scope  # A WebSocket gets no cycle.
        if is_new and self.scope["method"] == "POST" and not self.expect_100_continue:
            self.cycle.transport = cast(asyncio.Transport, _HeadWithBody(self.transport))

    def on_message_complete(self) -> None:
        super().on_message_complete()
        if not self.pipeline:  # A large body pauses reading, which would hide that the client left.
            self.flow.resume_reading()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._allow(IDLE_SECONDS)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._lost.set_result(None)
        if self._timer:
            self._timer.cancel()

    @property
    def _waits_for_its_client(self) -> bool:
        cycle = self.cycle
        return not cycle or cycle.more_body or cycle.response_complete or self.flow.write_paused

    def _allow(self, seconds: float) -> None:
        self._since = self.loop.time()
        self._due = self._since + seconds

    def _check(self) -> None:
        """One timer serves all of a connection's requests, so none pays for setting it."""
        if (now := self.loop.time()) >= self._due:
            if self._waits_for_its_client:
                self._drop()
                return
            self._allow(REQUEST_SECONDS)
        self._timer = self.loop.call_later(min(self._due - now, REQUEST_SECONDS), self._check)

    def _drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()


class _HeadWithBody:
    """Sends a response's head with the start of its body, which saves a packet and a wake-up."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None
        self.close, self.is_closing = transport.close, transport.is_closing

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
        else:
            self._transport.write(self._head + data)
            self._head = b""
