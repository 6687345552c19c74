"""Puts each request in a lane for its kind and size, so that long ones never hold up short ones."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from consumers.service import workers
from consumers.service.forgetting import Forgetter
from consumers.service.lanes import Answerer, IsGone, Job, LaneQueue
from consumers.service.metrics import Metrics
from consumers.settings import ServiceSettings
from streamer.corpus.selection import Amount, Selection
from streamer.engine import Engine
from streamer.errors import ForbiddenError
from streamer.messages import BLOCK_COST, Answer, Cancel, Deliver, Message, cost_of, decode_message
from streamer.operations import OPERATIONS, Lane
from streamer.records import Reply, Request

_MEDIUM, _LONG = f"{Lane.PARSE}_medium", f"{Lane.PARSE}_long"
_MOST_SHORT_BYTES, _MOST_MEDIUM_BYTES = 1 << 10, 16 << 10
_BATCH, _LONG_BATCH = "batch", "batch_long"
_MOST_SHORT_COST = 32
_VIEW, _FORGET = "view", "forget"
# These lanes answer waiting requests together, for about this many seconds at a time.
_MERGED_SECONDS = {Lane.QUICK: 0.025, _VIEW: 0.025, Lane.SEARCH: 0.05, Lane.PARSE: 0.25}
_QUICK_ROOM, _ROOM = 512, 64
_WORKING_SHARE = 0.9  # A worker ends a batch early, since at the deadline it is killed.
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
        self._closed = False
        self._quick_engine = self._add_thread_lane(Lane.QUICK)
        for lane in (_VIEW, Lane.SEARCH, Lane.SCAN, _BATCH, _LONG_BATCH):
            self._add_thread_lane(lane)
        for name in (Lane.PARSE, _MEDIUM, _LONG):
            self._add_process_lane(name)
        forgetter = Forgetter(folder, settings, forget_here)
        self._add_lane(_FORGET, [lambda requests, left, _: [forgetter.answer(requests[0], left)]])
        self._opened.callback(forgetter.close)

    def submit(
        self, raw: bytes, deliver: Deliver, *, patient: bool = False, has_token: bool = False
    ) -> Cancel:
        """Starts on a request or a batch."""
        began, message = time.monotonic(), decode_message(raw)
        ops = [None if isinstance(item, Reply) else item.op for item in message.items]
        if _FORGET in ops and not has_token:
            items = [
                Reply.refusing(item.id, _NEEDS_TOKEN) if op == _FORGET else item
                for op, item in zip(ops, message.items, strict=True)
            ]
            message = Message(items, message.is_batch)

        def count_and_deliver(answer: Answer) -> None:
            self._metrics.answered(ops, answer, time.monotonic() - began)
            deliver(answer)

        job = Job(message, count_and_deliver, len(raw), patient=patient)
        if not message.requests:
            job.finish([])
            return lambda: None
        return self._lanes[_lane(message, len(raw))].submit(job)

    def catch_up(self) -> None:
        """Loads the latest commit if the quick lane is idle, so that no request waits for it."""
        self._lanes[Lane.QUICK].when_idle(self._quick_engine.evidence)

    def close(self) -> None:
        self._closed = True
        for lane in self._lanes.values():
            lane.stop()
        self._opened.close()

    def _add_thread_lane(self, name: str) -> Engine:
        def answer(requests: Sequence[Request], left: float, is_gone: IsGone) -> list[Reply]:
            due = math.inf if name in _MERGED_SECONDS else time.monotonic() + left

            def is_late() -> bool:
                return self._closed or is_gone() or time.monotonic() > due

            return list(map(self._annotate, engine.replies(requests, is_late)))

        opened = closing(workers.open_engine(self._folder, self._settings))
        engine = self._opened.enter_context(opened)
        self._add_lane(name, [answer])
        return engine

    def _add_process_lane(self, name: str) -> None:
        def answer(
            worker: workers.Worker, requests: Sequence[Request], left: float, is_gone: IsGone
        ) -> list[Reply]:
            is_short = name == Lane.PARSE
            due = math.inf if is_short else time.monotonic() + _WORKING_SHARE * left
            task = workers.answer, self._folder, self._settings, requests, due
            # A short request ends sooner than a new worker would start.
            replies = worker.run(left, *task, is_gone=None if is_short else is_gone)
            return list(map(self._annotate, replies))

        count = self._settings.http.workers
        processes = [workers.Worker(self._metrics.worker_replaced) for _ in range(count)]
        self._add_lane(name, [partial(answer, worker) for worker in processes])
        for worker in processes:  # These close first, or their lane would wait for them.
            self._opened.callback(worker.close)

    def _add_lane(self, name: str, answerers: list[Answerer]) -> None:
        lane = self._lanes[name] = LaneQueue(
            name,
            answerers,
            self._settings.http.deadline,
            room=_QUICK_ROOM if name == Lane.QUICK else _ROOM,
            merged_seconds=_MERGED_SECONDS.get(name, 0),
        )
        self._opened.callback(lane.close)
        self._metrics.watch_lane(name, lambda: lane.in_progress)


def _lane(message: Message, size: int) -> str:
    requests = message.requests
    if requests[0].op == _FORGET and not message.is_batch:
        return _FORGET
    lanes, cost = set(map(_own_lane, requests)), sum(map(cost_of, requests))
    is_one_slow_request = len(requests) == 1 and Lane.QUICK not in lanes
    is_short = len(lanes) == 1 and (is_one_slow_request or cost <= _MOST_SHORT_COST)
    if Lane.PARSE in lanes:
        if is_short and size <= _MOST_SHORT_BYTES:
            return Lane.PARSE
        return _MEDIUM if size <= _MOST_MEDIUM_BYTES and cost <= BLOCK_COST else _LONG
    if is_short:
        return lanes.pop()
    return _BATCH if cost <= BLOCK_COST else _LONG_BATCH


def _own_lane(request: Request) -> str:
    lane = OPERATIONS[request.op].lane
    # A view is counted from the text, which may be slow.
    return _VIEW if lane is Lane.QUICK and request.view else lane
