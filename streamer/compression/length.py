"""Lengths, in words or characters, and how a text's length is shared among its sentences."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import floor

from streamer.text.tokens import WRITTEN_WORD, is_word

Measure = Callable[[str], int]

_RATIO_STEPS = 1_000


def count_words(text: str) -> int:
    """As a word processor counts, less punctuation: "don't" and "long-term" are one each."""
    return sum(map(is_word, WRITTEN_WORD.findall(text)))


def at_ratio(length: int, ratio: float) -> int:
    return floor(length * ratio + 1e-9)  # 0.29 * 100 is just under 29


def share(total: int, lengths: Sequence[int], shortest: Sequence[int]) -> list[int]:
    """One ratio for all sentences, low enough to make up for those that cannot reach it."""

    def allowances(step: int) -> list[int]:
        return [
            max(least, length * step // _RATIO_STEPS)
            for length, least in zip(lengths, shortest, strict=True)
        ]

    steps = range(1, _RATIO_STEPS + 1)
    shares = allowances(bisect_right(steps, total, key=lambda step: sum(allowances(step))))
    spare = max(total - sum(shares), 0)
    for at, length in enumerate(lengths):
        extra = min(spare, length - shares[at])
        shares[at] += extra
        spare -= extra
    return shares
