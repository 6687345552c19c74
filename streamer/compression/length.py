"""Measures lengths in words or characters."""

from collections.abc import Callable
from dataclasses import dataclass
from math import floor

from streamer.text.tokens import WRITTEN_WORD, is_word

Measure = Callable[[str], int]


def count_words(text: str) -> int:
    """Counts the words between spaces, not punctuation. "Don't" and "long-term" are one each."""
    return sum(map(is_word, WRITTEN_WORD.findall(text)))


def at_ratio(length: int, ratio: float) -> int:
    return floor(length * ratio + 1e-9)  # 0.29 * 100 is just under 29


@dataclass(frozen=True)
class Length:
    """Holds the greatest length that an output may have."""

    limit: int
    measure: Measure = count_words
    unit: str = "word"

    def fits(self, text: str) -> bool:
        return self.measure(text) <= self.limit

    def excess(self, text: str) -> str:
        """Sets the text's length against the limit, as in "7 words, not 5"."""
        size = self.measure(text)
        return f"{size} {self.unit}{'' if size == 1 else 's'}, not {self.limit}"
