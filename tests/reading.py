"""What the tests of reading share: a destination in memory, a pipe and a schema registry."""

import io
import json
import os
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import fastavro

POST = {
    "type": "record",
    "name": "Post",
    "fields": [
        {"name": "author", "type": "string"},
        {"name": "text", "type": ["null", "string"]},
        {"name": "time", "type": {"type": "long", "logicalType": "timestamp-millis"}},
    ],
}


class Collector:
    """Keeps what `ingest_files` commits, each text with its time and source."""

    full = False

    def __init__(self):
        self.stamped, self.notes, self._waiting = [], {}, []
        self.remember, self.recall = self.notes.__setitem__, self.notes.get

    @property
    def texts(self):
        return [text for text, _, _ in self.stamped]

    def add(self, batch):
        self._waiting += [(text, batch.time, batch.source) for text in batch.texts]

    def commit(self):
        self.stamped += self._waiting
        self._waiting = []


@contextmanager
def piped(content):
    """Gives the path of a pipe that the content comes through."""
    output, entry = os.pipe()

    def write():
        with suppress(BrokenPipeError), os.fdopen(entry, "wb") as pipe:
            pipe.write(content.encode() if isinstance(content, str) else content)

    Thread(target=write, daemon=True).start()
    try:
        yield Path(f"/dev/fd/{output}")
    finally:
        os.close(output)


def avro(schema, record):
    fastavro.schemaless_writer(stream := io.BytesIO(), schema, record)
    return stream.getvalue()


def framed(number, payload):
    return b"\0" + number.to_bytes(4) + payload


class Registry(ThreadingHTTPServer):
    """Answers on loopback as Confluent's schema registry does, with `entries` by their paths."""

    def __init__(self, entries):
        super().__init__(("127.0.0.1", 0), _Answer)
        self.entries, self.is_down, self.logins = entries, False, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.logins.append(self.headers["Authorization"])
        if self.server.is_down:
            status, body = 503, {"error_code": 50003}
        elif self.path in self.server.entries:
            status, body = 200, self.server.entries[self.path]
        else:
            status, body = 404, {"error_code": 40403 if self.path.startswith("/schemas/") else 404}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
