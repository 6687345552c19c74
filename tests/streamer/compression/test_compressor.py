import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from streamer import Store
from streamer.compression.length import count_words
from streamer.compression.request import CompressRequest
from streamer.errors import InputError, LimitError

LONG = (
    "However, the very old bridge, which was built in 1890, finally collapsed on Monday after "
    "a week of unusually heavy rain (the worst in years)."
)


def apply_edits(text, edits):
    for edit in reversed(edits):
        assert text[edit.start : edit.end] == edit.source
        text = text[: edit.start] + edit.target + text[edit.end :]
    return text


@pytest.mark.parametrize(
    ("fields", "measure", "limit"),
    [
        ({"ratio": 0.6}, count_words, 15),
        ({"max_words": 9}, count_words, 9),
        ({"max_chars": 70}, len, 70),
        ({"style": "headline"}, count_words, 12),
    ],
)
def test_each_kind_of_length_is_an_upper_bound_that_is_nearly_filled(
    compress, fields, measure, limit
):
    result = compress(LONG, **fields)
    assert result.met
    assert 0.7 * limit <= measure(result.text) <= limit
    assert result.ratio == count_words(result.text) / 25


@pytest.mark.parametrize("style", ["concise", "headline"])
def test_a_text_that_fits_is_left_alone(compress, style):
    result = compress(LONG, max_words=25, style=style)
    assert (result.text, result.met, result.edits) == (LONG, True, [])


def test_an_unreachable_length_gives_the_shortest_safe_output(compress):
    result = compress("However, the bridge, which was built in 1890, collapsed.", max_words=1)
    assert (result.text, result.ratio, result.met) == ("The bridge collapsed.", 3 / 9, False)


@pytest.mark.parametrize(
    "text",
    [
        "Hello",
        "Le gouvernement a annoncé hier une nouvelle réforme des retraites, très contestée.",
        "Die alte Regierung hat gestern in Berlin eine sehr umstrittene Reform angekündigt.",
        "El gobierno anunció ayer una nueva reforma, que no es muy popular en la capital.",
        "政府は昨日、 新しい 年金 改革を 発表した。",
    ],
)
def test_one_word_or_another_language_comes_back_unchanged(compress, text):
    result = compress(text, ratio=0.5)
    assert (result.text, result.met) == (text, False)


@pytest.mark.parametrize("text", ["", " \n", "?!"])
def test_a_text_without_words_is_refused(compress, text):
    with pytest.raises(InputError, match="no words"):
        compress(text)


@pytest.mark.parametrize("text", ["word " * 201, "x" * 5001, "It rained. " * 201])
def test_limits_are_named(compress, text):
    with pytest.raises(LimitError, match="200"):
        compress(text)


def test_two_lengths_are_refused():
    with pytest.raises(ValidationError, match="only one"):
        CompressRequest(text=LONG, ratio=0.5, max_words=3)


def test_alternatives_are_distinct_fit_and_come_in_order(compress):
    result = compress(LONG, ratio=0.7, nbest=20)
    outputs = [result, *result.alternatives]
    assert len({each.text for each in outputs}) == 20
    assert all(each.met for each in outputs)
    assert [each.score for each in outputs] == sorted(
        (each.score for each in outputs), reverse=True
    )


def test_a_paragraph_keeps_its_sentences_and_line_breaks_within_one_length(compress):
    text = f"It rained.  {LONG}\r\n\r\nThe old road was also closed for several long days.\n"
    result = compress(text, max_words=20)
    assert result.met
    assert result.text.startswith("It rained.  ")
    assert ".\r\n\r\nThe " in result.text
    assert apply_edits(text, result.edits) == result.text


def test_a_headline_may_be_an_inner_clause(compress):
    text = "Police said on Tuesday that a man was arrested after a long chase through the city."
    assert compress(text, max_words=4, style="headline").text == "A man was arrested."


def test_a_headline_names_whom_a_pronoun_stands_for(compress):
    text = "Microsoft announced on Monday that it will close 33 stores in the spring."
    assert compress(text, max_words=5, style="headline").text == "Microsoft will close 33 stores."


WORDS = (
    "The the a an old very dog dogs Paris said that which is was not barked ran and or in of to "
    "order 12% $5 , , ; : - — ( ) \" “ ” ' . ! ? don't it's U.S. \u200b é ﬁne quickly"
)


@settings(max_examples=80)
@given(
    st.lists(
        st.tuples(st.sampled_from(WORDS.split()), st.sampled_from(["", " ", " ", "  "])),
        max_size=18,
    ),
    st.sampled_from([{"ratio": 0.5}, {"max_chars": 20}, {"ratio": 0.9}]),
    st.sampled_from(["concise", "headline"]),
)
def test_edits_turn_any_text_into_its_output(compress, words, length, style):
    text = "The old dog " + "".join(word + space for word, space in words)
    result = compress(text, nbest=4, style=style, **length)
    for output in (result, *result.alternatives):
        assert count_words(output.text)
        assert apply_edits(text, output.edits) == output.text


def test_a_batch_gives_each_text_the_reply_that_it_gets_alone(speeches_store):
    texts = [LONG, "...", "We met in order to talk. They said that it was a very good plan."]
    requests = [
        CompressRequest(text=text, **fields) for fields in ({}, {"ratio": 0.7}) for text in texts
    ]
    with Store(speeches_store) as store:
        replies = store.replies(requests)
        assert replies == list(map(store.reply, requests))
    assert [each.error is not None for each in replies] == [False, True, False] * 2
