"""Measures lengths in words or characters, and shares a text's length among its sentences."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import floor

from streamer.text.tokens import WRITTEN_WORD, is_word

Measure = Callable[[str], int]

_RATIO_STEPS = 1_000


def count_words(text: str) -> int:
    """Counts the words between spaces, not punctuation. "Don't" and "long-term" are one each."""
    return sum(map(is_word, WRITTEN_WORD.findall(text)))


def at_ratio(length: int, ratio: float) -> int:
    return floor(length * ratio + 1e-9)  # 0.29 * 100 is just under 29


def share(total: int, lengths: Sequence[int], shortest: Sequence[int]) -> list[int]:
    """Divides a total length among sentences, so that each is shortened by the same ratio.

    The ratio is low enough to make up for the sentences whose shortest outputs exceed it.
    """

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
