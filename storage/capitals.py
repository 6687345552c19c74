"""Records which letters of each token were capitals, in little more than a bit a token.

A pattern has a bit for each of a word's first 15 characters, and one for all the rest.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Ids, Ints, bit_at, kernel
from storage.suffixes import EDGE_ID

Patterns = NDArray[np.uint16]

_FIRST_LETTER, _REST = 1, 15


def pattern_of(spelling: str, word: str) -> int:
    """Returns the pattern that turns a lower-case word into this spelling of it."""
    if spelling[1:] == word[1:]:
        return spelling != word
    head = sum(letter.isupper() << at for at, letter in enumerate(spelling[:_REST]))
    return head | spelling[_REST:].isupper() << _REST


def with_capitals(word: str, pattern: int) -> str:
    return "".join(
        letter.upper() if pattern >> min(at, _REST) & 1 else letter
        for at, letter in enumerate(word)
    )


@dataclass(frozen=True)
class Capitals:
    marks: Bytes  # Each token has a bit, which is set if it has any capital.
    positions: Ids  # These tokens have a capital after their first letter, and these patterns.
    patterns: Patterns

    @classmethod
    def pack(cls, patterns: Patterns) -> Self:
        positions = np.flatnonzero(patterns > _FIRST_LETTER).astype(np.uint32)
        return cls(np.packbits(patterns > 0, bitorder="little"), positions, patterns[positions])

    @classmethod
    def none(cls, tokens: int) -> Self:
        return cls(np.zeros(-(-tokens // 8), np.uint8), np.zeros(0, "u4"), np.zeros(0, "u2"))

    def unpack(self, tokens: int) -> Patterns:
        patterns = np.unpackbits(self.marks, count=tokens, bitorder="little").astype(np.uint16)
        patterns[self.positions] = self.patterns
        return patterns

    def at(self, positions: Ints) -> Ints:
        """Returns the pattern at each position."""
        patterns: Ints = (self.marks[positions >> 3] >> (positions & 7) & 1).astype(np.int64)
        rows = np.searchsorted(self.positions, positions.astype(np.uint32))
        mixed = np.flatnonzero(rows < len(self.positions))
        mixed = mixed[self.positions[rows[mixed]] == positions[mixed]]
        patterns[mixed] = self.patterns[rows[mixed]]
        return patterns

    def telling(self, tokens: Ids, positions: Ints) -> Ints:
        """Returns the pattern at each position, or -1 where it says nothing about the word.

        A sentence's first capital says nothing, and neither does text that has no capitals.
        """
        return _telling(self.marks, self.positions, self.patterns, tokens, positions)


@kernel
def _telling(marks: Bytes, mixed: Ids, patterns: Patterns, tokens: Ids, positions: Ints) -> Ints:
    found = np.full(len(positions), -1, np.int64)
    for row, position in enumerate(positions):
        at = np.searchsorted(mixed, position) if bit_at(marks, position) else len(mixed)
        if at < len(mixed) and mixed[at] == position:
            found[row] = patterns[at]
            continue
        before = position - 1
        while tokens[before] != EDGE_ID and not bit_at(marks, before):
            before -= 1
        if tokens[before] != EDGE_ID:
            found[row] = bit_at(marks, position)
    return found
