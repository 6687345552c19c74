"""Converts between dates and the times that a store keeps: whole microseconds since 1970 in UTC."""

import time
from datetime import UTC, datetime, timedelta

SECOND = 1_000_000
_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_ZONELESS_EPOCH, _SECONDS_A_DAY = datetime(1970, 1, 1), 86_400


def time_of(moment: datetime) -> int:
    """Returns the store's time for a moment, which is in UTC unless it names a zone."""
    elapsed = moment - (_EPOCH if moment.tzinfo else _ZONELESS_EPOCH)
    return (elapsed.days * _SECONDS_A_DAY + elapsed.seconds) * SECOND + elapsed.microseconds


def moment_of(time: int) -> datetime:
    return _EPOCH + time * _TICK


def now() -> int:
    return time.time_ns() // 1000


EARLIEST, LATEST = time_of(datetime.min), time_of(datetime.max)
