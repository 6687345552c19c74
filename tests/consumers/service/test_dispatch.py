import json
from concurrent.futures import Future
from contextlib import closing
from threading import Event

import pytest

from consumers.service.dispatch import Dispatcher
from consumers.service.metrics import Metrics
from consumers.settings import ServiceSettings
from streamer import Store
from streamer.engine import Engine
from streamer.messages import replies_in
from tests.sharing import TIMEOUT

LOOKUP = {"op": "phrase", "phrase": "we"}
SLOW = {**LOOKUP, "id": "slow"}


def submit(dispatcher, message):
    answer = Future()
    dispatcher.submit(json.dumps(message).encode(), answer.set_result)
    return answer


@pytest.mark.parametrize(
    ("slow", "short"),
    [
        ({"id": "slow", "op": "rule", "rule": "big -> large"}, LOOKUP),
        ({**SLOW, "view": {"since": "7d"}}, LOOKUP),
        ([SLOW] * 100, LOOKUP),
        ([SLOW] * 100, [LOOKUP] * 3),
        ([SLOW] * 1_001, [LOOKUP] * 100),
        ([SLOW, {"op": "neighbors", "phrase": "we"}], LOOKUP),
    ],
    ids=["rule", "view", "batch", "batch and a few", "long batch and batch", "mixed batch"],
)
def test_slow_work_holds_up_no_short_request(tmp_path, monkeypatch, slow, short):
    begun, release = Event(), Event()

    def held_replies(engine, requests, is_late, replies=Engine.replies):
        if requests[0].id == "slow":
            begun.set()
            release.wait()
        return replies(engine, requests, is_late)

    with Store(tmp_path) as store:
        store.add(["We met."])
    monkeypatch.setattr(Engine, "replies", held_replies)
    dispatcher = Dispatcher(tmp_path, ServiceSettings(), Metrics(tmp_path), lambda it: it, None)
    with closing(dispatcher):
        try:
            slow_job = submit(dispatcher, slow)
            assert begun.wait(TIMEOUT)
            answer = submit(dispatcher, short).result(TIMEOUT)
            assert {reply.result.count for reply in replies_in(answer)} == {1}
            assert not slow_job.done()
        finally:
            release.set()
        assert not any(reply.error for reply in replies_in(slow_job.result(TIMEOUT)))
