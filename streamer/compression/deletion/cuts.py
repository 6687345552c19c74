"""Proposes the deletions, called cuts, that a sentence may bear. The judge decides on each."""

from collections.abc import Container, Iterator

from streamer.compression.deletion.ellipsis import ellipses
from streamer.compression.deletion.learned import learned_cuts
from streamer.compression.deletion.lists import shorter_lists
from streamer.compression.deletion.model import Survival
from streamer.compression.deletion.modifiers import modifiers
from streamer.compression.options import EditOption, cut
from streamer.compression.punctuation import Punctuation
from streamer.compression.style import Style
from streamer.text.parsed import SUBJECTS, Sentence


def find_cuts(
    sentence: Sentence,
    marks: Punctuation,
    survival: Survival,
    style: Style,
    rule_starts: Container[int],
) -> Iterator[EditOption]:
    """Yields the cuts that the parse proposes, and then those of the deletion model.

    The headline style uses only the model's, because it reads news better than the parser does.
    """
    if style is Style.CONCISE:
        yield from _parentheses(sentence, marks)
        yield from ellipses(sentence)
        yield from modifiers(sentence, marks)
        yield from shorter_lists(sentence, marks)
        yield from _outer_clauses(sentence)
        yield from _outer_nouns(sentence)
    yield from learned_cuts(sentence, marks, survival, style, rule_starts)


def _parentheses(sentence: Sentence, marks: Punctuation) -> Iterator[EditOption]:
    for opener, closer in marks.pairs.items():
        is_aside = sentence.forms[opener] == "(" and sentence.space_before(opener)
        if is_aside and sentence.top_down[0].at not in range(opener, closer):
            yield cut(range(opener, closer + 1), "parenthesis")


def _outer_nouns(sentence: Sentence) -> Iterator[EditOption]:
    """Proposes to keep only what follows "of", and cut "the task of" or "the month of"."""
    for node in sentence.nodes:
        noun = node.head
        if node.form == "of" and noun.tag in ("NN", "NNS") and noun.at == node.at - 1:
            yield cut(range(noun.extent.start, node.at + 1), "frame")


def _outer_clauses(sentence: Sentence) -> Iterator[EditOption]:
    """Proposes to keep only an inner clause, and cut "it is clear that" or "; we were glad"."""
    whole = sentence.top_down[0].extent
    for clause in sentence.nodes:
        if clause.relation != "ccomp" or not (clause.dependents(*SUBJECTS) and clause.is_finite):
            continue
        start, stop = clause.extent.start, clause.extent.stop
        if start == whole.start and sentence.form(stop) in (";", ","):
            yield cut(range(stop, whole.stop), "second clause")
        elif whole.start < start < stop == whole.stop:
            yield cut(range(whole.start, start + (sentence.form(start) == "that")), "frame")
