import asyncio
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from consumers.client import AsyncClient, Client
from streamer.corpus.request import InfoRequest
from streamer.errors import InputError, UnavailableError
from streamer.records import Reply
from tests.sharing import free_port

ANSWERS = {
    "works": (200, Reply(id="works")),
    "unavailable": (503, Reply.refusing(None, UnavailableError("A store is down."))),
    "refuses": (400, Reply.refusing(None, InputError("No."))),
}


@contextmanager
def node(behaviour, asked):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            asked.append(behaviour)
            if behaviour != "dies":
                status, reply = ANSWERS[behaviour]
                self.send_response(status)
                self.end_headers()
                self.wfile.write(reply.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def client_of():
    """Gives a client of nodes that behave as named, and the list of those that it has asked."""
    with ExitStack() as opened:

        def make(*behaviours):
            asked = []
            urls = [
                f"127.0.0.1:{free_port()}"
                if each == "down"
                else opened.enter_context(node(each, asked))
                for each in behaviours
            ]
            return opened.enter_context(Client(", ".join(urls))), asked

        yield make


def test_a_request_goes_on_to_a_node_that_works_and_the_next_starts_there(client_of):
    client, asked = client_of("down", "dies", "unavailable", "works")
    assert [client.reply(InfoRequest()).id for _ in range(2)] == ["works", "works"]
    assert asked == ["dies", "unavailable", "works", "works"]


def test_a_bad_request_is_not_repeated_and_the_best_error_is_given(client_of):
    client, asked = client_of("refuses", "works")
    assert (client.reply(InfoRequest()).error.message, asked) == ("No.", ["refuses"])
    with pytest.raises(UnavailableError, match="A store is down"):
        client_of("unavailable", "down")[0].info()
    with pytest.raises(UnavailableError, match=r"Cannot reach .*; nor at "):
        client_of("down", "dies")[0].info()


def test_text_is_sent_again_only_where_it_cannot_count_twice(client_of):
    client, asked = client_of("down", "dies", "works")
    with pytest.raises(UnavailableError):
        client.add(["Text."])
    assert asked == ["dies"]
    client, asked = client_of("down", "dies", "works")
    client.add(["Text."], idempotency_key="k")
    assert asked == ["dies", "works"]


def test_a_batch_that_is_refused_whole_gives_each_request_the_refusal(client_of):
    client, _ = client_of("down", "refuses")
    replies = client.replies([InfoRequest(id=1), InfoRequest(id=2)])
    assert [(reply.id, reply.error.message) for reply in replies] == [(1, "No."), (2, "No.")]


def test_the_async_client_also_goes_on_and_sends_text_again_only_with_a_key():
    async def ask(urls):
        async with AsyncClient(urls) as client:
            with pytest.raises(UnavailableError):
                await client.add(["Text."])
        async with AsyncClient(urls) as client:
            await client.add(["Text."], idempotency_key="k")
            return await client.reply(InfoRequest())

    asked = []
    with node("dies", asked) as dies, node("works", asked) as works:
        assert asyncio.run(ask([f"127.0.0.1:{free_port()}", dies, works])).id == "works"
    assert asked == ["dies", "dies", "works", "works"]
