"""Puts each request in a lane for its kind and size, so that long ones never hold up short ones."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from threading import Event

from consumers.service import workers
from consumers.service.forgetting import Forgetter
from consumers.service.lanes import Answerer, Job, LaneQueue
from consumers.service.metrics import UNKNOWN_OP, Metrics
from consumers.settings import ServiceSettings
from streamer.corpus.selection import Amount, Selection
from streamer.engine import Engine
from streamer.errors import ForbiddenError
from streamer.operations import OPERATIONS, Lane, decode_request
from streamer.records import Reply, Request

_MEDIUM, _LONG = f"{Lane.PARSE}_medium", f"{Lane.PARSE}_long"
_MOST_SHORT_BYTES, _MOST_MEDIUM_BYTES = 1 << 10, 16 << 10
_VIEW, _FORGET = "view", "forget"
_NEEDS_TOKEN = ForbiddenError(
    "A service forgets only over HTTP, and only if it has a token: start it with STREAMER_TOKEN."
)


class Dispatcher:
    def __init__(
        self,
        folder: Path,
        settings: ServiceSettings,
        metrics: Metrics,
        annotate: Callable[[Reply], Reply],
        forget_here: Callable[[Selection], Amount],
    ) -> None:
        self._folder, self._settings, self._annotate = folder, settings, annotate
        self._metrics, self._opened = metrics, ExitStack()
        self._lanes: dict[str, LaneQueue] = {}
        self._quick_engine = self._add_thread_lane(Lane.QUICK)
        for lane in (_VIEW, Lane.SEARCH, Lane.SCAN):
            self._add_thread_lane(lane)
        for name in (Lane.PARSE, _MEDIUM, _LONG):
            self._add_process_lane(name)
        forgetter = Forgetter(folder, settings, forget_here)
        self._add_lane(_FORGET, [forgetter.answer])
        self._opened.callback(forgetter.close)

    def submit(
        self, raw: bytes, *, patient: bool = False, has_token: bool = False
    ) -> Future[Reply]:
        """Starts on a request. Cancelling the future stops the work."""
        began, request = time.monotonic(), decode_request(raw)
        if isinstance(request, Reply):
            self._metrics.answered(UNKNOWN_OP, request, time.monotonic() - began)
            refusal: Future[Reply] = Future()
            refusal.set_result(request)
            return refusal
        op, job = request.op, Job(request, len(raw), patient=patient)

        def count(_: object) -> None:
            if not job.abandoned.is_set():
                self._metrics.answered(op, job.result(), time.monotonic() - began)

        job.add_done_callback(count)
        if op == _FORGET and not has_token:
            job.set_result(Reply.refusing(request.id, _NEEDS_TOKEN))
            return job
        return self._lanes[_lane(request, len(raw))].submit(job)

    def catch_up(self) -> None:
        """Loads the latest commit if the quick lane is idle, so that no request waits for it."""
        self._lanes[Lane.QUICK].when_idle(self._quick_engine.evidence)

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.stop()
        self._opened.close()

    def _add_thread_lane(self, name: str) -> Engine:
        opened = closing(workers.open_engine(self._folder, self._settings))
        engine = self._opened.enter_context(opened)
        self._add_lane(name, [lambda request, *_: self._annotate(engine.reply(request))])
        return engine

    def _add_process_lane(self, name: str) -> None:
        def answer(worker: workers.Worker, request: Request, left: float, gone: Event) -> Reply:
            task = workers.answer, self._folder, self._settings, request
            # A short request ends sooner than a new worker would start.
            abandoned = None if name == Lane.PARSE else gone
            return self._annotate(worker.run(left, *task, abandoned=abandoned))

        count = self._settings.http.workers
        processes = [workers.Worker(self._metrics.worker_replaced) for _ in range(count)]
        self._add_lane(name, [partial(answer, worker) for worker in processes])
        for worker in processes:  # These close first, or their lane would wait for them.
            self._opened.callback(worker.close)

    def _add_lane(self, name: str, answerers: list[Answerer]) -> None:
        lane = self._lanes[name] = LaneQueue(name, answerers, self._settings.http.deadline)
        self._opened.callback(lane.close)
        self._metrics.watch_lane(name, lambda: lane.in_progress)


def _lane(request: Request, size: int) -> str:
    lane = _FORGET if request.op == _FORGET else OPERATIONS[request.op].lane
    if lane is Lane.QUICK and request.view:  # A view is counted from the text, which may be slow.
        return _VIEW
    if lane is not Lane.PARSE or size <= _MOST_SHORT_BYTES:
        return lane
    return _MEDIUM if size <= _MOST_MEDIUM_BYTES else _LONG
