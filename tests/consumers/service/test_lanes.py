from threading import Event
from types import SimpleNamespace

import pytest

from consumers.service.lanes import Job, LaneQueue
from streamer.corpus.request import InfoRequest
from streamer.records import Reply
from tests.sharing import TIMEOUT


@pytest.fixture
def held(monkeypatch):
    """A lane that is busy with its first job until `release` is set, and whose clock stands."""
    started, release, order = Event(), Event(), []

    def answer(request, seconds_left, abandoned):
        started.set()
        release.wait()
        order.append(request.id)
        return Reply(id=request.id)

    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("consumers.service.lanes.time", clock)
    lane = LaneQueue("test", [answer], deadline=0.5)

    def submit(name, size=100, **options):
        return lane.submit(Job(InfoRequest(id=name), size, **options))

    first = submit("first")
    started.wait()
    yield SimpleNamespace(submit=submit, first=first, release=release, order=order, clock=clock)
    release.set()
    lane.close()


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
    assert (held.order, held.first.abandoned.is_set()) == (["first", "last"], True)
