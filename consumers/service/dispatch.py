"""Queues each kind of request in its own lane, so that slow requests never hold up quick ones."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Lock

from consumers.service import workers
from consumers.service.metrics import UNKNOWN_OP, Metrics
from consumers.settings import ServiceSettings
from streamer.corpus.request import InfoResult, StoreInfo
from streamer.engine import Engine
from streamer.errors import BusyError, DeadlineError, StreamerError
from streamer.operations import OPERATIONS, Lane, decode_request
from streamer.records import Reply, Request

log = logging.getLogger(__name__)

Answerer = Callable[[Request, float], Reply]
"""An answerer replies to a request, given the seconds that are left until its deadline."""

_MOST_IN_PROGRESS = 64


class InternalError(StreamerError):
    code = "internal_error"


class LaneQueue:
    """Runs one lane's requests with a deadline, and refuses new ones when too many are waiting."""

    def __init__(self, name: str, answerers: Sequence[Answerer], deadline: float) -> None:
        self.in_progress = 0
        self._deadline, self._lock = deadline, Lock()
        self._threads = ThreadPoolExecutor(len(answerers), name)
        self._idle: SimpleQueue[Answerer] = SimpleQueue()
        for answerer in answerers:
            self._idle.put(answerer)

    def submit(self, request: Request) -> Future[Reply]:
        with self._lock:
            if self.in_progress >= _MOST_IN_PROGRESS:
                error = BusyError(
                    "The service is busy: too many requests of this kind are waiting."
                )
                return _finished(Reply.refusing(request.id, error))
            self.in_progress += 1
        reply = self._threads.submit(self._answer, request, time.monotonic() + self._deadline)
        reply.add_done_callback(self._leave)
        return reply

    def when_idle(self, job: Callable[[], object]) -> None:
        if not self.in_progress:
            with suppress(RuntimeError):  # The thread pool may already be shut down.
                self._threads.submit(job)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _leave(self, _: object) -> None:
        with self._lock:
            self.in_progress -= 1

    def _answer(self, request: Request, due: float) -> Reply:
        answerer = self._idle.get()
        try:
            if (left := due - time.monotonic()) <= 0:
                raise DeadlineError("The request passed its deadline while it waited.")
            return answerer(request, left)
        except StreamerError as error:
            return Reply.refusing(request.id, error)
        except Exception:
            log.exception("A %s request failed", request.op)
            return Reply.refusing(request.id, InternalError("The request failed; see the log."))
        finally:
            self._idle.put(answerer)


class Dispatcher:
    def __init__(
        self,
        folder: Path,
        settings: ServiceSettings,
        metrics: Metrics,
        annotate: Callable[[StoreInfo], StoreInfo],
    ) -> None:
        self._metrics, self._opened = metrics, ExitStack()
        quick, search = (
            self._opened.enter_context(closing(workers.open_engine(folder, settings)))
            for _ in range(2)
        )
        processes = [workers.Worker(metrics.worker_replaced) for _ in range(settings.http.workers)]

        def in_thread(engine: Engine) -> Answerer:
            return lambda request, _: _annotated(engine.reply(request), annotate)

        def in_process(worker: workers.Worker) -> Answerer:
            return lambda request, left: worker.run(left, workers.answer, folder, settings, request)

        self._quick_engine = quick
        self._lanes = {
            Lane.QUICK: LaneQueue(Lane.QUICK, [in_thread(quick)], settings.http.deadline),
            Lane.SEARCH: LaneQueue(Lane.SEARCH, [in_thread(search)], settings.http.deadline),
            Lane.PARSE: LaneQueue(
                Lane.PARSE, list(map(in_process, processes)), settings.http.deadline
            ),
        }
        for name, lane in self._lanes.items():
            self._opened.callback(lane.close)
            metrics.watch_lane(name, partial(getattr, lane, "in_progress"))
        for worker in processes:  # These close first, or their lane would wait for them.
            self._opened.callback(worker.close)

    def submit(self, raw: bytes) -> Future[Reply]:
        began, request = time.monotonic(), decode_request(raw)
        if isinstance(request, Reply):
            op, reply = UNKNOWN_OP, _finished(request)
        else:
            op, reply = request.op, self._lanes[OPERATIONS[request.op].lane].submit(request)

        def count(_: object) -> None:
            if not reply.cancelled():
                self._metrics.answered(op, reply.result(), time.monotonic() - began)

        reply.add_done_callback(count)
        return reply

    def catch_up(self) -> None:
        """Loads the latest commit if the quick lane is idle, so that no request waits for it."""
        self._lanes[Lane.QUICK].when_idle(self._quick_engine.evidence)

    def close(self) -> None:
        self._opened.close()


def _annotated(reply: Reply, annotate: Callable[[StoreInfo], StoreInfo]) -> Reply:
    if not isinstance(info := reply.result, InfoResult):
        return reply
    stores = list(map(annotate, info.stores))
    return reply.model_copy(update={"result": info.model_copy(update={"stores": stores})})


def _finished(reply: Reply) -> Future[Reply]:
    future: Future[Reply] = Future()
    future.set_result(reply)
    return future
