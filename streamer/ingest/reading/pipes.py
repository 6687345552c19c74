"""Notices when a pipe goes quiet, so that what has come can be counted without waiting for more."""

import time
from collections.abc import Iterator
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 0.5
_MOST_WAITING = 512


def with_pauses(items: Iterator[T]) -> Iterator[T | None]:
    """Yields the items, which another thread waits for, and None each time that they pause."""
    queue: SimpleQueue[T | BaseException] = SimpleQueue()
    abandoned = Event()

    def fill() -> None:
        try:
            while not abandoned.is_set():
                if queue.qsize() < _MOST_WAITING:
                    queue.put(next(items))
                else:  # A bounded queue would take locks for each item, at four times the cost.
                    time.sleep(0.001)
        except BaseException as error:
            queue.put(error)

    Thread(target=fill, daemon=True).start()
    try:
        while True:
            try:
                item = queue.get(timeout=_QUIET_SECONDS)
            except Empty:
                yield None
                item = queue.get()
            if isinstance(item, StopIteration):
                return
            if isinstance(item, BaseException):
                raise item
            yield item
    finally:
        abandoned.set()
