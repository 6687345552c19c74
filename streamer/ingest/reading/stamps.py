"""Reads the time and the source of a record.

Older programs send fields that only happen to be called `time` or `source`. So unless an option
names the field, a value that is nothing like one gets a warning, and the text still counts.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from streamer.errors import InputError
from streamer.ingest.reading import fields
from streamer.ingest.reading.problems import Doubt, Problems, Reason, RefusedError
from streamer.ingest.reading.timestamps import NotATimeError, read_time
from streamer.ingest.texts import Texts
from streamer.settings import ReadingSettings
from streamer.text.cleaning import clean

T = TypeVar("T")

# A field called `source` may hold a sentence, such as one to translate.
_LIKE_A_SENTENCE = re.compile(r"(?:\S++\s++){2,}+\S*[.!?]$|(?:\S++\s++){8}")


@dataclass(frozen=True)
class Stamps(Generic[T]):
    """Holds a record's times or its sources, by their positions in the record's lists."""

    values: dict[tuple[int, ...], T | None]

    def at(self, positions: tuple[int, ...]) -> T | None:
        """Returns that of the innermost list item which holds a text, or the record's first."""
        for depth in range(len(positions), -1, -1):
            if positions[:depth] in self.values:
                return self.values[positions[:depth]]
        return None if positions else next(iter(self.values.values()), None)


@dataclass(frozen=True)
class StampReader:
    settings: ReadingSettings
    problems: Problems

    def times(self, record: object, place: str) -> Stamps[int]:
        return self._all(record, self.settings.time_path, self.time, place, Doubt.NO_TIME)

    def sources(self, record: object, place: str) -> Stamps[str]:
        return self._all(record, self.settings.source_path, self.source, place, Doubt.NO_SOURCE)

    def time(self, value: object, place: str) -> int | None:
        settings = self.settings
        is_named = bool(settings.time_field or settings.time_format)
        try:
            return read_time(value, settings.time_format, is_time=is_named)
        except InputError as error:
            message = f"the field {settings.time_path!r}: {error}"
            if not is_named:
                message += " If it is not the text's time, use --time-field '' or name another."
            if is_named or not isinstance(error, NotATimeError):
                raise RefusedError(message, Reason.BAD_TIME) from None
            self.problems.note(Doubt.NO_TIME, place, f"it got the default time, for {message}")
            return None

    def source(self, value: object, place: str) -> str | None:
        is_named = bool(self.settings.source_field)
        name = _source_name(str(value), is_named) if isinstance(value, (str, int)) else None
        if name is not None:
            return name
        message = (
            f"the field {self.settings.source_path!r} is not a short name on one line. "
            "Name another with --source-field, or none with --source-field ''."
        )
        if is_named:
            raise RefusedError(message, Reason.BAD_SOURCE)
        self.problems.note(Doubt.NO_SOURCE, place, f"it got the default source, for {message}")
        return None

    def _all(
        self,
        record: object,
        path: str,
        read: Callable[[object, str], T | None],
        place: str,
        doubt: Doubt,
    ) -> Stamps[T]:
        values = {
            positions: read(value, place)
            for value, positions, _ in (fields.find(record, path) if path else ())
            if not isinstance(value, str) or value.strip()
        }
        if not values and path and path in (self.settings.time_field, self.settings.source_field):
            self.problems.note(doubt, place, f"it has no field {path!r}, so it got the default.")
        return Stamps(values)


@lru_cache(64)
def _source_name(written: str, is_named: bool) -> str | None:
    name = clean(written).strip()
    is_a_title = not any(word[0].islower() for word in name.split())
    if is_named or is_a_title or not _LIKE_A_SENTENCE.match(name):
        with suppress(InputError):
            return Texts((), source=name).source
    return None
