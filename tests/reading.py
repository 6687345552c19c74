"""What the tests of reading share: a destination in memory, a pipe and a schema registry."""

import gzip
import io
import json
import os
import tarfile
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import fastavro

from storage.times import now
from streamer.ingest.texts import Texts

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
    """Keeps what `ingest_files` commits, each text with its source and any time of its own."""

    full = False

    def __init__(self):
        self.stamped, self.notes, self._waiting = [], {}, []
        self._started = now()
        self.remember, self.recall = self.notes.__setitem__, self.notes.get

    @property
    def texts(self):
        return [text for text, _, _ in self.stamped]

    def add(self, batch):
        for each in [batch] if isinstance(batch, Texts) else batch:
            time = None if self._started <= each.time <= now() else each.time
            self._waiting += [(text, time, each.source) for text in each.texts]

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


def tar_file(members):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(file.getvalue(), mtime=0)


def zip_file(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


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
