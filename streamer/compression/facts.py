"""Whatever the judge says, no edit may change a name, a number, a negation or a condition."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from streamer.compression.clause_openers import needed_opener
from streamer.compression.names_and_numbers import find_names, find_unsplittable_spans
from streamer.compression.options import ELLIPSIS, EditOption, NewWord
from streamer.compression.punctuation import Punctuation
from streamer.compression.style import Style
from streamer.text.common_words import common_words
from streamer.text.hedges import CONDITIONS, HEDGES
from streamer.text.negations_and_numbers import NEGATIONS, is_number, negations_and_numbers
from streamer.text.opposites import reversals
from streamer.text.parsed import Sentence, TreeNode
from streamer.text.word_classes import ARTICLES

_ANOTHER_CLAUSE = {(link, "that") for link in ("and", "but", "or")}
_STANDING_CONDITIONS = {"when", "whenever", "once"}


class Facts:
    def __init__(self, sentence: Sentence, marks: Punctuation, style: Style) -> None:
        self._sentence, self._marks, self._style = sentence, marks, style
        self.names = find_names(sentence)
        unsplittable = find_unsplittable_spans(sentence, self.names, style)
        self._joints = {at for span in unsplittable for at in span[1:]}
        self._needed_by: dict[int, set[int]] = defaultdict(set)
        for node in sentence.nodes:
            self._needed_by[node.at].update(each.at for each in _governed_by(sentence, node))
            if node.form in NEGATIONS:
                for amount in _amounts_denied_by(sentence, node):
                    self._needed_by[amount.at].add(node.at)

    def objection(self, option: EditOption) -> str | None:
        """What the option would do wrong, in words that follow "it", or None if it is allowed."""
        removed = set(option.removed)
        moved = option.gaps if option.reorders else []
        if not all(map(self._marks.is_balanced, (removed, *moved))):
            return "would break a pair of brackets or quotation marks"
        if not _is_abbreviation(self._sentence, option):
            if option.splits(self._joints):
                return "would split a word, a name or a number"
            if option.added and (removed & self.names or any(map(_is_a_name, option.added))):
                return "would change a name"
        if opener := needed_opener(self._sentence, option):
            return f"would drop {opener.text!r}, which shows where its clause belongs"
        return self._to_new_words(option) if option.added else self._to_a_cut(option, removed)

    def _to_a_cut(self, option: EditOption, removed: set[int]) -> str | None:
        if self._style is Style.CONCISE and _is_telegraphic(self._sentence, option):
            return "would drop an article"
        for node in self._sentence[option.span]:
            if node.at in removed and not self._needed_by[node.at] <= removed:
                return f"would drop {node.text!r} and keep what depends on it"
        return None

    def _to_new_words(self, option: EditOption) -> str | None:
        before = tuple(self._sentence.forms[at] for at in option.removed)
        after = tuple(word.form for word in option.added)
        if negations_and_numbers(before, strict=True) != negations_and_numbers(after, strict=True):
            return "would change a negation or a number"
        if option.is_own and not HEDGES.isdisjoint(before) and HEDGES.isdisjoint(after):
            return "would drop a hedge or a condition"  # the judge vets all other rules for this
        if reversals(before, after):
            return "would replace a word with its opposite"
        return None


def _is_telegraphic(sentence: Sentence, option: EditOption) -> bool:
    """Whether it only drops an article or a possessive, which the judge too often lets pass."""
    words = [node for at in option.removed if (node := sentence.nodes[at]).is_word]
    is_exempt = option.is_own or option.rule == ELLIPSIS
    return not is_exempt and all(each.form in ARTICLES or each.tag == "PRP$" for each in words)


def _governed_by(sentence: Sentence, node: TreeNode) -> Iterator[TreeNode]:
    """Yields the words that depend on this negation, condition, "that" or qualifier of a number."""
    opens_a_clause = node.head.relation == "advcl" and node.at == node.head.extent.start
    is_standing = opens_a_clause and node.form in _STANDING_CONDITIONS and not node.head.is_past
    if is_standing or (node.form in CONDITIONS and node.relation == "mark"):
        yield node.head.head
    if node.form == "that" and node.relation == "mark":  # as in "We hear that X, and that Y"
        later = (each for each in sentence.nodes[node.at + 1 :] if each.relation == "mark")
        yield from (
            each for each in later if sentence.forms[each.at - 1 : each.at + 1] in _ANOTHER_CLAUSE
        )
    if node.form in NEGATIONS:
        yield next((each for each in node.ancestors() if each.relation != "advmod"), node.head)
        yield from (each for each in _verb_above(node).dependents("ccomp") if each.at > node.at)
    if node.relation in ("advmod", "prt") and is_number(sentence.form(node.at + 1)):
        yield sentence.nodes[node.at + 1]
    qualifies = node.relation in ("advmod", "quantmod", "amod") and node.at < node.head.at
    if qualifies and is_number(node.head.form):
        yield node.head


def _amounts_denied_by(sentence: Sentence, negation: TreeNode) -> Iterator[TreeNode]:
    """Yields the numbers without which a negation denies more, as in "did not rise by 5%"."""
    clause = sentence.nodes[negation.at + 1 : _verb_above(negation).extent.stop]
    denied = takewhile(lambda node: node.form not in (",", ";"), clause)
    return (node for node in denied if is_number(node.form) and node.entity != "DATE")


def _verb_above(node: TreeNode) -> TreeNode:
    return next((each for each in node.ancestors() if each.is_verb), node.head)


def _is_a_name(word: NewWord) -> bool:
    return word.text.istitle() and word.form not in common_words()


def _is_abbreviation(sentence: Sentence, option: EditOption) -> bool:
    """Whether an option only spells a name or a unit shorter, as "WHO", "Jan." and "%" do."""
    removed = [sentence.nodes[at] for at in option.removed]
    added = [word.text.replace(".", "") for word in option.added if word.form != "."]
    initials = "".join(node.text[0] for node in removed if node.text[0].isupper())
    old, new = "".join(node.text for node in removed), "".join(added)
    return (
        (len(initials) > 1 and initials in added)
        or (len(removed) == 1 and len(new) > 2 and old.istitle() and old.startswith(new))
        or {old, new} <= {"percent", "%"}
    )
