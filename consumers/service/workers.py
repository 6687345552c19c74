"""Runs slow work, such as requests that need parsing, in separate processes."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from consumers.cluster.peers import Peers
from consumers.service.lanes import IsGone
from consumers.service.logs import log_as_json
from consumers.settings import ServiceSettings
from streamer.engine import Engine
from streamer.errors import DeadlineError, UnavailableError
from streamer.ingest.processes import worker_pool
from streamer.records import Reply, Request
from streamer.similarity.cache import SERVED

log = logging.getLogger(__name__)

T = TypeVar("T")
_GRACE_SECONDS = 1  # An abandoned job may still end in this time, which saves its process.


class Worker:
    """Runs jobs in a process that starts on first use, and is replaced if it dies or times out."""

    def __init__(self, on_replace: Callable[[], None]) -> None:
        self._on_replace = on_replace
        self._pool: Executor | None = None

    def run(
        self,
        timeout: float | None,
        function: Callable[..., T],
        *arguments: Any,
        is_gone: IsGone | None = None,
    ) -> T:
        self._pool = self._pool or worker_pool(1, log_as_json)
        try:
            job = self._pool.submit(function, *arguments)
        except BrokenExecutor:  # it died while idle
            self._replace("died")
            return self.run(timeout, function, *arguments, is_gone=is_gone)
        due = time.monotonic() + (math.inf if timeout is None else timeout)
        if is_gone and _is_abandoned(job, is_gone, due):
            log.info("A worker process is replaced, because its request's client has gone")
            self.close()
            raise UnavailableError("The request was abandoned.")
        try:
            return job.result(None if timeout is None else max(0, due - time.monotonic()))
        except TimeoutError:
            self._replace("passed its deadline")
            raise DeadlineError("The request passed its deadline.") from None
        except BrokenExecutor:
            self._replace("died")
            raise UnavailableError("The worker died during the request. Try again.") from None

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(kill_workers=True)  # type: ignore[call-arg]

    def _replace(self, cause: str) -> None:
        if self._pool:
            log.warning("A worker process %s, and is replaced", cause)
            self.close()
            self._on_replace()


def _is_abandoned(job: Future[Any], is_gone: IsGone, due: float) -> bool:
    """Waits until a job is done or due, or has outlasted its client."""
    while time.monotonic() < due and not wait([job], 0.05).done:
        if is_gone():
            return not wait([job], _GRACE_SECONDS).done
    return False


def open_engine(folder: Path, settings: ServiceSettings) -> Engine:
    """Opens an engine that never downloads the encoder, which a thread of the node fetches."""
    join = Peers(settings).join if settings.consumer.cluster else None
    return Engine(
        folder, settings.engine, join=join, refresh=SERVED, fetch_encoder=False, hides_faults=True
    )


_worker_engine = cache(open_engine)


def answer(
    folder: Path, settings: ServiceSettings, requests: Sequence[Request], due: float
) -> list[Reply]:
    return _worker_engine(folder, settings).replies(requests, lambda: time.monotonic() > due)
