"""Serves 8-bit MiniLM with the least that HTTP needs: no routes, checks, queue or thread.

python -m benchmarks.speed.peer_server     # prints its port
"""

import asyncio
import json

import httptools
import uvloop

from benchmarks.speed.peers import minilm_cosines

HEAD = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n"


class Connection(asyncio.Protocol):
    def connection_made(self, transport):
        self._transport, self._parser = transport, httptools.HttpRequestParser(self)
        self._body = b""

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_body(self, body):
        self._body += body

    def on_message_complete(self):
        request, self._body = json.loads(self._body), b""
        [score] = minilm_cosines()([request]).tolist()
        body = json.dumps({"score": score}).encode()
        self._transport.write(HEAD % len(body) + body)


async def main():
    minilm_cosines()
    server = await asyncio.get_running_loop().create_server(Connection, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main())
