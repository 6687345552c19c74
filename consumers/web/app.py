"""Defines the HTTP routes for requests, new sentences, other nodes, health and the console."""

import asyncio
from asyncio import wrap_future
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.requests import ClientDisconnect

from consumers.cluster import wire
from consumers.cluster.roster import read_roster
from consumers.service.node import Node
from consumers.web.access import OriginAndTokenCheck, UnauthorizedError
from consumers.web.posted import Accepted, read_post
from consumers.web.responses import refuse, respond
from consumers.web.schema import openapi
from streamer.errors import DeadlineError, StreamerError, TooLargeError
from streamer.records import Reply
from streamer.text.limits import MAX_MESSAGE_BYTES

_CONSOLE = Path(__file__).with_name("console")
_CONSOLE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_LARGEST_CALL = 256 << 20
_NODES_ONLY = "Only the nodes of this cluster may call here."


def make_app(node: Node) -> FastAPI:
    app = FastAPI(docs_url=None, redoc_url=None)
    app.openapi = openapi  # type: ignore[method-assign]
    app.add_middleware(OriginAndTokenCheck, token=node.settings.http.token)

    @app.exception_handler(StreamerError)
    async def refused(_: Request, error: StreamerError) -> Response:
        return refuse(error, 413 if isinstance(error, TooLargeError) else None)

    @app.exception_handler(ClientDisconnect)
    async def left(_: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)

    @app.post("/v1/query")
    async def query(request: Request) -> Response:
        has_token = bool(node.settings.http.token)  # If there is one, it was checked on the way in.
        reply = node.dispatcher.submit(await _body(request), has_token=has_token)
        return respond(await _while_connected(request, reply))

    @app.post("/v1/sentences")
    async def sentences(request: Request) -> Accepted:
        try:
            post = await asyncio.to_thread(read_post, await _body(request), node.settings.reading)
            key = request.headers.get("idempotency-key", "").encode("latin-1")
            await _delivery(node, node.posts.submit(post.texts, key or None))
        except StreamerError as error:
            node.metrics.refused(error.code)
            raise
        return post.reply

    @app.post(wire.PATH)
    async def cluster_call(request: Request) -> Response:
        signer, nonce = _own_signer(node), request.headers.get(wire.NONCE, "")
        # The nonce's own signature is checked first, so that no stranger's body is read.
        if not signer.accepts("nonce", nonce, b"", request.headers.get(wire.ADMISSION, "")):
            raise UnauthorizedError(_NODES_ONLY)
        body = await _body(request, _LARGEST_CALL)
        if not signer.accepts("call", nonce, body, request.headers.get(wire.SIGNATURE, "")):
            raise UnauthorizedError(_NODES_ONLY)
        answer = await wrap_future(node.host.submit(body))
        return Response(answer, headers={wire.SIGNATURE: signer.sign("answer", nonce, answer)})

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(node.metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    @app.get("/healthz")
    async def alive() -> Response:
        return JSONResponse({"status": "alive"})

    @app.get("/readyz")
    async def ready() -> Response:
        if causes := node.health.causes:
            return JSONResponse({"status": "not ready", "causes": causes}, 503)
        return JSONResponse({"status": "ready"})

    @app.get("/")
    async def console() -> Response:
        return FileResponse(_CONSOLE / "index.html", headers=_CONSOLE_HEADERS)

    app.mount("/console", StaticFiles(directory=_CONSOLE))
    return app


async def _while_connected(request: Request, reply: Future[Reply]) -> Reply:
    """Waits for a reply, and cancels its work if the client hangs up first."""
    # The body has been read, so the only message left to receive is the disconnection.
    answered, gone = wrap_future(reply), asyncio.ensure_future(request.receive())
    try:
        either: list[asyncio.Future[Any]] = [answered, gone]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not answered.done():
            raise ClientDisconnect
        return answered.result()
    finally:
        gone.cancel()
        answered.cancel()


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


async def _body(request: Request, limit: int = MAX_MESSAGE_BYTES) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise TooLargeError(f"A request may hold {limit >> 20} MiB at most.")
    return bytes(body)
