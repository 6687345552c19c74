"""Runs a node's writer alone, forked from a warm process, so that it restarts in under a second."""

import multiprocessing
import os
import signal
import sys
from contextlib import suppress
from threading import Event

from consumers.events import KafkaStatus
from consumers.kafka import clients
from consumers.service.health import Health
from consumers.service.logs import log_as_json
from streamer.ingest.encoder import Encoder
from tests.consumer import consume
from tests.service import until
from tests.sharing import TIMEOUT

KAFKA_TIMEOUT_MS = 3_000

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([__name__])

# This loads the tokeniser and numba. It opens no store, since RocksDB's threads survive no fork.
_encoder = Encoder(1_000)
_encoder.add("The stream's words are counted.")
_encoder.take()


def _run(folder, settings):
    with folder.with_suffix(".log").open("a") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
    log_as_json()
    clients._TIMEOUT_MS = KAFKA_TIMEOUT_MS
    stopping, health = Event(), Health(["sentences"])
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())

    def report(event):
        if isinstance(event, KafkaStatus):
            health.note("sentences", event.problem)

    consume(folder, settings, report, stopping.is_set)


class ForkedNode:
    """Has the methods of `tests.service.Service` that faults need."""

    def __init__(self, folder, settings):
        self.folder, self._settings, self._process = folder, settings, None
        folder.with_suffix(".log").touch()

    @property
    def log(self):
        return self.folder.with_suffix(".log").read_text()

    def launch(self):
        self._process = _processes.Process(target=_run, args=(self.folder, self._settings))
        self._process.start()
        return self

    def wait(self, condition):
        def check():
            assert self._process.is_alive(), self.log[-3000:]
            return condition()

        return until(check, explain=lambda: self.log[-3000:])

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.kill(self._process.pid, number)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.join()

    def stop(self):
        self._process.terminate()
        self._process.join(TIMEOUT)
        return self._process.exitcode
