import pytest

from streamer.text.negations_and_numbers import negations_and_numbers
from streamer.text.tokens import tokenize


@pytest.mark.parametrize(
    ("one", "other", "are_equal", "are_strictly_equal"),
    [
        ("it did not rain", "it didn't rain", True, True),
        ("it did not rain", "it rained", False, False),
        ("he refused to go", "he chose to go", True, False),
        ("two men", "three men", False, False),
        ("two men", "2 men", True, False),
        ("1,000 men", "1000 men", True, False),
        ("5 per cent", "5%", True, True),
        ("-5 degrees", "5 degrees", False, False),
    ],
)
def test_counts_tell_a_changed_negation_or_number(one, other, are_equal, are_strictly_equal):
    for strict, expected in ((False, are_equal), (True, are_strictly_equal)):
        a, b = (negations_and_numbers(tokenize(text), strict=strict) for text in (one, other))
        assert (a == b) is expected


@pytest.mark.parametrize(
    ("word", "count"),
    [("denied", 1), ("banned", 1), ("refusing", 1), ("forbade", 1), ("fails", 1), ("band", 0)],
)
def test_a_strict_count_knows_a_denial_by_its_base_form(word, count):
    assert negations_and_numbers((word,), strict=True)["not"] == count
