"""Defines a part of the stream by time and source, in the form that a store is asked for it."""

from dataclasses import dataclass, replace

from storage.times import EARLIEST, LATEST


@dataclass(frozen=True)
class Scope:
    """Holds the texts from `since` up to but without `until`, of any of the sources."""

    since: int = EARLIEST
    until: int = LATEST + 1
    sources: tuple[str, ...] | None = None  # None stands for all sources.
    outside: bool = False  # If this is set, the scope holds all the other texts instead.

    def __invert__(self) -> "Scope":
        return replace(self, outside=not self.outside)


EVERYTHING = Scope()
