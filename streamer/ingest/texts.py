"""Defines the form in which texts reach the learner, with their event time and source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from storage.times import EARLIEST, LATEST
from streamer.errors import InputError, LimitError

MAX_SOURCE_CHARACTERS = 1_000
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(slots=True)
class Texts:
    """Holds texts that share a time and a source, such as a record's fields or a file's lines."""

    texts: Sequence[str]
    time: int | None = None  # See `storage.times`. None stands for the moment of the commit.
    source: str = ""  # The empty name stands for no source.

    def __post_init__(self) -> None:
        if self.time is not None and not EARLIEST <= self.time <= LATEST:
            raise InputError("A time must lie in the years 1 to 9999.")
        if len(self.source) > MAX_SOURCE_CHARACTERS:
            raise LimitError(
                f"A source's name may have {MAX_SOURCE_CHARACTERS} characters at most."
            )
        if _UNWRITABLE.search(self.source):
            raise InputError(
                "A source's name must be text on one line, without control characters."
            )
