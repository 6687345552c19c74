import time
from threading import Event
from types import SimpleNamespace

import pytest

from consumers.events import Cause, KafkaStatus, Problem
from consumers.kafka.standing import Standing
from consumers.service.health import Health
from consumers.service.kafka_watch import SENTENCES, KafkaWatch
from consumers.settings import ServiceSettings
from streamer import Store


def test_a_problem_is_logged_once_a_minute_and_ends_when_its_part_recovers(monkeypatch, caplog):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("consumers.service.health.time", clock)
    health = Health(["one", "other"])
    for now in (0, 30, 59, 61, 62):
        clock.monotonic = lambda now=now: now
        health.note("one", Problem(Cause.DENIED, "No entry"))
    assert caplog.messages == ["Not ready (denied). No entry."] * 2
    assert health.causes == ["denied", "starting"]
    health.note("one", None)
    health.note("other", None)
    assert health.causes == []


def test_a_consumer_that_falls_silent_is_stalled_and_behind(tmp_path, monkeypatch):
    with Store(tmp_path) as store:
        store.add([])
    health, stopping = Health([SENTENCES]), Event()
    stopping.set()
    watch = KafkaWatch(tmp_path, ServiceSettings(), health)
    watch.note(KafkaStatus(connected=True, caught_up=True))
    watch.run(stopping)
    assert (health.causes, watch.standing()) == ([], Standing())
    later = SimpleNamespace(monotonic=lambda: time.monotonic() + 61)
    monkeypatch.setattr("consumers.service.kafka_watch.time", later)
    watch.run(stopping)
    assert (health.causes, watch.standing()) == (["stalled"], Standing(behind=True))


@pytest.mark.parametrize(
    ("unread", "read_a_second", "stops_at", "waited"),
    [(5_000, 0, 99, 0), (8_000, 1_000, 99, 3), (8_000, 0, 99, 60), (8_000, 0, 2, 2)],
    ids=["a small one", "one that ends", "one that lasts", "the node stops"],
)
def test_the_indexer_waits_for_a_large_backlog_for_a_minute_at_most(
    tmp_path, monkeypatch, unread, read_a_second, stops_at, waited
):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr("consumers.service.kafka_watch.time", clock)
    watch = KafkaWatch(tmp_path, ServiceSettings(), Health([SENTENCES]))

    def wait(seconds):
        clock.now += seconds
        lag = {("sentences", number): unread - read_a_second * clock.now for number in (0, 1)}
        watch.note(KafkaStatus(connected=True, lag=lag))
        return clock.now >= stops_at

    wait(0)
    watch.await_backlog(SimpleNamespace(wait=wait))
    assert clock.now == waited
