"""Pairs quotation marks, and tells them from apostrophes and from the signs for inches and feet."""

import re
from collections.abc import Iterator

_DOUBLE = re.compile(r"[\"“”„«»]|``|''")
_SINGLE = re.compile(r"(?<!')['‘’](?!')(?!(?i:\d\ds?|em|til|tis|twas|cause|n)\b(?!['’]\w))")
_BEFORE_A_WORD = "([{—–-/:*_\"“'‘"


def find_quotations(text: str) -> Iterator[tuple[range, bool]]:
    """Yields each quotation with its marks, and whether both of its marks are in the text.

    A quotation that lacks a mark runs to that end of the text.
    """
    yield from _double_quotations(text)
    yield from _single_quotations(text)


def _double_quotations(text: str) -> Iterator[tuple[range, bool]]:
    starts: list[int] = []
    is_first = True
    for mark in _DOUBLE.finditer(text):
        before, after = _neighbors(text, mark)
        is_free = before.isspace() or before in _BEFORE_A_WORD
        leads = mark[0] == '"' and before.isspace() and after.isalnum()
        if mark[0] in ("„", "«", "``") or (mark[0] == "“" and is_free) or leads:
            starts.append(mark.start())
        elif starts:
            yield range(starts.pop(), mark.end()), True
        elif mark[0] not in "”»" and (is_free or (after.isalpha() and not before.isdigit())):
            starts.append(mark.start())
        elif is_first and not before.isdigit():
            yield range(mark.end()), False
        is_first = False
    if starts:
        yield range(starts[0], len(text)), False


def _single_quotations(text: str) -> Iterator[tuple[range, bool]]:
    start: int | None = None
    end: int | None = None  # A mark after "s" closes the quotation only if no later mark does.
    for mark in _SINGLE.finditer(text):
        before, after = _neighbors(text, mark)
        is_free = before.isspace() or before in _BEFORE_A_WORD
        if mark[0] != "’" and is_free and not after.isspace() and after not in ".,;:!?)":
            if start is not None and end is not None:
                yield range(start, end), True
            if start is None or end is not None:
                start, end = mark.start(), None
        elif start is not None and not before.isspace() and not after.isalnum():
            end = mark.end()
            if before != "s":
                yield range(start, end), True
                start = end = None
    if start is not None and (end is not None or text[start] == "‘"):
        yield range(start, end or len(text)), end is not None


def _neighbors(text: str, mark: re.Match[str]) -> tuple[str, str]:
    start, end = mark.span()
    return text[start - 1 : start] or " ", text[end : end + 1] or " "
