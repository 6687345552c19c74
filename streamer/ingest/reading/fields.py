"""Finds the values at a path, such as `post.body`, in a record of nested objects and lists."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from streamer.ingest.reading.objects import is_missing
from streamer.ingest.reading.payloads import unpack
from streamer.ingest.reading.problems import RefusedError
from streamer.text.tables import find_column

_NAME = re.compile(r"[\w@$-]{1,40}")
_DEEPEST_SUGGESTION = 4


class Found(NamedTuple):
    value: Any
    positions: tuple[int, ...]
    """Where the value stands in each list on the way, which pairs it with its own time."""
    trail: tuple[object, ...]
    """The keys and indexes that lead to the value, however its path was written."""


def find(
    record: object, path: str, positions: tuple[int, ...] = (), trail: tuple[object, ...] = ()
) -> Iterator[Found]:
    """Yields the values at a path, in any letter case. A list gives those of all its items.

    A name may itself hold dots, a number picks one item, and JSON inside a string is opened.
    """
    if isinstance(record, list | tuple):
        step, _, rest = path.partition(".")
        if step.isdecimal():
            for item in record[int(step) : int(step) + 1]:
                yield from find(item, rest, positions, (*trail, int(step)))
        else:
            for position, item in enumerate(record):
                yield from find(item, path, (*positions, position), (*trail, position))
    elif not path:
        if not is_missing(record):
            yield Found(record, positions, trail)
    elif isinstance(record, Mapping):
        name = path
        while name and (key := find_key(tuple(record), name)) is None:
            name = name.rpartition(".")[0]
        if name:
            yield from find(record[key], path[len(name) + 1 :], positions, (*trail, key))
    elif isinstance(record, str):
        with suppress(RefusedError):
            if (inner := unpack(record)) is not record:
                yield from find(inner, path, positions, trail)


def suggest_field(record: object, taken: Iterable[str]) -> str:
    """Returns a sentence that names the option for the free field with the most words."""
    names = set(map(str.casefold, taken))
    free = (each for each in _fields_with_words(record, ()) if each[1].casefold() not in names)
    words, path = max(free, default=(0, ""))
    return f"Try --field {path}." if words else "Name the field with --field."


def _fields_with_words(value: object, path: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    if isinstance(value, str):
        with suppress(RefusedError):
            value = unpack(value)
    if isinstance(value, str):
        yield len(value.split()), ".".join(path)
    elif isinstance(value, list):
        for item in value[:1]:
            yield from _fields_with_words(item, path)
    elif isinstance(value, Mapping) and len(path) < _DEEPEST_SUGGESTION:
        # A key that is not a plain name may be users' text, which no message repeats.
        for key in filter(_NAME.fullmatch, map(str, value)):
            yield from _fields_with_words(value.get(key), (*path, key))


@lru_cache(32)
def find_key(keys: tuple[Any, ...], name: str) -> Any:
    column = find_column(list(map(str, keys)), name)
    return None if column is None else keys[column]
