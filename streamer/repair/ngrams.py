"""Builds bags of n-grams, and measures how far two bags agree."""

from collections import Counter
from collections.abc import Hashable, Sequence, Set
from typing import TypeVar

T = TypeVar("T", bound=Hashable)

LONGEST_NGRAM = 4

Bag = frozenset[Hashable]
"""A bag numbers its repeats, so that intersecting two bags as sets keeps the smaller count."""


def ngrams(items: Sequence[T], order: int) -> list[tuple[T, ...]]:
    return list(zip(*(items[start:] for start in range(order)), strict=False))


def all_ngrams(items: Sequence[T]) -> list[tuple[T, ...]]:
    """Lists the n-grams of every length up to `LONGEST_NGRAM`."""
    whole, size = tuple(items), len(items)
    lengths = range(1, LONGEST_NGRAM + 1)
    return [whole[at : at + length] for length in lengths for at in range(size - length + 1)]


def bag(items: Sequence[Hashable]) -> Bag:
    distinct: Bag = frozenset(items)
    if len(distinct) == len(items):
        return distinct
    return distinct.union(
        (item, n) for item, count in Counter(items).items() for n in range(1, count)
    )


def f_measure(one: Set[Hashable], other: Set[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
