"""Finds where a rule's source matches a parsed sentence."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from streamer.rules.rule import ANY, Side

if TYPE_CHECKING:
    from streamer.text.parsed import Sentence


def match_anywhere(sentence: "Sentence", source: Side) -> Iterator[tuple[range, ...]]:
    """Yields each way to match a rule's source, as one span for each symbol.

    They come from each start in turn, the shortest gaps first. A gap labelled X is any constituent.
    """
    dead_ends: set[tuple[int, int]] = set()
    for start in _starts(sentence, source):
        yield from _matches(sentence, source, start, dead_ends)


def _matches(
    sentence: "Sentence", source: Side, start: int, dead_ends: set[tuple[int, int]]
) -> Iterator[tuple[range, ...]]:
    """Yields the matches from `start`. It notes dead ends, or gaps would take exponential time."""
    if not source:
        yield ()
    elif (place := (len(source), start)) not in dead_ends:
        dead_ends.add(place)
        for stop in _stops(sentence, source, start):
            for rest in _matches(sentence, source[1:], stop, dead_ends):
                dead_ends.discard(place)
                yield range(start, stop), *rest


def _starts(sentence: "Sentence", source: Side) -> Sequence[int]:
    """Lists the positions from which the symbols might match, going by the first alone."""
    if source and isinstance(source[0], str):
        return sentence.places.get(source[0], ())
    return range(len(sentence) + 1)


def _stops(sentence: "Sentence", source: Side, start: int) -> list[int]:
    """Lists the positions at which the first word or gap can end, if it begins at `start`."""
    if isinstance(symbol := source[0], str):
        return [start + 1] if sentence.form(start) == symbol else []
    known = sentence.constituents if symbol.label == ANY else sentence.labels
    return [
        stop
        for stop in _starts(sentence, source[1:])
        if (labels := known.get((start, stop))) and symbol.label in (ANY, *labels)
    ]
