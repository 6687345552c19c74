from types import SimpleNamespace

from consumers.kafka.backoff import Backoff


def test_pauses_double_up_to_a_limit_start_again_after_a_success_and_end_on_a_stop(monkeypatch):
    slept = []
    clock = SimpleNamespace(monotonic=lambda: sum(slept), sleep=slept.append)
    monkeypatch.setattr("consumers.kafka.backoff.time", clock)
    backoff = Backoff()

    def pause(stopping=lambda: False):
        slept.clear()
        backoff.pause(stopping)
        return sum(slept)

    for longest in (0.5, 1, 2, 4, 5, 5):
        assert 0.8 * longest <= pause() < longest + 0.1
    assert pause(lambda: bool(slept)) < 0.1
    backoff.reset()
    assert pause() < 0.6
