import json
from contextlib import closing

import pytest

from streamer import EngineSettings
from streamer.batches import by_halves, one_by_one, together
from streamer.engine import Engine
from streamer.errors import InputError, StateGoneError
from streamer.operations import decode_request

PAIRS = [
    ("tax", "taxes"),
    ("cut taxes", "reduce the deficit"),
    ("the united states of america", "our nation"),
    ("quokkaton", "war"),
    ("", "war"),
    ("peace", "a just and lasting peace among the nations of the earth"),
]
MIXED = [
    *(
        {"op": "similarity", "a": a, "b": b, "model": model, "view": view}
        for a, b in PAIRS
        for model in ("ngram", "ppmi", None)
        for view in (None, {"source": "nobody"})
    ),
    *({"op": "neighbors", "phrase": a, "k": 1 + len(b) % 5} for a, b in PAIRS),
    *({"op": "phrase", "phrase": a} for a, _ in PAIRS),
    *({"op": "rule", "rule": f"{a} -> {b}"} for a, b in PAIRS),
]


def test_a_batch_gives_the_answers_that_its_requests_get_one_by_one(speeches_store):
    numbered = [{**fields, "id": number} for number, fields in enumerate(MIXED)]
    requests = [decode_request(json.dumps(each).encode()) for each in numbered]
    requests = requests[::2] + requests[1::2]
    with closing(Engine(speeches_store, EngineSettings())) as engine:
        replies = engine.replies(requests)
    with closing(Engine(speeches_store, EngineSettings())) as engine:
        assert replies == [engine.reply(request) for request in requests]
    assert [reply.id for reply in replies] == [request.id for request in requests]
    assert sum(reply.error is not None for reply in replies) == 9


def halve(number):
    if number % 2:
        raise InputError(f"{number} is odd")
    return number // 2


def halve_all(numbers):
    return [halve(number) for number in numbers]


@pytest.mark.parametrize(
    "answer",
    [
        lambda numbers: one_by_one(halve, numbers),
        lambda numbers: by_halves(halve_all, numbers),
        lambda numbers: together(list, one_by_one(halve, numbers)),
    ],
)
def test_an_error_keeps_its_place_among_the_results(answer):
    assert list(map(str, answer([2, 3, 4, 6, 7]))) == ["1", "3 is odd", "2", "3", "7 is odd"]


@pytest.mark.parametrize("helper", [one_by_one, by_halves])
def test_a_state_that_is_gone_fails_the_whole_batch(helper):
    def answer(_):
        raise StateGoneError("Gone.")

    with pytest.raises(StateGoneError):
        helper(answer, [1, 2])
