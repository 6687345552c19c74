"""Bags of n-grams, and how far two agree."""

from collections.abc import Hashable, Sequence, Set
from typing import TypeVar

T = TypeVar("T", bound=Hashable)

Bag = frozenset[tuple[Hashable, int]]
"""Each item with the number of its occurrence, so that intersecting two bags clips the counts."""


def ngrams(items: Sequence[T], order: int) -> list[tuple[T, ...]]:
    return list(zip(*(items[start:] for start in range(order)), strict=False))


def bag(items: Sequence[Hashable], order: int = 1) -> Bag:
    seen: dict[Hashable, int] = {}
    numbered = []
    for ngram in ngrams(items, order):
        seen[ngram] = seen.get(ngram, 0) + 1
        numbered.append((ngram, seen[ngram]))
    return frozenset(numbered)


def f_measure(one: Set[Hashable], other: Set[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
