"""Offers the Python API of a running service, over HTTP, with and without asyncio."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, Unpack

import httpx

from consumers.exchanges import Exchange, Exchanges
from streamer.ingest.reading.objects import ReadingOptions
from streamer.operations import AsyncStreamer, Streamer
from streamer.records import Reply, Request

T = TypeVar("T")
_DEFAULT_URL, _TIMEOUT_SECONDS = "http://127.0.0.1:8000", 150
_MOST_AT_ONCE = 16  # A service refuses a client that has too many requests waiting.


class Client(Streamer):
    """Asks a service. It takes one address, or several of nodes that read the same topics.

    It stays with an address until that fails, and then tries each of the others. Text is sent again
    only if that cannot count it twice: with an idempotency key, or if it never reached a node.
    """

    def __init__(
        self,
        url: str | Sequence[str] = _DEFAULT_URL,
        *,
        token: str | None = None,
        timeout: float = _TIMEOUT_SECONDS,
    ) -> None:
        self._exchanges = Exchanges(url, token, timeout)
        self._http = httpx.Client(headers=self._exchanges.headers, timeout=self._exchanges.timeout)

    def add(
        self,
        texts: Iterable[Any],
        *,
        idempotency_key: str | None = None,
        **options: Unpack[ReadingOptions],
    ) -> None:
        """Sends strings, records or a data frame's rows, in requests of up to 1 MiB.

        A repeat with the same key counts only once. It warns of any that the service left out.
        """
        self._run(self._exchanges.add(texts, idempotency_key, options))

    def reply(self, request: Request) -> Reply:
        return self._run(self._exchanges.reply(request))

    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        """Sends requests in as few batches as the limits allow. Each reads one committed state."""
        return self._run(self._exchanges.replies(requests))

    def close(self) -> None:
        """Closes the connections."""
        self._http.close()

    def _run(self, exchange: Exchange[T]) -> T:
        try:
            post = next(exchange)
            while True:
                try:
                    response = self._http.post(post.url, content=post.body, headers=post.headers)
                except (httpx.HTTPError, UnicodeError) as error:
                    post = exchange.throw(error)
                else:
                    post = exchange.send(response)
        except StopIteration as end:
            result: T = end.value
            return result


class AsyncClient(AsyncStreamer):
    """Does what `Client` does, with methods that are awaited. Any number may be gathered."""

    def __init__(
        self,
        url: str | Sequence[str] = _DEFAULT_URL,
        *,
        token: str | None = None,
        timeout: float = _TIMEOUT_SECONDS,
    ) -> None:
        self._exchanges = exchanges = Exchanges(url, token, timeout)
        self._http = httpx.AsyncClient(headers=exchanges.headers, timeout=exchanges.timeout)
        self._turns = asyncio.Semaphore(_MOST_AT_ONCE)

    async def add(
        self,
        texts: Iterable[Any],
        *,
        idempotency_key: str | None = None,
        **options: Unpack[ReadingOptions],
    ) -> None:
        """Sends strings, records or a data frame's rows, as `Client.add` does."""
        await self._run(self._exchanges.add(texts, idempotency_key, options))

    async def reply(self, request: Request) -> Reply:
        return await self._run(self._exchanges.reply(request))

    async def replies(self, requests: Sequence[Request]) -> list[Reply]:
        return await self._run(self._exchanges.replies(requests))

    async def close(self) -> None:
        """Closes the connections."""
        await self._http.aclose()

    async def _run(self, exchange: Exchange[T]) -> T:
        async with self._turns:
            try:
                post = next(exchange)
                while True:
                    sent = self._http.post(post.url, content=post.body, headers=post.headers)
                    try:
                        response = await sent
                    except (httpx.HTTPError, UnicodeError) as error:
                        post = exchange.throw(error)
                    else:
                        post = exchange.send(response)
            except StopIteration as end:
                result: T = end.value
                return result
