"""Reads times as people and programs write them, and refuses any that could mean two moments."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from functools import lru_cache
from numbers import Real

from dateutil import parser

from storage.times import EARLIEST, LATEST, SECOND, time_of
from streamer.errors import InputError

_LONGEST = 100
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE]\+?[0-9]{1,2})?")
_DIGIT_LAYOUTS = {8: "%Y%m%d", 14: "%Y%m%d%H%M%S"}
# Counts of seconds, milliseconds, microseconds and nanoseconds from 1973 to 2286 do not overlap.
_UNITS_A_SECOND = (1, 10**3, 10**6, 10**9)
_FEWEST_SECONDS, _MOST_SECONDS = 10**8, 10**10
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_LIKE_A_DATE = re.compile(
    rf"\d([-/.])\d\d?\1\d|\d{{8}}T\d|\b(?:{_MONTH})[a-z]*[-. ]+\d|\d[-./ ]*(?:{_MONTH})", re.I
)
_YEAR = re.compile(r"(?<![\d+])(?<!\d\d:\d\d-)(?<! -)\d{4}(?!\d)")
# dateutil reads "GMT+1" as POSIX does, with the sign reversed, and no name after an offset.
_ZONE_NOISE = re.compile(
    r"(?:GMT|UTC)(?=[-+]\d)|\([^()]*\)$|(?<=[-+]\d{4}) [A-Z]{3,5}$|(?<=[-+]\d\d:\d\d)\[[\w/]+]$"
)
_COLON_AFTER_YEAR = re.compile(r"(?<=/\d{4}):")  # Web servers write 31/Jan/2024:09:30:00.
# These are the zones that RFC 2822 names, with their hours from UTC.
_ZONES = {"UT": 0, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7}
_ZONES |= {"PDT": -7, "PST": -8}
_HOW = "Write it as 2024-01-31T09:30:00Z, or give its layout with --time-format."


class NotATimeError(InputError):
    """The value is nothing like a date, so it may be a duration or a label."""

    def __init__(self) -> None:
        super().__init__(f"it is not a date or a time since 1970. {_HOW}")


def read_time(value: object, layout: str | None = None, *, is_time: bool = True) -> int:
    """Returns the store's time for a value, which is in UTC unless it names a zone.

    `layout` is a format for `strptime`. A small number is read as seconds only if the caller knows
    that it `is_time`.
    """
    # Nearly all times are of these first two kinds, which need no more care.
    if type(value) is int and not layout and _FEWEST_SECONDS <= value < _MOST_SECONDS:
        return value * SECOND
    if type(value) is str and value[4:5] == "-" and not layout:
        try:
            if EARLIEST <= (time := time_of(datetime.fromisoformat(value))) <= LATEST:
                return time
        except ValueError:
            pass
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime(*value.timetuple()[:3])
        time = time_of(moment)
    elif isinstance(value, str | Real | Decimal) and len(written := str(value).strip()) < _LONGEST:
        time = _read_written(written, layout, is_time)
    else:
        raise NotATimeError
    if not EARLIEST <= time <= LATEST:
        raise InputError("a time must lie in the years 1 to 9999.")
    return time


@lru_cache(1 << 12)
def _read_written(written: str, layout: str | None, is_time: bool) -> int:
    if layout:
        with suppress(ValueError, re.error):
            return time_of(datetime.strptime(written, layout))
    if _NUMBER.fullmatch(written):
        return _read_number(written, is_time)
    with suppress(ValueError):
        return time_of(datetime.fromisoformat(written))
    if not _LIKE_A_DATE.search(written):
        raise NotATimeError
    return _read_date(written)


def _read_number(written: str, is_time: bool) -> int:
    if layout := _DIGIT_LAYOUTS.get(len(written)):
        with suppress(ValueError):
            if (moment := datetime.strptime(written, layout)).year in range(1000, 2287):
                return time_of(moment)
    number = Decimal(written)
    for units in _UNITS_A_SECOND:
        if _FEWEST_SECONDS <= abs(number) / units < _MOST_SECONDS:
            return int(number * SECOND / units)
    if not is_time:
        raise NotATimeError
    if abs(number) >= _FEWEST_SECONDS or len(written) == len("2024"):
        raise InputError(f"{written} could be a date, seconds or milliseconds. {_HOW}")
    return int(number * SECOND)


def _read_date(written: str) -> int:
    """Parses with each of the guesses that dateutil could make, and needs them to agree."""
    plain = _COLON_AFTER_YEAR.sub(" ", _ZONE_NOISE.sub("", written))
    if not (year := _YEAR.search(plain)):
        raise InputError(f"{written!r} has no year of four digits. {_HOW}")
    guesses = [(datetime(2000, 1, 1), False), (datetime(2004, 3, 3), year.start() > 0)]
    try:
        times = {
            time_of(parser.parse(plain, default=default, dayfirst=day_first, tzinfos=_zone))
            for default, day_first in guesses
        }
    except (ValueError, ArithmeticError):
        raise InputError(f"{written!r} is no date, or its zone is unknown. {_HOW}") from None
    if len(times) > 1:
        raise InputError(f"{written!r} is ambiguous: its day and month are not clear. {_HOW}")
    return times.pop()


def _zone(name: str | None, seconds: int | None) -> timezone:
    if seconds is None and name and name not in _ZONES:
        raise ValueError(name)
    return timezone(timedelta(seconds=seconds or 3600 * _ZONES.get(name or "", 0)))
