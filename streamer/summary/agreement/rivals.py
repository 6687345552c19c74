"""Pairs the numbers and names that two sentences do not share, one of which may be at issue."""

from operator import eq
from typing import NamedTuple

from streamer.repair.content_words import is_content, stem
from streamer.summary.agreement.details import Detail, Name, agree, are_alike
from streamer.summary.statements import Statement
from streamer.text.negations_and_numbers import NEGATIONS
from streamer.text.opposites import reversals

_CONTEXT_WORDS = 3


class Rivals(NamedTuple):
    """Pairs a detail of one sentence with a detail of another that may stand in its place."""

    first: Detail
    second: Detail


def rivals_of(first: Statement, second: Statement) -> list[Rivals]:
    """Pairs the details that only one sentence has, those in the most alike places first."""
    ours = [each for each in first.details if not mentions(second, each)]
    theirs = [each for each in second.details if not mentions(first, each)]
    pairs = (Rivals(x, y) for x in ours for y in theirs if are_alike(x, y))
    return sorted(pairs, key=lambda each: -_likeness(first, second, each))


def mentions(statement: Statement, detail: Detail) -> bool:
    return any(agree(detail, each) for each in statement.details)


def seem_to_differ(first: Statement, second: Statement) -> bool:
    """Whether the words alone hint at a conflict, by an opposite, a negation or a rival detail."""
    one, other = first.sentence.forms, second.sentence.forms
    return (
        NEGATIONS.isdisjoint(one) != NEGATIONS.isdisjoint(other)
        or bool(reversals(one, other))
        or bool(rivals_of(first, second))
    )


def _likeness(first: Statement, second: Statement, rivals: Rivals) -> int:
    """Counts what two details have in common: their sort, and the words around them."""
    x, y = rivals
    same_sort = not (isinstance(x, Name) and isinstance(y, Name)) or x.sort == y.sort
    neighbors = sum(map(eq, first.sentence.neighbors(x.span), second.sentence.neighbors(y.span)))
    return 2 * same_sort + neighbors + len(_context(first, x) & _context(second, y))


def _context(statement: Statement, detail: Detail) -> set[str]:
    forms, (start, end) = statement.sentence.forms, detail.span
    before, after = (list(filter(is_content, each)) for each in (forms[:start], forms[end:]))
    return set(map(stem, before[-_CONTEXT_WORDS:] + after[:_CONTEXT_WORDS]))
