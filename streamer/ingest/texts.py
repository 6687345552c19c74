"""Defines the form in which texts reach the learner, with their event time and source."""

import re
from collections.abc import Iterator, Sequence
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


@dataclass(frozen=True)
class TextColumns:
    """Holds many texts that were read together, each with its own valid time and source."""

    texts: list[str]
    times: list[int | None]
    sources: list[str]

    def __iter__(self) -> Iterator[Texts]:
        for text, time, source in zip(self.texts, self.times, self.sources, strict=True):
            yield Texts([text], time, source)
