"""Helps a handler answer many requests at once, so that a bad one fails alone."""

import gc
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from streamer.errors import StateGoneError, StreamerError, UnreachableError

T = TypeVar("T")
Prepared = TypeVar("Prepared")
Result = TypeVar("Result")

STATE_ERRORS = (StateGoneError, UnreachableError)
"""These are faults of the state that a batch reads, so the engine begins the whole batch again."""


def one_by_one(answer: Callable[[T], Result], items: Iterable[T]) -> list[Result | StreamerError]:
    """Calls a function on each item, and keeps the error in the place of any that it refuses."""
    outcomes: list[Result | StreamerError] = []
    for item in items:
        try:
            outcomes.append(answer(item))
        except STATE_ERRORS:
            raise
        except StreamerError as error:
            outcomes.append(error)
    return outcomes


def together(
    answer: Callable[[list[Prepared]], Iterable[Result | StreamerError]],
    items: Sequence[Prepared | StreamerError],
) -> list[Result | StreamerError]:
    """Calls a function once, on all the items that are not errors. The errors keep their places."""
    good = [item for item in items if not isinstance(item, StreamerError)]
    results = iter(answer(good) if good else ())
    return [item if isinstance(item, StreamerError) else next(results) for item in items]


def grouped(
    key: Callable[[T], Hashable],
    answer: Callable[[list[T]], Iterable[Result | StreamerError]],
    items: Sequence[T],
) -> list[Result | StreamerError]:
    """Calls a function once for the items of each key. The results keep the items' order."""
    keys, groups = list(map(key, items)), defaultdict(list)
    for each, item in zip(keys, items, strict=True):
        groups[each].append(item)
    results = {each: iter(answer(group)) for each, group in groups.items()}
    return [next(results[each]) for each in keys]


def by_halves(
    answer: Callable[[Sequence[T]], Sequence[Result | StreamerError]], items: Sequence[T]
) -> list[Result | StreamerError]:
    """Calls a function on all the items. If it raises, it gets each half, down to the culprit."""
    try:
        return list(answer(items))
    except STATE_ERRORS:
        raise
    except StreamerError as error:
        if not (middle := len(items) // 2):
            return [error]
    return by_halves(answer, items[:middle]) + by_halves(answer, items[middle:])


@contextmanager
def uncollected() -> Iterator[None]:
    """Puts off garbage collection while a batch's many small objects are made.

    They would survive into the oldest generation, and every few batches cause a scan of all that
    the program holds.
    """
    if was_enabled := gc.isenabled():  # Otherwise another thread may be about to end its pause.
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
