"""Takes apart what a program passes to `add`. Clients import this, so it stays light."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from math import isnan
from typing import Any, TypedDict

from streamer.errors import InputError
from streamer.settings import ReadingSettings

_ROWS_AT_ONCE = 10_000


class ReadingOptions(TypedDict, total=False):
    """The keywords of `add`. They mean what the options of `streamer ingest` do."""

    field: str | Sequence[str]
    time_field: str
    source_field: str
    time: date | str | float
    source: str
    time_format: str
    format: str
    paragraphs: bool


def settings_of(options: Mapping[str, Any]) -> ReadingSettings:
    time = options.get("time")
    return ReadingSettings(**{**options, "time": None if time is None else str(time)})


def records_of(given: Any) -> Iterator[object]:
    """Yields the records of one text or mapping, of a data frame, or of any other iterable."""
    if isinstance(given, str | bytes | Mapping):
        yield given
    elif hasattr(given, "iter_rows"):  # polars
        yield from given.iter_rows(named=True)
    elif hasattr(given, "to_pylist"):  # pyarrow
        for start in range(0, len(given), _ROWS_AT_ONCE):
            yield from given[start : start + _ROWS_AT_ONCE].to_pylist()
    elif hasattr(given, "itertuples"):  # pandas
        is_indexed = any(name and name not in given.columns for name in given.index.names)
        frame = given.reset_index(allow_duplicates=True) if is_indexed else given
        for row in frame.itertuples(index=False, name=None):
            yield dict(zip(frame.columns, row, strict=True))
    elif isinstance(given, Iterable):
        yield from given
    else:
        raise InputError(f"Texts must be strings or records, not {type(given).__name__}.")


def require_record(record: object) -> None:
    """Refuses what is plainly a mistake in the program, such as a row whose cells have no names."""
    if not isinstance(record, str | bytes | Mapping):
        raise InputError(f"A text must be a str or a mapping, not {type(record).__name__}.")


def is_missing(value: object) -> bool:
    """Whether a value is None, or one of the marks that a data frame has for an empty cell."""
    if isinstance(value, float):
        return isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")
