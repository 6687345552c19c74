import gc
import json
from contextlib import ExitStack, closing

import pytest

from streamer import EngineSettings, Store
from streamer.batches import by_halves, one_by_one, together, uncollected
from streamer.corpus.request import InfoRequest
from streamer.engine import Engine
from streamer.errors import InputError, StateGoneError
from streamer.messages import decode_message, encode_answer
from streamer.operations import OPERATIONS
from streamer.records import Reply, Scores
from streamer.similarity.request import PhraseRequest, SimilarityRequest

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
    *(
        {"op": "vectors", "phrases": [b, a], "model": model}
        for a, b in PAIRS
        for model in (None, "ngram", "blend")
    ),
    *({"op": "phrase", "phrase": a} for a, _ in PAIRS),
    *({"op": "rule", "rule": f"{a} -> {b}"} for a, b in PAIRS),
]


def test_a_batch_gives_the_answers_that_its_requests_get_one_by_one(speeches_store):
    numbered = [{**fields, "id": number} for number, fields in enumerate(MIXED)]
    requests = decode_message(json.dumps(numbered).encode()).requests
    requests = requests[::2] + requests[1::2]
    with closing(Engine(speeches_store, EngineSettings())) as engine:
        replies = engine.replies(requests)
    with closing(Engine(speeches_store, EngineSettings())) as engine:
        assert replies == [engine.reply(request) for request in requests]
    assert [reply.id for reply in replies] == [request.id for request in requests]
    assert sum(reply.error is not None for reply in replies) == 12


def test_a_batch_reads_one_state_though_a_commit_comes_in_the_middle(tmp_path):
    with Store(tmp_path) as writer:
        writer.add(["We met."])
        with closing(Engine(tmp_path, EngineSettings())) as engine:
            requests = [PhraseRequest(phrase="we"), InfoRequest(), PhraseRequest(phrase="we met")]
            first, info, last = engine.replies(requests, lambda: writer.add(["We met."]))
            assert (first.result.count, info.result.sentences, last.result.count) == (1, 1, 1)
            assert engine.reply(requests[0]).result.count > 1


def test_a_batch_that_passes_its_deadline_keeps_the_answers_that_it_has(speeches_store):
    with closing(Engine(speeches_store, EngineSettings())) as engine:
        replies = engine.replies([InfoRequest()] * 3, iter([False, True, True]).__next__)
    assert codes(replies) == [None, "deadline_exceeded", "deadline_exceeded"]


def test_in_a_service_a_fault_in_the_code_fails_one_request_and_is_logged(monkeypatch, caplog):
    def handler(requests, evidence, toolkit):
        return [Scores(ngram=1 / len(request.a)) for request in requests]

    monkeypatch.setattr(OPERATIONS["similarity"], "handler", handler)
    monkeypatch.setattr(OPERATIONS["similarity"], "batched", True)
    requests = [SimilarityRequest(a=a, b="b") for a in ("a", "", "aa", "aaaa")]
    replies = Engine(None, EngineSettings(), hides_faults=True).replies(requests)
    assert codes(replies) == [None, "internal_error", None, None]
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]
    with pytest.raises(ZeroDivisionError):
        Engine(None, EngineSettings()).replies(requests)


def test_what_cannot_be_read_in_an_array_is_refused_in_its_place():
    message = decode_message(b'[{"id": 1, "op": "guess"}, {"id": 2, "op": "info"}, [], null]')
    replies = json.loads(encode_answer(message.answer([Reply(id=2)])))
    assert [(reply["id"], "error" in reply) for reply in replies] == [
        (1, True),
        (2, False),
        (None, True),
        (None, True),
    ]
    assert encode_answer(decode_message(b"[]").answer([])) == b"[]"


def codes(replies):
    return [reply.error and reply.error.code for reply in replies]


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


@pytest.mark.parametrize("was_enabled", [True, False])
def test_garbage_collection_is_left_as_it_was_found_even_after_an_error(was_enabled):
    (gc.enable if was_enabled else gc.disable)()
    try:
        with pytest.raises(InputError), uncollected():
            assert not gc.isenabled()
            raise InputError("Refused.")
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()


def test_garbage_collection_resumes_if_one_thread_ends_its_pause_as_another_begins(monkeypatch):
    is_enabled = gc.isenabled
    with ExitStack() as other_thread:
        other_thread.enter_context(uncollected())

        def is_enabled_before_a_switch():
            found = is_enabled()
            other_thread.close()
            return found

        monkeypatch.setattr(gc, "isenabled", is_enabled_before_a_switch)
        with uncollected():
            pass
    has_resumed = is_enabled()
    gc.enable()
    assert has_resumed
