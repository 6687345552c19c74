import pytest

from streamer.compression.length import at_ratio, count_words


@pytest.mark.parametrize(
    ("text", "words"),
    [("", 0), ("Don't plan long-term , please !", 4), ("yes—no--maybe - so", 4), ("$5 (12%)", 2)],
)
def test_words_are_counted_without_punctuation(text, words):
    assert count_words(text) == words


def test_a_ratio_is_not_lost_to_rounding():
    assert at_ratio(100, 0.29) == 29
