"""The deletions that leave a whole sentence, each as a rule over a span of the parse."""

from collections.abc import Iterator

from streamer.compression import lexicon
from streamer.compression.choices import Style
from streamer.compression.deletion.clauses import promotions
from streamer.compression.deletion.ellipsis import ELLIPSIS, ellipses
from streamer.compression.deletion.lists import shorter_lists
from streamer.compression.deletion.model import Survival
from streamer.compression.deletion.modifiers import optional_modifiers
from streamer.compression.deletion.suggestions import suggested_cuts
from streamer.compression.options import Option, cut
from streamer.compression.punctuation import STOPS, Punctuation
from streamer.compression.safety.guard import Guard
from streamer.compression.sentence import FINITE, SUBJECTS, Node, Sentence

_PARENTHESIS, _OPENING = "parenthesis", "opening conjunction"
_AWAITING_TAGS = {"IN", "TO", "CC", "DT", "PRP$", "WP$", "MD"}


def find_cuts(
    sentence: Sentence, marks: Punctuation, guard: Guard, survival: Survival, style: Style
) -> list[Option]:
    cuts: dict[object, Option] = {}
    for option in (
        *_parentheses(sentence, marks),
        *ellipses(sentence),
        *optional_modifiers(sentence, marks, guard, survival, style),
        *shorter_lists(sentence, marks, guard),
        *_opening_conjunction(sentence),
        *_second_clause(sentence),
        *(promotions(sentence, marks) if style is Style.HEADLINE else ()),
        *(suggested_cuts(sentence, marks, guard, survival) if style is Style.HEADLINE else ()),
    ):
        if guard.allows_cut(option) and not _looks_misparsed(sentence, marks, option):
            cuts.setdefault((option.span, option.target), option)
    return list(cuts.values())


def _parentheses(sentence: Sentence, marks: Punctuation) -> Iterator[Option]:
    for opener, closer in marks.pairs.items():
        is_aside = sentence.forms[opener] == "(" and sentence.space_before(opener)
        if is_aside and sentence.top_down[0].at not in range(opener, closer):
            yield cut(range(opener, closer + 1), _PARENTHESIS)


def _opening_conjunction(sentence: Sentence) -> Iterator[Option]:
    if sentence.forms[0] in ("and", "but", "yet") and sentence.nodes[0].relation == "cc":
        yield cut(range(1 + (sentence.form(1) == ",")), _OPENING)


def _second_clause(sentence: Sentence) -> Iterator[Option]:
    """After a semicolon, where the parser makes the first clause depend on the second."""
    root = sentence.top_down[0]
    for first in root.dependents("ccomp"):
        stop = first.extent.stop
        is_whole = first.extent.start == 0 and first.dependents(*SUBJECTS)
        if is_whole and sentence.form(stop) == ";" and not first.dependents("mark"):
            yield cut(range(stop, root.extent.stop), "second clause")


def _looks_misparsed(sentence: Sentence, marks: Punctuation, option: Option) -> bool:
    """A wrong tree offers cuts that leave a loose end on one side."""
    for gap in option.gaps:
        if any(map(_awaits_more, [node for node in sentence[gap] if node.is_word][-1:])):
            return True
    if option.target and any(map(_awaits_more, sentence.nodes[: option.span.start][-1:])):
        return option.target[0] in range(len(sentence))  # the "and" of a shortened list
    words = [node for node in sentence[option.span] if node.is_word]
    if option.target or option.rule in (ELLIPSIS, _PARENTHESIS, _OPENING) or not words:
        return False
    start, stop = option.span.start, option.span.stop
    earlier = [node for node in sentence.nodes[:start] if node.is_word and node.tag != "RB"]
    following = next(iter(sentence.nodes[stop:]), None)
    nearby = (words[0], *sentence.nodes[stop + 1 : stop + 2], *words[-2:])
    if marks.is_separator(start) and any(map(_is_false_conjunct, nearby)):
        return True
    leans_right = all(node.head.at >= start for node in words)
    if earlier and _awaits_more(earlier[-1]) and not leans_right:
        return True
    if following is None or not following.is_word:
        if not earlier and following and following.form in STOPS:
            return True
        return leans_right and bool(earlier) and _awaits_more(earlier[-1])
    if not earlier and (following.tag in FINITE or following.form in ("of", "which", "than")):
        return True
    last = sentence.nodes[stop - 1]
    is_unclosed = marks.is_separator(start) and last.is_word and not leans_right
    return (
        (last.is_word and _awaits_more(last))
        or (last.form.endswith(".") and following.text.istitle() and not leans_right)
        or (is_unclosed and following.tag not in ("CC", "IN"))
    )


def _is_false_conjunct(node: Node) -> bool:
    """Such as "prevents" in "that coffee, in moderation, prevents it": nothing joins it."""
    is_joined = node.head.dependents("cc") or node.dependents("cc", "conj")
    return node.relation == "conj" and not is_joined and node.head.relation != "conj"


def _awaits_more(node: Node) -> bool:
    if node.form == "those":
        return True
    if node.relation in ("prt", "dobj", "pobj", "advmod"):
        return False
    return node.tag in _AWAITING_TAGS or node.form in lexicon.AWAITING_WORDS
