"""Builds bags of n-grams, and measures how far two bags agree."""

from collections import Counter
from collections.abc import Hashable, Sequence, Set
from typing import TypeVar

T = TypeVar("T", bound=Hashable)

Bag = frozenset[Hashable]
"""A bag numbers its repeats, so that intersecting two bags as sets keeps the smaller count."""


def ngrams(items: Sequence[T], order: int) -> list[tuple[T, ...]]:
    return list(zip(*(items[start:] for start in range(order)), strict=False))


def bag(items: Sequence[Hashable], order: int = 1) -> Bag:
    grams = ngrams(items, order)
    distinct: Bag = frozenset(grams)
    if len(distinct) == len(grams):
        return distinct
    return distinct.union(
        (gram, n) for gram, count in Counter(grams).items() for n in range(1, count)
    )


def f_measure(one: Set[Hashable], other: Set[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
