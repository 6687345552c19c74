"""Finds the spans of a paragraph that must come out of any rewriting as they went in."""

from dataclasses import dataclass

from streamer.text.markup import blank_out, find_emphasis, find_literals, find_styled, merge
from streamer.text.quotation_marks import find_quotations


@dataclass(frozen=True, slots=True)
class ProtectedSpan:
    """Covers the characters from `start` up to `end`, which no edit may enter."""

    start: int
    end: int
    is_deletable: bool = False
    """Whether a cut may take the whole span, which is so only for a complete quotation."""


def find_protected(text: str) -> list[ProtectedSpan]:
    """Lists a text's markup and quotations in order. Markup may lie inside a quotation."""
    literals = find_literals(text)
    words = blank_out(text, literals, "x")
    quotations = list(find_quotations(words))
    unfinished = (span for span, is_complete in quotations if not is_complete)
    fixed = merge([*literals, *find_styled(text), *find_emphasis(words), *unfinished])
    complete = merge(span for span, is_complete in quotations if is_complete)
    spans = [ProtectedSpan(span.start, span.stop) for span in fixed]
    spans += [ProtectedSpan(span.start, span.stop, is_deletable=True) for span in complete]
    return sorted(spans, key=lambda span: span.start)
