"""Inputs that an earlier release got wrong, each with what a right output must hold."""

import json
import re
import textwrap
from pathlib import Path

import pytest

from streamer.compression.length import count_words
from tests.streamer.compression.known_flaws import in_each_style

CASES = list(map(json.loads, Path(__file__).with_name("cases.jsonl").read_text().splitlines()))
DOSE = "Take one tablet twice a day with food for ten days, even if you start to feel better."


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_a_reported_request_gets_a_right_output(compress, case):
    output, right = compress(case["input"], **case["options"]).text, case["right"]
    assert right.keys() <= {"must_contain", "must_not_contain", "if_contains_then_contains"}
    for words in right.get("must_contain", ()):
        assert words in output
    for words in right.get("must_not_contain", ()):
        assert words not in output
    for words, partner in right.get("if_contains_then_contains", ()):
        assert words not in output or partner in output


@pytest.mark.parametrize("length", [{}, {"ratio": 0.8}], ids=["default", "0.8"])
@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        (DOSE, "ten days.* even if"),
        (
            "Before taking this medicine, adults with kidney disease should consult a doctor.",
            "dults with kidney disease",
        ),
        ("The vaccine is safe for everyone save pregnant women.", "save pregnant women"),
        (
            "The central bank raised its rate by a quarter of a percentage point on Thursday.",
            "a quarter (of a )?percentage point|raised its rate( on Thursday)?\\.",
        ),
        ("Get free shipping on orders over $50 when you join the club today.", "free shipping"),
    ],
)
def test_a_limit_an_exception_or_a_quantity_stays(compress, text, pattern, length):
    assert re.search(pattern, compress(text, **length).text)


@pytest.mark.parametrize(
    ("style", "text", "wrong"),
    in_each_style(
        [
            ("She won the election after promising to cut class sizes.", "cut sizes"),
            ("Several angry guests walked out of the show on Friday.", "walked(?! out)"),
            (
                "Germany is governed by a coalition of the SPD with the CDU.",
                "coalition of the SPD(?! with)",
            ),
        ]
    ),
)
def test_no_length_parts_words_that_mean_something_only_together(every_output, style, text, wrong):
    assert sorted(filter(re.compile(wrong).search, every_output(text, [style]))) == []


def test_a_wordy_link_is_replaced_whole(compress):
    assert compress("We left due to the fact that it rained.").text == "We left because it rained."


@pytest.mark.parametrize("length", [{}, {"ratio": 0.7}])
def test_text_wrapped_at_60_columns_is_read_as_if_it_were_not(compress, length):
    text = f"{DOSE} We left the old house on the hill due to the fact that it rained all day."
    output = compress(textwrap.fill(text, 60), **length).text
    assert output == compress(text, **length).text != text


@pytest.mark.parametrize("style", ["concise", "headline"])
def test_the_same_sentence_at_three_ratios_never_grows(compress, style):
    text = (
        "The city council voted on Tuesday to approve a new budget that raises spending on "
        "schools and roads by a modest amount."
    )
    outputs = [compress(text, ratio=ratio, style=style).text for ratio in (0.55, 0.5, 0.35)]
    sizes = list(map(count_words, [text, *outputs]))
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[-1] < sizes[0]
