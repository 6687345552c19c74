"""Queues requests of like cost, and runs them with a deadline for as long as they are wanted."""

import heapq
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Lock, Thread

from streamer.errors import BusyError, DeadlineError, InternalError, StreamerError
from streamer.messages import Answer, Message
from streamer.records import Reply, Request

log = logging.getLogger(__name__)

Answerer = Callable[[Sequence[Request], float, Event], list[Reply]]
"""An answerer takes requests, their seconds left, and an event that says their client has gone."""

_SECONDS_A_DOUBLING = 5  # A request half as long goes before those that came this much earlier.
_FEWEST_MERGED, _MOST_MERGED = 4, 1_000
_NEVER = Event()


class Job(Future[Answer]):
    """Holds a message and its answer. Cancelling it also tells an answerer that has begun it.

    A patient job comes from Kafka. It is never refused as busy, and its deadline starts with it.
    """

    def __init__(self, message: Message, size: int = 0, *, patient: bool = False) -> None:
        super().__init__()
        self.message, self.patient, self.request_count = message, patient, len(message.requests)
        self.arrived = time.monotonic()
        self.abandoned = Event()
        self.turn = self.arrived + _SECONDS_A_DOUBLING * size.bit_length()

    def cancel(self) -> bool:
        self.abandoned.set()
        if cancelled := super().cancel():
            self.message = Message([])  # It stays in the queue, where its text would pile up.
        return cancelled

    def refuse(self, error: StreamerError) -> None:
        refusals = (Reply.refusing(request.id, error) for request in self.message.requests)
        self.set_result(self.message.answer(refusals))

    def __lt__(self, other: "Job") -> bool:
        return self.turn < other.turn


class LaneQueue:
    """Patient jobs and the others take turns, so that a backlog of either holds up neither.

    With `merged_seconds`, it answers together as many waiting jobs as lately took that long. It
    never waits for more to come.
    """

    def __init__(
        self,
        name: str,
        answerers: Sequence[Answerer],
        deadline: float,
        *,
        room: int = 64,
        merged_seconds: float = 0,
    ) -> None:
        self._deadline, self._room, self._lock = deadline, room, Lock()
        self._merged_seconds, self._most_merged = merged_seconds, _FEWEST_MERGED
        self._waiting: dict[bool, list[Job]] = {False: [], True: []}
        self._in_progress = {False: 0, True: 0}
        self._patient_next = self._stopped = False
        # Each job adds a call to run the next ones. None ends a thread.
        self._calls: SimpleQueue[Callable[[Answerer], None] | None] = SimpleQueue()
        self._threads = [
            Thread(target=self._serve, args=(answerer,), name=name, daemon=True)
            for answerer in answerers
        ]
        for thread in self._threads:
            thread.start()

    @property
    def in_progress(self) -> int:
        return sum(self._in_progress.values())

    def submit(self, job: Job) -> Job:
        with self._lock:
            if not job.patient and self._in_progress[False] >= self._room:
                job.refuse(
                    BusyError("The service is busy: too many requests of this kind are waiting.")
                )
                return job
            self._in_progress[job.patient] += 1
            heapq.heappush(self._waiting[job.patient], job)
        job.add_done_callback(lambda _: self._leave(job))
        self._calls.put(self._run_next)
        return job

    def when_idle(self, task: Callable[[], object]) -> None:
        def run(_: Answerer) -> None:
            with suppress(Exception):  # The next request meets the same fault, and reports it.
                task()

        if not self.in_progress:
            self._calls.put(run)

    def stop(self) -> None:
        """Starts no more jobs."""
        self._stopped = True
        for _ in self._threads:
            self._calls.put(None)

    def close(self) -> None:
        self.stop()
        for thread in self._threads:
            thread.join()

    def _leave(self, job: Job) -> None:
        with self._lock:
            self._in_progress[job.patient] -= 1

    def _serve(self, answerer: Answerer) -> None:
        while (call := self._calls.get()) and not self._stopped:
            call(answerer)

    def _run_next(self, answerer: Answerer) -> None:
        self._run([job for job in self._take() if job.set_running_or_notify_cancel()], answerer)

    def _take(self) -> list[Job]:
        with self._lock:
            queue = self._waiting[self._patient_next] or self._waiting[not self._patient_next]
            if not queue:  # Its job was merged with an earlier one.
                return []
            jobs = [heapq.heappop(queue)]
            self._patient_next = not jobs[0].patient
            if self._merged_seconds:
                room = self._most_merged - jobs[0].request_count
                for _ in range(len(queue) // len(self._threads)):
                    if (room := room - queue[0].request_count) < 0:
                        break
                    jobs.append(heapq.heappop(queue))
            return jobs

    def _run(self, jobs: list[Job], answerer: Answerer) -> None:
        began, timely, longest_wait = time.monotonic(), [], 0.0
        for job in jobs:
            if (waited := 0 if job.patient else began - job.arrived) < self._deadline:
                timely.append(job)
                longest_wait = max(longest_wait, waited)
            else:
                job.refuse(DeadlineError("The request passed its deadline while it waited."))
        if not timely:
            return
        requests = [request for job in timely for request in job.message.requests]
        abandoned = timely[0].abandoned if len(timely) == 1 else _NEVER
        try:
            replies = iter(answerer(requests, self._deadline - longest_wait, abandoned))
        except BaseException as error:  # Even a panic in a Rust library must not end the lane.
            self._fail(timely, answerer, error)
        else:
            self._adapt(len(requests), time.monotonic() - began)
            for job in timely:
                job.set_result(job.message.answer(replies))

    def _fail(self, jobs: list[Job], answerer: Answerer, error: BaseException) -> None:
        if len(jobs) > 1 and not self._stopped:  # Only the job that caused it should fail.
            for job in jobs:
                self._run([job], answerer)
            return
        if not isinstance(error, StreamerError):
            log.error("A request failed", exc_info=error)
            error = InternalError()
        for job in jobs:
            job.refuse(error)

    def _adapt(self, requests: int, seconds: float) -> None:
        fitting = requests * self._merged_seconds / max(seconds, 1e-6)
        self._most_merged = max(_FEWEST_MERGED, min(int(fitting), _MOST_MERGED))
