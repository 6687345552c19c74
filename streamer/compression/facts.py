"""Whatever the judge says, no edit may change a name, a number, a negation or a condition."""

from collections.abc import Iterator
from itertools import pairwise

from streamer.compression.names_and_numbers import find_names, find_unsplittable_spans
from streamer.compression.options import EditOption, NewWord
from streamer.compression.punctuation import Punctuation
from streamer.compression.style import Style
from streamer.text.hedges import CONDITIONS
from streamer.text.negations_and_numbers import NEGATIONS, is_number, negations_and_numbers
from streamer.text.opposites import reversals
from streamer.text.parsed import Sentence, TreeNode


class Facts:
    def __init__(self, sentence: Sentence, marks: Punctuation, style: Style) -> None:
        self._sentence, self._marks = sentence, marks
        self.names = find_names(sentence)
        unsplittable = find_unsplittable_spans(sentence, self.names, style)
        self._joints = {at for span in unsplittable for at in span[1:]}

    def objection(self, option: EditOption) -> str | None:
        """What the option would do wrong, in words that follow "it", or None if it is allowed."""
        removed = set(option.removed)
        moved = option.gaps if option.reorders else []
        if not all(map(self._marks.is_balanced, (removed, *moved))):
            return "would break a pair of brackets or quotation marks"
        if not _is_abbreviation(self._sentence, option):
            if self._splits(option):
                return "would split a word, a name or a number"
            if option.added and not removed.isdisjoint(self.names):
                return "would change a name"
        return self._to_new_words(option) if option.added else self._to_a_cut(option, removed)

    def _to_a_cut(self, option: EditOption, removed: set[int]) -> str | None:
        for node in self._sentence[option.span]:
            governed = _governed_by(self._sentence, node)
            if node.at in removed and governed and governed.at not in removed:
                return f"would drop {node.text!r} and keep what that qualifies"
        return None

    def _to_new_words(self, option: EditOption) -> str | None:
        before = tuple(self._sentence.forms[at] for at in option.removed)
        after = tuple(word.form for word in option.added)
        if negations_and_numbers(before, strict=True) != negations_and_numbers(after, strict=True):
            return "would change a negation or a number"
        if reversals(before, after):
            return "would replace a word with its opposite"
        return None

    def _splits(self, option: EditOption) -> bool:
        return any(
            right in self._joints or (isinstance(left, int) and left + 1 in self._joints)
            for left, right in _new_neighbours(option)
        )


def _governed_by(sentence: Sentence, node: TreeNode) -> TreeNode | None:
    """The word whose truth depends on this negation, condition or qualifier of a number."""
    if node.form in CONDITIONS and node.relation == "mark":
        return node.head.head
    if node.form in NEGATIONS:
        return next((each for each in node.ancestors() if each.relation != "advmod"), node.head)
    if node.relation in ("advmod", "prt") and is_number(sentence.form(node.at + 1)):
        return sentence.nodes[node.at + 1]
    qualifies = node.relation in ("advmod", "quantmod", "amod") and node.at < node.head.at
    return node.head if qualifies and is_number(node.head.form) else None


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


def _new_neighbours(option: EditOption) -> Iterator[tuple[int | NewWord, int | NewWord]]:
    """The neighbours in the output that were not neighbours in the source."""
    line = [option.span.start - 1, *option.output(), option.span.stop]
    return ((a, b) for a, b in pairwise(line) if not (isinstance(a, int) and b == a + 1))
