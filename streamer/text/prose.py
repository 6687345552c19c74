"""Reads a text as people write it: joins its wrapped lines, and finds its sentences of prose."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from streamer.text.blocks import find_paragraphs
from streamer.text.markup import find_literals
from streamer.text.protected import ProtectedSpan, find_protected
from streamer.text.sentences import locate_sentences
from streamer.text.tokens import FOOTNOTE_MARKS, is_word
from streamer.text.wrapping import find_wraps

_EMPHASIS_MARKER = re.compile(r"[*_~]")
_FOOTNOTE_MARKS = re.compile(FOOTNOTE_MARKS)
_STOP_BEFORE_TAG = re.compile(r"(?<=[.!?])</\w+>")


@dataclass(frozen=True, slots=True)
class ProseSentence:
    text: str
    place: slice
    """Where the sentence stands in `Prose.text`."""
    protected: tuple[ProtectedSpan, ...]
    """The protected spans, with offsets in the sentence's own text."""


@dataclass(frozen=True, slots=True)
class Join:
    """A line break of the source, with the margins around it, and what stands for it."""

    source: range
    target: range


class Prose:
    """Holds a source, and as `text` the same with its wrapped lines joined."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.joins: list[Join] = []
        self._paragraphs: list[list[slice]] = []
        parts, copied, saved = [], 0, 0
        for lines in find_paragraphs(source):
            wraps = {span.stop: (span, glue) for span, glue in find_wraps(lines)}
            places: list[slice] = []
            for line in lines:
                start = line.start - saved
                if line.start in wraps:
                    span, glue = wraps[line.start]
                    at, start = span.start - saved, places.pop().start
                    self.joins.append(Join(span, range(at, at + len(glue))))
                    parts += [source[copied : span.start], glue]
                    copied, saved = span.stop, saved + len(span) - len(glue)
                places.append(slice(start, line.end - saved))
            self._paragraphs.append(places)
        self.text = "".join([*parts, source[copied:]])

    def sentences(self) -> Iterator[ProseSentence]:
        """Yields the sentences to rewrite. Whatever lies between them is to be copied."""
        for lines in self._paragraphs:
            offset = lines[0].start
            paragraph = self.text[offset : lines[-1].stop]
            plain, spans = _without_markup(paragraph), deque(find_protected(paragraph))
            reached: list[ProtectedSpan] = []
            for line in lines:
                at = line.start - offset
                for place in locate_sentences(plain[at : line.stop - offset]):
                    start, end = at + place.start, at + place.stop
                    while spans and spans[0].start < end:
                        reached.append(spans.popleft())
                    reached = [span for span in reached if span.end > start]
                    if is_word(text := paragraph[start:end]):
                        own = tuple(_clipped(span, start, end) for span in reached)
                        yield ProseSentence(text, slice(offset + start, offset + end), own)

    def in_source(self, start: int, end: int) -> range:
        """Finds a span of `text` in the source. It takes in no line break that it only touches."""
        first = bisect_right(self.joins, start, key=lambda join: join.target.stop)
        last = bisect_left(self.joins, end, key=lambda join: join.target.start)
        start += self._saved_by(first)
        return range(start, max(start, end + self._saved_by(last)))

    def _saved_by(self, count: int) -> int:
        return self.joins[count - 1].source.stop - self.joins[count - 1].target.stop if count else 0


def _without_markup(text: str) -> str:
    """Disguises markup as words and quotation marks, among which sentence ends can be found."""
    characters = list(_EMPHASIS_MARKER.sub('"', text))
    for span in find_literals(text):
        if _FOOTNOTE_MARKS.fullmatch(text, span.start, span.stop):
            continue
        # In quotes, the word cannot be taken for an abbreviation.
        word = '"Xa'.ljust(len(span), "a")[: len(span) - 1] + '"'
        is_closer = _STOP_BEFORE_TAG.fullmatch(text, span.start, span.stop)
        characters[span.start : span.stop] = ")" * len(span) if is_closer else word
    return "".join(characters)


def _clipped(span: ProtectedSpan, start: int, end: int) -> ProtectedSpan:
    """The part of a span within a sentence. No cut may take only a part of a quotation."""
    is_deletable = span.is_deletable and start <= span.start and span.end <= end
    return ProtectedSpan(max(span.start, start) - start, min(span.end, end) - start, is_deletable)
