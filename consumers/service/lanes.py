"""Queues requests of like cost, and runs them with a deadline for as long as they are wanted."""

import heapq
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Lock, Thread

from streamer.errors import BusyError, DeadlineError, InternalError, StreamerError
from streamer.messages import Cancel, Deliver, Message
from streamer.records import Reply, Request

log = logging.getLogger(__name__)

IsGone = Callable[[], bool]
Answerer = Callable[[Sequence[Request], float, IsGone], list[Reply]]
"""An answerer takes requests, their seconds left, and a test of whether their client has gone."""

_SECONDS_A_DOUBLING = 5  # A request half as long goes before those that came this much earlier.
_FEWEST_MERGED, _MOST_MERGED = 4, 1_000
_NOTHING = Message([], is_batch=True)
_BUSY = BusyError("The service is busy: too many requests of this kind are waiting.")
_LATE = DeadlineError("The request passed its deadline while it waited.")


class Job:
    """Holds a message until its answer is delivered. A `Future` would cost a tenth of a lookup.

    A patient job comes from Kafka. It is never refused as busy, and its deadline starts with it.
    """

    def __init__(
        self, message: Message, deliver: Deliver, size: int = 0, *, patient: bool = False
    ) -> None:
        self.message, self._deliver, self.patient = message, deliver, patient
        self.arrived = time.monotonic()
        self.turn = self.arrived + _SECONDS_A_DOUBLING * size.bit_length()
        self.is_begun = self.is_abandoned = False

    def finish(self, replies: Iterable[Reply]) -> None:
        answer, deliver = self.message.answer(replies), self._deliver
        del self.message, self._deliver  # Its sender may hold the job for long, and in a cycle.
        if not self.is_abandoned:
            deliver(answer)

    def refusals(self, error: StreamerError) -> list[Reply]:
        return [Reply.refusing(request.id, error) for request in self.message.requests]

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
        self._in_progress: dict[bool, set[Job]] = {False: set(), True: set()}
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
        return sum(map(len, self._in_progress.values()))

    def submit(self, job: Job) -> Cancel:
        with self._lock:
            if has_room := job.patient or len(self._in_progress[False]) < self._room:
                self._in_progress[job.patient].add(job)
                heapq.heappush(self._waiting[job.patient], job)
        if has_room:
            self._calls.put(self._run_next)
        else:
            job.finish(job.refusals(_BUSY))
        return partial(self._cancel, job)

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

    def _cancel(self, job: Job) -> None:
        with self._lock:
            job.is_abandoned = True
            if not job.is_begun:
                job.message = _NOTHING  # It stays in the queue, where its text would pile up.
                self._in_progress[job.patient].discard(job)

    def _finish(self, job: Job, replies: Iterable[Reply]) -> None:
        self._in_progress[job.patient].discard(job)
        job.finish(replies)

    def _serve(self, answerer: Answerer) -> None:
        while (call := self._calls.get()) and not self._stopped:
            call(answerer)

    def _run_next(self, answerer: Answerer) -> None:
        self._run(self._take(), answerer)

    def _take(self) -> list[Job]:
        with self._lock:
            queue = self._waiting[self._patient_next] or self._waiting[not self._patient_next]
            if not queue:  # Its job was merged with an earlier one.
                return []
            jobs = [heapq.heappop(queue)]
            self._patient_next = not jobs[0].patient
            if queue and self._merged_seconds:
                room = self._most_merged - len(jobs[0].message.requests)
                for _ in range(len(queue) // len(self._threads)):
                    if (room := room - len(queue[0].message.requests)) < 0:
                        break
                    jobs.append(heapq.heappop(queue))
            for job in jobs:
                job.is_begun = True
            return jobs

    def _run(self, jobs: list[Job], answerer: Answerer) -> None:
        began, timely, longest_wait = time.monotonic(), [], 0.0
        for job in jobs:
            waited = 0 if job.patient else began - job.arrived
            if waited < self._deadline and not job.is_abandoned:
                timely.append(job)
                longest_wait = max(longest_wait, waited)
            else:
                self._finish(job, job.refusals(_LATE))
        if not timely:
            return
        requests = [request for job in timely for request in job.message.requests]
        left = self._deadline - longest_wait
        try:
            replies = iter(answerer(requests, left, partial(_are_abandoned, timely)))
        except BaseException as error:  # Even a panic in a Rust library must not end the lane.
            self._fail(timely, answerer, error)
        else:
            self._adapt(len(requests), time.monotonic() - began)
            for job in timely:
                self._finish(job, replies)

    def _fail(self, jobs: list[Job], answerer: Answerer, error: BaseException) -> None:
        if len(jobs) > 1 and not self._stopped:  # Only the job that caused it should fail.
            for job in jobs:
                self._run([job], answerer)
            return
        if not isinstance(error, StreamerError):
            log.error("A request failed", exc_info=error)
            error = InternalError()
        for job in jobs:
            self._finish(job, job.refusals(error))

    def _adapt(self, requests: int, seconds: float) -> None:
        fitting = requests * self._merged_seconds / max(seconds, 1e-6)
        self._most_merged = max(_FEWEST_MERGED, min(int(fitting), _MOST_MERGED))


def _are_abandoned(jobs: list[Job]) -> bool:
    return all(job.is_abandoned for job in jobs)
