"""Finds where a rule's source matches a parsed sentence."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from streamer.rules.rule import ANY, Side

if TYPE_CHECKING:
    from streamer.text.parsed import Sentence


def match_source(sentence: "Sentence", source: Side, start: int) -> Iterator[tuple[range, ...]]:
    """Yields each way to match a rule's source from `start`, as one span for each symbol.

    A gap labelled X matches any constituent.
    """
    if not source:
        yield ()
        return
    symbol = source[0]
    if isinstance(symbol, str):
        stops = [start + 1] if sentence.form(start) == symbol else []
    else:
        known = sentence.constituents if symbol.label == ANY else sentence.labels
        stops = [
            stop
            for stop in range(start + 1, len(sentence) + 1)
            if (labels := known.get((start, stop))) and symbol.label in (ANY, *labels)
        ]
    for stop in stops:
        for rest in match_source(sentence, source[1:], stop):
            yield range(start, stop), *rest
