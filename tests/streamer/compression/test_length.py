import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.compression.length import at_ratio, count_words, share


@pytest.mark.parametrize(
    ("text", "words"),
    [("", 0), ("Don't plan long-term , please !", 4), ("yes—no--maybe - so", 4), ("$5 (12%)", 2)],
)
def test_words_are_counted_without_punctuation(text, words):
    assert count_words(text) == words


def test_a_ratio_is_not_lost_to_rounding():
    assert at_ratio(100, 0.29) == 29


def test_other_sentences_make_up_for_one_that_cannot_shrink():
    assert share(24, [10, 10, 10], [10, 2, 2]) == [10, 7, 7]


@given(st.lists(st.tuples(st.integers(1, 20), st.integers(0, 20)), min_size=1), st.integers(0, 200))
def test_shares_use_the_whole_length_when_it_can_be_met(sentences, total):
    shortest = [least for least, _ in sentences]
    lengths = [least + spare for least, spare in sentences]
    shares = share(total, lengths, shortest)
    assert sum(shares) == min(max(total, sum(shortest)), sum(lengths))
    assert all(a <= b <= c for a, b, c in zip(shortest, shares, lengths, strict=True))
