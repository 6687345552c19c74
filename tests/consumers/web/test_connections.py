import asyncio
import socket
from threading import Thread

import pytest
import uvicorn
from starlette.responses import Response

from consumers.web import connections
from tests.sharing import TIMEOUT

HEAD = b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n"


@pytest.fixture
def address(monkeypatch):
    """A server that answers long after a request must have arrived."""
    monkeypatch.setattr(connections, "REQUEST_SECONDS", 0.2)

    async def app(scope, receive, send):
        while (await receive()).get("more_body"):
            pass
        await asyncio.sleep(0.7)
        await Response("answered")(scope, receive, send)

    config = uvicorn.Config(app, http=connections.Connection, lifespan="off", log_config=None)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname(), (thread := Thread(target=server.run, args=([listener],)))
        server.should_exit = True
        thread.join()


@pytest.mark.parametrize(
    ("sent", "received"),
    [(b"", b""), (HEAD[:20], b""), (HEAD + b"{", b""), (HEAD + b"{}", b"HTTP/1.1 200")],
)
def test_a_stalled_request_is_dropped_and_a_slow_answer_is_not(address, sent, received):
    where, serving = address
    with socket.create_connection(where, TIMEOUT) as client:
        client.sendall(sent)
        serving.start()  # Only now, so that a busy machine cannot make the client stall.
        assert client.recv(12) == received


def test_a_waiting_client_is_told_to_continue_and_pipelined_posts_are_answered(
    address, monkeypatch
):
    monkeypatch.setattr(connections, "REQUEST_SECONDS", TIMEOUT)
    where, serving = address
    with socket.create_connection(where, TIMEOUT) as client, client.makefile("rb") as stream:
        client.sendall(HEAD.replace(b"Host", b"Expect: 100-continue\r\nHost"))
        serving.start()
        assert stream.readline() == b"HTTP/1.1 100 Continue\r\n"
        client.sendall(b"{}" + HEAD.replace(b"Host", b"Connection: close\r\nHost") + b"{}")
        assert stream.read().count(b"\r\n\r\nanswered") == 2
