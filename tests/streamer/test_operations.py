import json
from inspect import signature
from typing import get_args, get_type_hints

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamer import Store
from streamer.errors import InputError
from streamer.messages import decode_message
from streamer.operations import OPERATIONS
from streamer.records import Reply

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=5,
)
VALID = {
    "phrase": {"phrase": "tax"},
    "similarity": {"a": "tax", "b": "war", "model": "ngram", "explain": True},
    "vectors": {"phrases": ["tax", "war"], "model": "ppmi"},
    "neighbors": {"phrase": "tax", "k": 3, "min_count": 5},
    "rule": {"rule": "tax -> war", "context": "We cut the tax."},
    "paraphrases": {"phrase": "tax", "k": 3},
    "info": {},
}


FAR_SEARCH = {"op": "neighbors", "phrase": "tax", "k": 1_000}
TIMELINE = {"op": "phrase", "phrase": "tax", "timeline": "day"}


def decode_request(raw):
    message = decode_message(raw)
    assert not message.is_batch
    return message.items[0]


@pytest.mark.parametrize(
    ("raw", "code", "message"),
    [
        (b"", "bad_request", "not JSON"),
        (b"\xff", "bad_request", "not JSON in UTF-8"),
        (b"7", "bad_request", "JSON object"),
        (b"[%b1]" % (b"1," * 10_000), "limit_exceeded", "10,000 requests"),
        (json.dumps([FAR_SEARCH] * 101).encode(), "limit_exceeded", "100,000 rows"),
        (json.dumps([TIMELINE] * 334).encode(), "limit_exceeded", "300 for each timeline"),
        (b"[" * 100_000, "bad_request", "not JSON"),
        (b'{"op": "phrase", "phrase": "\\ud800"}', "bad_request", "not JSON"),
        (b'{"op": "guess"}', "bad_request", "op: should be one of phrase,"),
        (b'{"op": "phrase"}', "bad_request", "phrase: Field required"),
        (b'{"op": "info", "reply_to": "payroll"}', "bad_request", "reply_to: unknown field"),
        (b'{"op": "info", "id": 1e999}', "bad_request", ""),
        (b'{"op": "compress", "text": "a", "nbest": 301}', "limit_exceeded", "300"),
        (b" " * (1 << 20) + b"{}", "limit_exceeded", "1 MiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_request_is_refused_with_its_cause(raw, code, message):
    error = json.loads(decode_request(raw).encode())["error"]
    assert error["code"] == code
    assert message in error["message"]


@pytest.mark.parametrize(
    ("bad", "echoed"),
    [
        ({"id": 2, "op": "phrase", "phrase": "cut \ud83d"}, 2),
        ({"id": 2, "op": "phrase", "phrase": float("nan")}, 2),
        ({"id": 2, "op": "info", "\udc00": 1}, 2),
        ({"id": "\ud800", "op": "info"}, None),
        ("\ud800", None),
    ],
    ids=["surrogate", "NaN", "in a name", "in the id", "no object"],
)
def test_a_request_that_is_not_strict_json_fails_alone_in_an_array(bad, echoed):
    good = {"id": 2**70, "op": "phrase", "phrase": "whole \U0001f600"}
    first, refusal, last = decode_message(json.dumps([good, bad, good]).encode()).items
    assert first == last == decode_request(json.dumps(good).encode())
    refused = json.loads(refusal.encode())
    assert (refused["id"], refused["error"]["code"]) == (echoed, "bad_request")


def test_a_refusal_echoes_the_id_and_has_no_result():
    reply = json.loads(decode_request(b'{"id": {"n": [1]}, "op": "phrase"}').encode())
    assert (reply["id"], set(reply)) == ({"n": [1]}, {"id", "error"})


@pytest.fixture(scope="module")
def store(speeches_store):
    with Store(speeches_store) as opened:
        yield opened


@settings(max_examples=400)
@given(st.sampled_from(sorted(VALID)), st.data())
def test_any_value_in_any_field_gets_a_reply_that_decodes(store, op, data):
    fields = {"op": op, "id": 1, **VALID[op]}
    fields[data.draw(st.sampled_from(sorted(fields)))] = data.draw(VALUES)
    request = decode_request(json.dumps(fields).encode())
    reply = request if isinstance(request, Reply) else store.reply(request)
    decoded = Reply.of(json.loads(reply.encode()), OPERATIONS[op].result)
    assert isinstance(decoded.result, OPERATIONS[op].result) != (decoded.error is not None)


@pytest.mark.parametrize(
    ("op", "argument"),
    [
        ("rule", "caf\udce9 -> bar"),
        ("compress", "A caf\udce9."),
        ("repair", {"a": ["A caf\udce9."], "b": ["A bar."]}),
        ("summarize", ["A caf\udce9."]),
    ],
)
def test_an_argument_that_was_not_utf8_is_refused(op, argument):
    with pytest.raises(InputError, match="unicode"):
        getattr(Store(), op)(argument)


@pytest.mark.parametrize("op", OPERATIONS)
def test_each_row_of_the_table_has_its_handler_and_its_method(op):
    row = OPERATIONS[op]
    assert row.request.model_fields["op"].default == op
    hints = get_type_hints(row.handler)
    if row.batched:
        assert get_args(hints["requests"]) == (row.request,)
        assert row.result in get_args(get_args(hints["return"])[0])
    else:
        assert (hints["request"], hints["return"]) == (row.request, row.result)
    assert {*signature(getattr(Store(), op)).parameters, "op"} == set(row.request.model_fields)


def test_a_method_takes_its_main_fields_by_position_and_none_as_the_default(store):
    assert store.neighbors("tax", k=None) == store.neighbors(phrase="tax", k=10)
    with pytest.raises(TypeError):
        store.neighbors("tax", 10)
