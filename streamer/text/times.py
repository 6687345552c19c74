"""Reads the times that bound a view: an ISO 8601 date or time, or a span back from now."""

import re
from datetime import datetime

from storage.times import EARLIEST, LATEST, SECOND, time_of

_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800, "y": 31_536_000}
_LONG_SPAN = 60 * SECOND
_SPAN = re.compile(rf"([0-9]{{1,12}}(?:\.[0-9]+)?) ?([{''.join(_SECONDS)}])")
_YEAR_OR_MONTH = re.compile(r"([0-9]{4})(?:-([0-9]{2}))?")
_DATE_AND_TIME = re.compile(r"(?:[0-9]{8}|[0-9]{4}-[0-9W-]{3,6})(?:[Tt ].+)?")


def read_bound(text: str, now: int) -> int:
    """Returns the time that a text names, or raises `ValueError`."""
    text = text.strip()
    if span := _SPAN.fullmatch(text):
        length = round(float(span[1]) * _SECONDS[span[2]] * SECOND)
        # A view that moves only once a second lets a busy service reuse its work.
        return max(EARLIEST, now - (now % SECOND if length >= _LONG_SPAN else 0) - length)
    try:
        if month := _YEAR_OR_MONTH.fullmatch(text):
            return time_of(datetime(int(month[1]), int(month[2] or 1), 1))
        # Python takes any character between date and time, and would misread epoch milliseconds.
        if _DATE_AND_TIME.fullmatch(text):
            return min(LATEST, max(EARLIEST, time_of(datetime.fromisoformat(text.upper()))))
    except ValueError:
        pass
    raise ValueError(
        "should be an ISO 8601 date or time, such as 2024-03-01 or 2024-03-01T09:30+01:00, "
        "or a span back from now, such as 36h or 7d"
    )
