"""Names the ways in which a record can fail to be read, and counts them for a report."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from streamer.errors import InputError


class Reason(StrEnum):
    """Why a record was refused. Dead letters and metrics show these names."""

    NULL = "null"
    TOO_LARGE = "too_large"
    NOT_UTF8 = "not_utf8"
    BROKEN_JSON = "broken_json"
    UNKNOWN_FORMAT = "unknown_format"
    UNKNOWN_SCHEMA = "unknown_schema"
    NO_TEXT = "no_text"
    BAD_TIME = "bad_time"
    BAD_SOURCE = "bad_source"
    KEY_CONFLICT = "key_conflict"


class Doubt(StrEnum):
    """Why a record that was counted may not have been read as its sender meant."""

    NO_TIME = "no_time"
    NO_SOURCE = "no_source"
    LIKE_JSON = "like_json"
    UNSPACED = "unspaced"


class RefusedError(InputError):
    """A record cannot be read. The message gives the cause and the cure, and never its text."""

    # The default lets the error be pickled.
    def __init__(self, message: str, reason: Reason = Reason.UNKNOWN_FORMAT) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass
class Problems:
    """Counts refusals and doubts by their kind, and keeps the first message of each kind."""

    counts: Counter[Reason | Doubt] = field(default_factory=Counter)
    _first: dict[Reason | Doubt, str] = field(default_factory=dict)

    def note(self, kind: Reason | Doubt, place: str, message: str) -> None:
        self.counts[kind] += 1
        if kind not in self._first:
            self._first[kind] = f"{place}: {message}"

    def describe(self) -> list[str]:
        """Returns a line for each kind, with how often it came and where it came first."""
        return [self._line(kind, count) for kind, count in self.counts.items()]

    def take(self, kind: Reason | Doubt) -> str:
        """Returns the line for one kind, and starts to count that kind anew."""
        line = self._line(kind, self.counts.pop(kind))
        del self._first[kind]
        return line

    def _line(self, kind: Reason | Doubt, count: int) -> str:
        noun = ("text" if kind is Doubt.UNSPACED else "record") + "s" * (count != 1)
        outcome = "Left out" if isinstance(kind, Reason) else "Warning for"
        first = "The first is " * (count != 1)
        return f"{outcome} {count:,} {noun} ({kind}). {first}{self._first[kind]}"
