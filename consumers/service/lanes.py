"""Queues requests of like cost, and runs them with a deadline for as long as they are wanted."""

import heapq
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Lock

from streamer.errors import BusyError, DeadlineError, StreamerError
from streamer.records import Reply, Request

log = logging.getLogger(__name__)

Answerer = Callable[[Request, float, Event], Reply]
"""An answerer takes a request, its seconds left, and an event that says its client has gone."""

_MOST_IN_PROGRESS = 64
_SECONDS_A_DOUBLING = 5  # A request half as long goes before those that came this much earlier.


class InternalError(StreamerError):
    code = "internal_error"


class Job(Future[Reply]):
    """Holds a request and its reply. Cancelling it also tells an answerer that has begun it.

    A patient job comes from Kafka. It is never refused as busy, and its deadline starts with it.
    """

    def __init__(self, request: Request, size: int = 0, *, patient: bool = False) -> None:
        super().__init__()
        self.request, self.patient = request, patient
        self.arrived = time.monotonic()
        self.abandoned = Event()
        self._turn = self.arrived + _SECONDS_A_DOUBLING * size.bit_length()

    def cancel(self) -> bool:
        self.abandoned.set()
        if cancelled := super().cancel():
            self.request = Request()  # It stays in the queue, where its text would pile up.
        return cancelled

    def __lt__(self, other: "Job") -> bool:
        return self._turn < other._turn


class LaneQueue:
    """Patient jobs and the others take turns, so that a backlog of either holds up neither."""

    def __init__(self, name: str, answerers: Sequence[Answerer], deadline: float) -> None:
        self._deadline, self._lock = deadline, Lock()
        self._waiting: dict[bool, list[Job]] = {False: [], True: []}
        self._in_progress = {False: 0, True: 0}
        self._patient_next = False
        self._threads = ThreadPoolExecutor(len(answerers), name)
        self._idle: SimpleQueue[Answerer] = SimpleQueue()
        for answerer in answerers:
            self._idle.put(answerer)

    @property
    def in_progress(self) -> int:
        return sum(self._in_progress.values())

    def submit(self, job: Job) -> Job:
        with self._lock:
            if not job.patient and self._in_progress[False] >= _MOST_IN_PROGRESS:
                busy = BusyError("The service is busy: too many requests of this kind are waiting.")
                job.set_result(Reply.refusing(job.request.id, busy))
                return job
            self._in_progress[job.patient] += 1
            heapq.heappush(self._waiting[job.patient], job)
        job.add_done_callback(lambda _: self._leave(job))
        self._threads.submit(self._run_next)
        return job

    def when_idle(self, task: Callable[[], object]) -> None:
        if not self.in_progress:
            with suppress(RuntimeError):  # The thread pool may already be shut down.
                self._threads.submit(task)

    def stop(self) -> None:
        """Starts no more jobs."""
        self._threads.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _leave(self, job: Job) -> None:
        with self._lock:
            self._in_progress[job.patient] -= 1

    def _run_next(self) -> None:
        with self._lock:
            queue = self._waiting[self._patient_next] or self._waiting[not self._patient_next]
            job = heapq.heappop(queue)
            self._patient_next = not job.patient
        if job.set_running_or_notify_cancel():
            job.set_result(self._answer(job))

    def _answer(self, job: Job) -> Reply:
        answerer, request = self._idle.get(), job.request
        try:
            left = self._deadline - (0 if job.patient else time.monotonic() - job.arrived)
            if left <= 0:
                raise DeadlineError("The request passed its deadline while it waited.")
            return answerer(request, left, job.abandoned)
        except StreamerError as error:
            return Reply.refusing(request.id, error)
        except Exception:
            log.exception("A %s request failed", request.op)
            return Reply.refusing(request.id, InternalError("The request failed; see the log."))
        finally:
            self._idle.put(answerer)
