from concurrent.futures import Future
from itertools import count
from threading import Event
from types import SimpleNamespace

import pytest

from consumers.service.lanes import Job, LaneQueue
from streamer.corpus.request import InfoRequest
from streamer.errors import UnavailableError
from streamer.messages import Message
from streamer.records import Reply
from tests.sharing import TIMEOUT


@pytest.fixture
def held(request, monkeypatch):
    """A lane that is busy with its first job until `release` is set, and whose clock stands."""
    started, release, order, groups = Event(), Event(), [], []

    def answer(requests, seconds_left, is_gone):
        started.set()
        release.wait()
        groups.append(ids := [each.id for each in requests])
        if "fatal" in ids:
            raise UnavailableError("The worker died.")
        order.extend([f"{each}, gone" for each in ids] if is_gone() else ids)
        return [Reply(id=each) for each in ids]

    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("consumers.service.lanes.time", clock)
    lane = LaneQueue("test", [answer], deadline=0.5, **getattr(request, "param", {}))

    def submit(name, size=100, **options):
        answer = Future()
        job = Job(Message([InfoRequest(id=name)]), answer.set_result, size, **options)
        answer.cancel = lane.submit(job)
        return answer

    first = submit("first")
    started.wait()
    yield SimpleNamespace(
        submit=submit, first=first, release=release, order=order, groups=groups, clock=clock
    )
    release.set()
    lane.close()


merging = pytest.mark.parametrize("held", [{"merged_seconds": 0.1}], indirect=True)


def codes(jobs):
    return [job.result(TIMEOUT).error and job.result().error.code for job in jobs]


def test_a_full_lane_says_busy_and_drops_what_has_waited_too_long(held):
    jobs = [held.first, *(held.submit(number) for number in range(69))]
    held.clock.monotonic = lambda: 0.6
    held.release.set()
    assert codes(jobs) == [None, *["deadline_exceeded"] * 63, *["busy"] * 6]


def test_requests_from_kafka_wait_for_as_long_as_it_takes_and_take_turns_with_others(held):
    jobs = [held.submit(number, patient=True) for number in range(100)]
    held.clock.monotonic = lambda: 60
    jobs.append(held.submit("over HTTP"))
    held.release.set()
    assert codes(jobs) == [None] * 101
    assert held.order.index("over HTTP") == 2


def test_a_shorter_request_goes_first_but_not_for_ever(held):
    jobs = [held.submit("long", 900, patient=True), held.submit("short", 60, patient=True)]
    held.clock.monotonic = lambda: 60
    jobs.append(held.submit("short and late", 60, patient=True))
    held.release.set()
    codes(jobs)
    assert held.order == ["first", "short", "long", "short and late"]


def test_a_cancelled_request_is_not_begun_and_a_running_one_is_told(held):
    held.submit("cancelled").cancel()
    held.first.cancel()
    last = held.submit("last", 900)
    held.release.set()
    codes([last])
    assert (held.order, held.first.done()) == (["first, gone", "last"], False)


def test_a_cancelled_request_gives_up_its_room_at_once(held):
    for number in range(100):
        held.submit(number).cancel()
    last = held.submit("last")
    held.release.set()
    assert codes([last]) == [None]


@merging
def test_waiting_requests_are_answered_together_and_each_gets_its_own_reply(held):
    jobs = [held.submit(number) for number in range(30)]
    jobs.pop().cancel()
    held.release.set()
    assert [job.result(TIMEOUT).id for job in jobs] == list(range(29))
    assert list(map(len, held.groups)) == [1, 29]


@merging
def test_few_requests_are_merged_while_they_are_slow(held):
    jobs = [held.submit(number, patient=True) for number in range(12)]
    held.clock.monotonic = count(1).__next__  # Each group now takes a second.
    held.release.set()
    codes(jobs)
    assert list(map(len, held.groups)) == [1, 4, 4, 4]


@merging
def test_a_request_that_kills_its_worker_fails_without_those_merged_with_it(held):
    jobs = [held.submit(name) for name in ("before", "fatal", "after")]
    held.release.set()
    assert codes(jobs) == [None, "unavailable", None]
