"""Defines a rewrite rule: a syntactic label, and a source and a target made of words and gaps."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from streamer.text.alignment import Alignment

ANY = "X"
"""A rule or a gap with this label matches a span of any syntactic category."""


class Gap(NamedTuple):
    """Stands for any phrase with this label. The index pairs a source gap with a target gap."""

    label: str
    index: int  # type: ignore[assignment]

    def __str__(self) -> str:
        return f"[{self.label},{self.index}]"


Side = tuple[str | Gap, ...]


@dataclass(frozen=True, slots=True)
class Rule:
    label: str
    source: Side
    target: Side
    features: str = ""
    alignment: Alignment | None = None
    entailment: str | None = None
    line: str = field(default="", compare=False, repr=False)
    """A rule that was read from a file keeps its original line here."""

    @property
    def source_phrase(self) -> tuple[str, ...] | None:
        """Returns the source as plain words, or None if it has a gap."""
        words = tuple(symbol for symbol in self.source if isinstance(symbol, str))
        return words if len(words) == len(self.source) else None

    def __str__(self) -> str:
        fields = [f"[{self.label}]", side_text(self.source), side_text(self.target)]
        optional = [self.features, alignment_text(self.alignment or ()), self.entailment or ""]
        while optional and not optional[-1]:
            optional.pop()
        return " ||| ".join(fields + optional)


def side_text(side: Side) -> str:
    return " ".join(map(str, side))


def alignment_text(links: Iterable[tuple[int, int]]) -> str:
    return " ".join(f"{source}-{target}" for source, target in links)
