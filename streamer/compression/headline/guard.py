"""Refuses the cuts that would make a headline claim what its sentence does not."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from streamer.compression.headline import lexicon
from streamer.compression.headline.claims import find_supports
from streamer.compression.headline.coordination import find_fixed_lists
from streamer.compression.headline.qualifiers import (
    bound_by_the_parse,
    find_reversers,
    find_scopes,
    qualifies_a_number,
    takes_a_qualifier,
)
from streamer.compression.options import EditOption
from streamer.compression.punctuation import Punctuation
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode


class HeadlineGuard:
    def __init__(self, sentence: Sentence, marks: Punctuation, names: set[int]) -> None:
        self._sentence, self._marks = sentence, marks
        self._reversers = list(find_reversers(sentence))
        self._bound = bound_by_the_parse(sentence)
        self._needed_by: dict[int, set[int]] = defaultdict(set)
        for word, other in (
            *find_scopes(sentence, names),
            *find_supports(sentence),
            *_titles(sentence, names),
            *find_fixed_lists(sentence),
            *((node, node.head) for node in sentence.words if self._is_restriction(node)),
        ):
            self._needed_by[word.at].add(other.at)

    def allows(self, cut: EditOption) -> bool:
        """Whether each qualifier that the cut takes goes with what it qualifies."""
        removed = set(cut.removed)
        left, right = self._sentence.words_around(range(cut.span.start, max(removed) + 1))
        is_free = self._bound.isdisjoint(range(left, right + 1))
        words = [node for node in self._sentence[cut.span] if node.is_word and node.at in removed]
        return (
            (is_free or not cut.features.get("irregular"))
            and not takes_a_qualifier(words)
            and all(self._needed_by[at] <= removed for at in removed)
        )

    def _is_restriction(self, node: TreeNode) -> bool:
        """Whether the sentence would claim more without this phrase.

        "It did not cut deaths by half" does not entail "It did not cut deaths".
        """
        if qualifies_a_number(self._sentence, node):
            return True
        for each in (node, *node.ancestors()):
            if self._marks.sets_off(each) or _stands_alone(each):
                return False
            if any(each.head is head and word.at < node.at for word, head in self._reversers):
                return True
            subjects = [noun for noun in each.head.dependents(*SUBJECTS) if noun.form != "who"]
            if each.head.relation in ("ccomp", "relcl") and subjects:
                return False  # deep in a clause of its own
        return False


def _titles(sentence: Sentence, names: set[int]) -> Iterator[tuple[TreeNode, TreeNode]]:
    """Yields each name with the title before it, which alone would name something else."""
    for left, right in pairwise(sentence.nodes):
        if {left.at, right.at} <= names and "DATE" not in (left.entity, right.entity):
            yield right, left


def _stands_alone(node: TreeNode) -> bool:
    if node.relation == "cc":
        return True
    if node.relation == "conj":
        first = next(each for each in node.ancestors() if each.relation != "conj")
        is_a_clause = node.is_finite or bool(node.dependents(*SUBJECTS))
        return is_a_clause and first.relation not in ("advcl", "relcl")  # "if A and B"
    openers = {each.form for each in node.dependents("mark")}
    return node.form in ("after", "despite", "following") or bool(openers & lexicon.FACTUAL_OPENERS)
