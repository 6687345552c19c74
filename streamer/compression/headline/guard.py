"""Refuses the cuts that would make a headline claim what its sentence does not."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from streamer.compression.headline.coordination import find_fixed_lists
from streamer.compression.headline.qualifiers import bound_by_the_parse, find_scopes
from streamer.compression.options import EditOption
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode


class HeadlineGuard:
    def __init__(self, sentence: Sentence, names: set[int]) -> None:
        self._sentence = sentence
        self._bound = bound_by_the_parse(sentence)
        self._needed_by: dict[int, set[int]] = defaultdict(set)
        for word, other in (
            *find_scopes(sentence, names),
            *_titles(sentence, names),
            *_inner_subjects(sentence),
            *find_fixed_lists(sentence),
        ):
            self._needed_by[word.at].add(other.at)

    def allows(self, cut: EditOption) -> bool:
        """Whether each qualifier that the cut takes goes with what it qualifies."""
        removed = set(cut.removed)
        left, right = self._sentence.words_around(range(cut.span.start, max(removed) + 1))
        is_free = self._bound.isdisjoint(range(left, right + 1))
        keeps_qualifiers = all(self._needed_by[at] <= removed for at in removed)
        return keeps_qualifiers and (is_free or not cut.features.get("irregular"))


def _titles(sentence: Sentence, names: set[int]) -> Iterator[tuple[TreeNode, TreeNode]]:
    """Yields each name with the title before it, which alone would name something else."""
    for left, right in pairwise(sentence.nodes):
        if {left.at, right.at} <= names and "DATE" not in (left.entity, right.entity):
            yield right, left


def _inner_subjects(sentence: Sentence) -> Iterator[tuple[TreeNode, TreeNode]]:
    """Yields each later noun subject with its verb, which would pass to the earlier subject."""
    for node in sentence.words:
        outer = (noun for each in node.head.ancestors() for noun in each.dependents(*SUBJECTS))
        is_a_noun = node.relation in SUBJECTS and node.is_noun and not node.dependents("appos")
        if is_a_noun and node.tag != "PRP" and any(each.at < node.at for each in outer):
            yield node, node.head
