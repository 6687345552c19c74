"""Finds where a rule's source matches a parsed sentence."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from streamer.rules.rule import ANY, Gap, Side

if TYPE_CHECKING:
    from streamer.text.parsed import Sentence


def match_source(sentence: "Sentence", source: Side, start: int) -> Iterator[tuple[range, ...]]:
    """Yields each way to match a rule's source from `start`, as one span for each symbol.

    A gap labelled X matches any constituent.
    """
    return _matches(sentence, source, start, set())


def match_anywhere(sentence: "Sentence", source: Side) -> Iterator[tuple[range, ...]]:
    """Yields the matches from each start in turn, those with the shortest gaps first."""
    dead_ends: set[tuple[int, int]] = set()
    for start in range(len(sentence)):
        yield from _matches(sentence, source, start, dead_ends)


def _matches(
    sentence: "Sentence", source: Side, start: int, dead_ends: set[tuple[int, int]]
) -> Iterator[tuple[range, ...]]:
    """Yields the matches from `start`. It notes dead ends, or gaps would take exponential time."""
    if not source:
        yield ()
    elif (place := (len(source), start)) not in dead_ends:
        dead_ends.add(place)
        for stop in _stops(sentence, source[0], start):
            for rest in _matches(sentence, source[1:], stop, dead_ends):
                dead_ends.discard(place)
                yield range(start, stop), *rest


def _stops(sentence: "Sentence", symbol: str | Gap, start: int) -> list[int]:
    """Lists the positions at which a word or a gap that begins at `start` can end."""
    if isinstance(symbol, str):
        return [start + 1] if sentence.form(start) == symbol else []
    known = sentence.constituents if symbol.label == ANY else sentence.labels
    return [
        stop
        for stop in range(start + 1, len(sentence) + 1)
        if (labels := known.get((start, stop))) and symbol.label in (ANY, *labels)
    ]
