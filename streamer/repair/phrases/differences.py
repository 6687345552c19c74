"""Finds the places where translations of a sentence differ, between words that they share."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import LCSseq

from streamer.text.parsed import Sentence, Span

_LONGEST = 14
_MOST_GAPS = 3
_INSIDE_A_WORD = re.compile(r"\w[\w'’]")


def differences(one: Sentence, other: Sentence) -> Iterator[tuple[Span, Span]]:
    """Yields the pairs of spans in which two sentences differ, neither of them empty.

    Each gap between shared words comes alone, and also joined with the next few gaps.
    """
    gaps, a, b = [], 0, 0
    for block in LCSseq.editops(one.forms, other.forms).as_matching_blocks():
        if (a, b) != (block.a, block.b):
            gaps.append((a, block.a, b, block.b))
        a, b = block.a + block.size, block.b + block.size
    for index, (start, _, other_start, _) in enumerate(gaps):
        for _, end, _, other_end in gaps[index : index + _MOST_GAPS]:
            if max(end - start, other_end - other_start) > _LONGEST:
                break
            # A span takes in a shared word if it is empty, or if it would leave a wrong space.
            for left, right in ((0, 0), (1, 0), (0, 1), (1, 1)):
                mine = Span(start - left, end + right)
                theirs = Span(other_start - left, other_end + right)
                if spacing(one, mine) == spacing(other, theirs) is not None:
                    yield mine, theirs
                    break


def spacing(sentence: Sentence, span: Span) -> tuple[bool, bool] | None:
    """Whether a span has a space or the text's edge on each side, or None if it splits a word."""
    if not 0 <= span.start < span.end <= len(sentence):
        return None
    text, start, end = sentence.text, sentence.starts[span.start], sentence.ends[span.end - 1]
    if any(at and _INSIDE_A_WORD.match(text, at - 1) for at in (start, end)):
        return None
    return text[start - 1 : start] in ("", " "), text[end : end + 1] in ("", " ")
