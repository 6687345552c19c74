"""The deletions that leave a whole sentence, each as a rule over a span of the parse."""

from collections.abc import Iterator

from streamer.compression import lexicon
from streamer.compression.choices import Style
from streamer.compression.deletion.clauses import promotions
from streamer.compression.deletion.ellipsis import ellipses
from streamer.compression.deletion.lists import shorter_lists
from streamer.compression.deletion.model import Survival
from streamer.compression.deletion.modifiers import optional_modifiers
from streamer.compression.deletion.suggestions import suggested_cuts
from streamer.compression.options import Option, cut
from streamer.compression.punctuation import Punctuation
from streamer.compression.safety import Guard
from streamer.compression.sentence import SUBJECTS, Sentence

_AWAITING_TAGS = {"IN", "TO", "CC", "DT", "PRP$", "POS", "WP$", "MD"}


def find_cuts(
    sentence: Sentence, marks: Punctuation, guard: Guard, survival: Survival, style: Style
) -> list[Option]:
    cuts: dict[object, Option] = {}
    for option in (
        *_parentheses(sentence, marks),
        *ellipses(sentence),
        *optional_modifiers(sentence, marks, guard, style),
        *shorter_lists(sentence, marks, guard),
        *_opening_conjunction(sentence),
        *_second_clause(sentence),
        *(promotions(sentence, marks) if style is Style.HEADLINE else ()),
        *(suggested_cuts(sentence, marks, guard, survival) if style is Style.HEADLINE else ()),
    ):
        if guard.allows_cut(option) and not _strands_a_word(sentence, option):
            cuts.setdefault((option.span, option.target), option)
    return list(cuts.values())


def _parentheses(sentence: Sentence, marks: Punctuation) -> Iterator[Option]:
    for opener, closer in marks.pairs.items():
        is_aside = sentence.forms[opener] == "(" and sentence.space_before(opener)
        if is_aside and sentence.top_down[0].at not in range(opener, closer):
            yield cut(range(opener, closer + 1), "parenthesis")


def _opening_conjunction(sentence: Sentence) -> Iterator[Option]:
    if sentence.forms[0] in ("and", "but", "yet") and sentence.nodes[0].relation == "cc":
        yield cut(range(1 + (sentence.form(1) == ",")), "opening conjunction")


def _second_clause(sentence: Sentence) -> Iterator[Option]:
    """After a semicolon, where the parser makes the first clause depend on the second."""
    root = sentence.top_down[0]
    for first in root.dependents("ccomp"):
        stop = first.extent.stop
        is_whole = first.extent.start == 0 and first.dependents(*SUBJECTS)
        if is_whole and sentence.form(stop) == ";" and not first.dependents("mark"):
            yield cut(range(stop, root.extent.stop), "second clause")


def _strands_a_word(sentence: Sentence, option: Option) -> bool:
    """A misread parse can offer a cut that leaves "of", "and" or "the" with nothing after it."""
    if option.target:
        return False
    start, stop = option.span.start, option.span.stop
    before = next((node for node in sentence.nodes[:start][::-1] if node.is_word), None)
    if before is None:
        return sentence.form(stop) in ("of", "which", "or", "than")
    if before.tag not in _AWAITING_TAGS and before.form not in lexicon.AWAITING_WORDS:
        return False
    awaited = before if before.relation in ("prep", "agent") else before.head
    if before.relation in ("cc", "case"):
        awaited = awaited.head if before.relation == "case" else awaited
    ends_phrase = stop == len(sentence) or sentence.nodes[stop].tag in (".", ",", ":", "CC")
    return ends_phrase or awaited.extent.stop <= stop
