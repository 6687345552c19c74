"""Cuts long sequences into blocks, so that they can be handled a part at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

_ROWS_AT_ONCE = 1024  # This many accumulators fit in the processor's cache.


def blocks(items: Iterable[T], size: int = _ROWS_AT_ONCE) -> Iterator[list[T]]:
    rest = iter(items)
    while block := list(islice(rest, size)):
        yield block


def slices(length: int, size: int = _ROWS_AT_ONCE) -> Iterator[slice]:
    """Yields the slices that cut an array into blocks without copying it."""
    return (slice(start, start + size) for start in range(0, length, size))


def blocks_within(items: Iterable[T], room: int, size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Groups items into lists whose sizes add up to `room` at most. A larger item goes alone."""
    block: list[T] = []
    used = 0
    for item in items:
        size = size_of(item)
        if block and used + size > room:
            yield block
            block, used = [], 0
        block.append(item)
        used += size
    if block:
        yield block
