"""The deletions that leave a whole sentence, each as a rule over a span of the parse."""

from collections.abc import Container, Iterator

from streamer.compression import lexicon
from streamer.compression.choices import Style
from streamer.compression.deletion.ellipsis import ellipses
from streamer.compression.deletion.learned import learned_cuts
from streamer.compression.deletion.lists import shorter_lists
from streamer.compression.deletion.model import Survival
from streamer.compression.deletion.modifiers import optional_modifiers
from streamer.compression.options import ELLIPSIS, Option, cut
from streamer.compression.punctuation import STOPS, Punctuation
from streamer.compression.safety.guard import Guard
from streamer.compression.sentence import FINITE, SUBJECTS, Node, Sentence

_PARENTHESIS, _OPENING, _ARTICLE = "parenthesis", "opening conjunction", "article of a plural"
_AWAITING_TAGS = {"IN", "TO", "CC", "DT", "PRP$", "WP$", "MD"}


def find_cuts(
    sentence: Sentence,
    marks: Punctuation,
    guard: Guard,
    survival: Survival,
    style: Style,
    rule_starts: Container[int],
) -> list[Option]:
    """A headline goes by the model alone, which reads news better than the parser does."""
    if style is Style.HEADLINE:
        cuts = learned_cuts(sentence, marks, survival, rule_starts)
    else:
        cuts = _parsed_cuts(sentence, marks, guard, survival)
    distinct: dict[object, Option] = {}
    for option in filter(guard.allows_cut, cuts):
        distinct.setdefault((option.span, option.target), option)
    return list(distinct.values())


def _parsed_cuts(
    sentence: Sentence, marks: Punctuation, guard: Guard, survival: Survival
) -> Iterator[Option]:
    for option in (
        *_parentheses(sentence, marks),
        *ellipses(sentence),
        *optional_modifiers(sentence, marks, guard, survival),
        *shorter_lists(sentence, marks, guard),
        *_articles_of_plurals(sentence),
        *_opening_conjunction(sentence),
        *_second_clause(sentence),
    ):
        if not _looks_misparsed(sentence, marks, option):
            yield option


def _parentheses(sentence: Sentence, marks: Punctuation) -> Iterator[Option]:
    for opener, closer in marks.pairs.items():
        is_aside = sentence.forms[opener] == "(" and sentence.space_before(opener)
        if is_aside and sentence.top_down[0].at not in range(opener, closer):
            yield cut(range(opener, closer + 1), _PARENTHESIS)


def _articles_of_plurals(sentence: Sentence) -> Iterator[Option]:
    """Where a later phrase says which are meant: "the clients whose cards were charged"."""
    for article in sentence.nodes:
        noun = article.head
        if article.form == "the" and noun.tag == "NNS" and noun.dependents("relcl", "acl"):
            before = sentence.nodes[article.at + 1 : noun.at]
            is_plain = all(n.tag in ("JJ", "NN") and n.form not in lexicon.LIMITS for n in before)
            if is_plain and sentence.form(article.at - 1) not in ("of", "among", "both"):
                yield cut(range(article.at, article.at + 1), _ARTICLE)


def _opening_conjunction(sentence: Sentence) -> Iterator[Option]:
    if sentence.forms[0] in ("and", "but", "yet") and sentence.nodes[0].relation == "cc":
        yield cut(range(1 + (sentence.form(1) == ",")), _OPENING)


def _second_clause(sentence: Sentence) -> Iterator[Option]:
    """After a semicolon or a comma splice. The parser makes the first clause depend on it."""
    root = sentence.top_down[0]
    reports = root.lemma in lexicon.REPORTING_VERBS | lexicon.HEDGING_VERBS
    is_spliced = not reports and root.dependents(*SUBJECTS) and root.dependents("dobj", "prep")
    for first in root.dependents("ccomp"):
        stop = first.extent.stop
        is_whole = first.extent.start == 0 and first.dependents(*SUBJECTS) and first.is_finite
        is_parted = sentence.form(stop) == ";" or (sentence.form(stop) == "," and is_spliced)
        if is_whole and is_parted and not first.dependents("mark"):
            yield cut(range(stop, root.extent.stop), "second clause")


def _looks_misparsed(sentence: Sentence, marks: Punctuation, option: Option) -> bool:
    """A wrong tree offers cuts that leave a loose end on one side."""
    if _takes_a_subject(sentence, option):
        return True
    for gap in option.gaps:
        if any(map(_awaits_more, [node for node in sentence[gap] if node.is_word][-1:])):
            return True
    if option.target and any(map(_awaits_more, sentence.nodes[: option.span.start][-1:])):
        return option.target[0] in range(len(sentence))  # the "and" of a shortened list
    words = [node for node in sentence[option.span] if node.is_word]
    if option.target or option.rule in (ELLIPSIS, _PARENTHESIS, _OPENING, _ARTICLE) or not words:
        return False
    start, stop = option.span.start, option.span.stop
    earlier = [node for node in sentence.nodes[:start] if node.is_word and not _is_adverb(node)]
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


def _takes_a_subject(sentence: Sentence, option: Option) -> bool:
    """Of a later clause, read as the end of a list: "has arms in Italy, and others are near"."""
    span = option.span
    following = sentence.nodes[span.stop : span.stop + 1]
    return (
        any(node.tag in FINITE for node in following)
        and any(node.tag in FINITE for node in sentence.nodes[: span.start])
        and any(sentence.form(n.at - 1) == "," for n in sentence[span] if n.relation == "cc")
    )


def _is_false_conjunct(node: Node) -> bool:
    """Such as "prevents" in "that coffee, in moderation, prevents it": nothing joins it."""
    is_joined = node.head.dependents("cc") or node.dependents("cc", "conj")
    return node.relation == "conj" and not is_joined and node.head.relation != "conj"


def _is_adverb(node: Node) -> bool:
    """Not so "now" in "until now"."""
    return node.tag == "RB" and node.relation not in ("pcomp", "pobj")


def _awaits_more(node: Node) -> bool:
    if node.form == "those":
        return True
    if node.relation in ("prt", "dobj", "pobj", "advmod"):
        return False
    return node.tag in _AWAITING_TAGS or node.form in lexicon.AWAITING_WORDS
