"""Checks each seam, where a cut brings two words together, for whether they can be neighbours.

A wrong parse leads to wrong cuts, so these checks rely mostly on the words themselves.
"""

from collections.abc import Collection, Iterable

from streamer.compression import lexicon
from streamer.compression.punctuation import DASHES, Punctuation
from streamer.text.negations_and_numbers import is_number
from streamer.text.parsed import FINITE, Sentence, TreeNode

_AWAITING_TAGS = {"CC", "PRP$", "WP$", "$"}
_OPENING_NO_SENTENCE = {"or", "of", "than", "which", "'s"}
_OPENING_NO_PHRASE = _OPENING_NO_SENTENCE | {"and", "but"}


class Seams:
    def __init__(self, sentence: Sentence, marks: Punctuation, names: Collection[int]) -> None:
        self._sentence, self._marks, self._names = sentence, marks, names

    def allows(self, tokens: Iterable[int | None], start: int = -1, end: int | None = None) -> bool:
        """Whether every seam in a run of output tokens reads well.

        `tokens` holds the index of each copied token, and None for each new word. `start` and `end`
        are the words around the run, and default to the sentence's edges.
        """
        nodes = self._sentence.nodes
        left: int | None = start
        between: list[int] = []
        for token in (*tokens, len(nodes) if end is None else end):
            if token is not None and token < len(nodes) and not nodes[token].is_spoken:
                between.append(token)
            elif left is None or token is None or self._can_meet(left, token, between):
                left, between = token, []
            else:
                return False
        return True

    def _can_meet(self, left: int, right: int, between: Collection[int]) -> bool:
        """Whether two words can be neighbours, parted only by the punctuation in `between`."""
        nodes, marks = self._sentence.nodes, self._marks
        gap = nodes[left + 1 : right]
        if not any(node.is_spoken for node in gap):
            return True
        if len(marks.unpaired.intersection(between)) > 1:
            return False  # they would enclose nothing
        if left < 0:
            return right < len(nodes) and nodes[right].form not in _OPENING_NO_SENTENCE
        if right == len(nodes):
            return not _awaits_more(nodes[left])
        newly_opens = marks.openers.intersection(between) and right - 1 not in marks.openers
        if newly_opens and nodes[right].form in _OPENING_NO_PHRASE:
            return False
        if any(map(marks.is_separator, between)):
            is_half_a_pair = gap[0].form in DASHES and gap[-1].form in DASHES
            return not (_awaits_more(nodes[left]) or is_half_a_pair)
        if gap[-1].form in (";", ":") and gap[0].form not in (";", ":"):
            return False  # two clauses would run together
        if any(mark in marks.closers for mark in between):
            return not _awaits_more(nodes[left])
        if nodes[left].tag == "PRP$" and nodes[left].head.at in self._names:
            return right not in self._names  # "its rival General Motors"
        return _fit(nodes[left], nodes[right]) and not self._read_as_one(nodes[left], nodes[right])

    def _read_as_one(self, left: TreeNode, right: TreeNode) -> bool:
        are_numbers = is_number(left.form) and is_number(right.form)
        return are_numbers or (
            left.at in self._names and (right.at in self._names or right.text == "I")
        )


def _awaits_more(word: TreeNode) -> bool:
    return word.form in lexicon.AWAITING_WORDS or word.tag in _AWAITING_TAGS


def _fit(left: TreeNode, right: TreeNode) -> bool:
    if not _awaits_more(left):
        return True
    if right.form in _OPENING_NO_PHRASE or right.form == left.form:
        return False
    if left.tag == "CC":
        return True
    if left.form in ("a", "an") and right is left.head and right.tag in ("NNS", "NNPS"):
        return False
    is_article = left.form in ("the", "a", "an") or left.tag == "PRP$"
    if is_article and right.entity == right.head.entity == "PERSON":
        return False  # "the strategist Lynton Crosby"
    # The tagger often takes a noun or a participle for the other finite forms.
    is_verb = right.tag in FINITE - {"VBD", "VBP"} or (
        is_article and right.is_root and right.is_verb
    )
    return not (is_verb or (is_article and right.tag in ("IN", "DT", "TO")))
