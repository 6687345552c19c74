"""Defines the HTTP routes for requests, new sentences, other nodes, health and the console."""

import asyncio
from asyncio import wrap_future
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from consumers.cluster import wire
from consumers.cluster.roster import read_roster
from consumers.service.node import Node
from consumers.web.access import OriginAndTokenCheck, UnauthorizedError
from consumers.web.posted import read_post
from consumers.web.queries import Queries, read_body
from consumers.web.responses import refuse
from consumers.web.schema import openapi
from streamer.errors import DeadlineError, StreamerError

_CONSOLE = Path(__file__).with_name("console")
# Without this, a browser would go on using some of the last release's files after an upgrade.
_REVALIDATE = {"Cache-Control": "no-cache"}
_CONSOLE_HEADERS = _REVALIDATE | {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_LARGEST_CALL = 256 << 20
_QUERY = "/v1/query"
_SIGN_OF_LIFE_SECONDS = 1
_NODES_ONLY = "Only the nodes of this cluster may call here."


class _ConsoleFiles(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_REVALIDATE)
        return response


def make_app(node: Node) -> ASGIApp:
    token = node.settings.http.token
    queries = Queries(node.dispatcher, has_token=bool(token))
    others = _routes(node, queries)

    def route(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        is_query = scope["path"] == _QUERY and scope.get("method") == "POST"
        return (queries if is_query else others)(scope, receive, send)

    return OriginAndTokenCheck(route, token)


def _routes(node: Node, queries: Queries) -> Starlette:
    async def sentences(request: Request) -> Response:
        try:
            body = await read_body(request.receive)
            post = await asyncio.to_thread(read_post, body, node.settings.reading)
            key = request.headers.get("idempotency-key", "").encode("latin-1")
            await _delivery(node, node.posts.submit(post.texts, key or None))
        except StreamerError as error:
            node.metrics.refused(error.code)
            raise
        return Response(post.reply.encode(), media_type="application/json")

    async def cluster_call(request: Request) -> Response:
        signer, nonce = _own_signer(node), request.headers.get(wire.NONCE, "")
        # The nonce's own signature is checked first, so that no stranger's body is read.
        if not signer.accepts("nonce", nonce, b"", request.headers.get(wire.ADMISSION, "")):
            raise UnauthorizedError(_NODES_ONLY)
        body = await read_body(request.receive, _LARGEST_CALL)
        if not signer.accepts("call", nonce, body, request.headers.get(wire.SIGNATURE, "")):
            raise UnauthorizedError(_NODES_ONLY)
        answer, seal = wrap_future(node.host.submit(body)), partial(signer.seal, nonce)
        if await _is_done_soon(answer):
            return Response(seal(answer.result()))
        return StreamingResponse(_slow_answer(answer, seal, node.settings.http.deadline))

    def metrics(_: Request) -> Response:
        return Response(generate_latest(node.metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    async def alive(_: Request) -> Response:
        return JSONResponse({"status": "alive"})

    async def ready(_: Request) -> Response:
        if causes := node.health.causes:
            return JSONResponse({"status": "not ready", "causes": causes}, 503)
        return JSONResponse({"status": "ready"})

    async def console(_: Request) -> Response:
        return FileResponse(_CONSOLE / "index.html", headers=_CONSOLE_HEADERS)

    routes = [
        Route(_QUERY, queries, methods=["POST"]),  # This refuses the other methods.
        Route(wire.PATH, cluster_call, methods=["POST"]),
        Route("/v1/sentences", sentences, methods=["POST"]),
        Route("/metrics", metrics),
        Route("/healthz", alive),
        Route("/readyz", ready),
        Route("/openapi.json", lambda _: JSONResponse(openapi())),
        Route("/", console),
        Mount("/console", _ConsoleFiles(directory=_CONSOLE)),
    ]
    return Starlette(
        routes=routes,
        exception_handlers={StreamerError: _refused, ClientDisconnect: _left},
    )


async def _refused(_: Request, error: Exception) -> Any:
    assert isinstance(error, StreamerError)
    return refuse(error)


async def _left(_: Request, error: Exception) -> Response:
    return Response(status_code=400)


async def _slow_answer(
    answer: asyncio.Future[bytes], seal: Callable[[bytes], bytes], deadline: float
) -> AsyncIterator[bytes]:
    """Shows the calling node that this one is at work, but not past a request's deadline."""
    try:
        for _ in range(round(deadline / _SIGN_OF_LIFE_SECONDS)):
            yield wire.STILL_WORKING
            if await _is_done_soon(answer):
                break
        yield seal(await answer)
    finally:
        answer.cancel()  # A call that still waits for its turn is dropped if the caller has gone.


async def _is_done_soon(answer: asyncio.Future[bytes]) -> bool:
    await asyncio.wait([answer], timeout=_SIGN_OF_LIFE_SECONDS)
    return answer.done()


async def _delivery(node: Node, delivered: Future[None]) -> None:
    deadline = node.settings.http.deadline if node.settings.kafka.brokers else None
    try:
        await asyncio.wait_for(wrap_future(delivered), deadline)
    except TimeoutError:
        raise DeadlineError(
            "Kafka did not take the text in time, but still may. Send it again, with the same "
            "idempotency key."
        ) from None


def _own_signer(node: Node) -> wire.Signer:
    cluster, store = node.settings.consumer.cluster, node.store
    if not (cluster and store):
        raise UnauthorizedError(_NODES_ONLY)
    members = read_roster(node.folder, cluster, store.id)
    [key] = [member.key for member in members if member.store == store.id]
    return wire.Signer(key, node.settings.http.token)
