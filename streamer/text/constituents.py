"""Derives Treebank constituents and slashed labels from a dependency tree.

A head takes its dependents one at a time, and each step is a constituent: "big dog" (NX), "the
big dog" (NP), "the big dog next door" (NP); "eaten it" (VP), "has eaten it" (VP), "he has eaten
it" (S), "that he has eaten it" (SBAR).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Labels = dict[tuple[int, int], tuple[str, ...]]
"""This maps each span, as its first token's index and the one after its last, to its labels."""

LABELLING = 2
"""Raise this version when any label changes, and rebuild the default grammar."""

_PHRASES = {
    **dict.fromkeys(["NN", "NNS", "NNP", "NNPS", "PRP", "CD", "WP", "DT", "$"], "NP"),
    **dict.fromkeys(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"], "VP"),
    **dict.fromkeys(["JJ", "JJR", "JJS"], "ADJP"),
    **dict.fromkeys(["RB", "RBR", "RBS", "WRB"], "ADVP"),
    **dict.fromkeys(["IN", "TO"], "PP"),
    "UH": "INTJ",
}
# A subtree is also labelled by its job, so that "at this time" and "now" have a label in common.
_FUNCTION_OF = {**dict.fromkeys(["prep", "advmod", "advcl", "npadvmod"], "ADV"), "cc": "CC"}
FUNCTIONS = set(_FUNCTION_OF.values())
_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_NOMINALS = {"nsubj", "nsubjpass", "dobj", "pobj", "attr", "dative"}
_COMPLEMENTS = {"dobj", "pobj", "pcomp", "attr", "acomp", "xcomp", "ccomp", "oprd", "prt"}
_DETERMINERS = {"det", "predet", "poss"}
_JOINTS = {"punct", "cc"}
_MERE_WORDS = {"aux", "auxpass", "det", "predet", "compound", "nummod", "nmod", "mark", "neg", "cc"}


@dataclass(frozen=True, slots=True)
class Tree:
    """Holds a parse as plain columns. The root is its own head."""

    tags: Sequence[str]
    relations: Sequence[str]
    heads: Sequence[int]

    @classmethod
    def of(cls, doc: "Doc") -> "Tree":
        return cls(
            [token.tag_ for token in doc],
            [token.dep_ for token in doc],
            [token.head.i for token in doc],
        )


def category(token: "Token") -> str:
    """Returns the label of the whole subtree that a token heads."""
    phrase = _phrase(token.tag_, token.dep_)
    if not (token.n_lefts or token.n_rights) and (token.dep_ in _MERE_WORDS or phrase == "PP"):
        return token.tag_
    if phrase == "VP":
        return _clause({child.dep_ for child in token.lefts}, token.dep_)
    return phrase or token.tag_


def constituents(tree: Tree) -> Labels:
    """Returns the labels of each word and each constituent, innermost first."""
    labels: Labels = {
        (at, at + 1): ("COMMA" if tag == "," else tag,) for at, tag in enumerate(tree.tags)
    }
    children: list[list[int]] = [[] for _ in tree.heads]
    order: list[int] = []
    for at, head in enumerate(tree.heads):
        (order if head == at else children[head]).append(at)
    for head in order:
        order.extend(children[head])

    extents = [(at, at + 1) for at in range(len(children))]
    for head in reversed(order):
        start, end, unbroken = head, head + 1, True
        for child, label in _steps(tree, head, children):
            if child != head:
                first, last = extents[child]
                unbroken &= first == end or last == start
                start, end = min(start, first), max(end, last)
            if label and unbroken and label not in (known := labels.get((start, end), ())):
                labels[start, end] = (*known, label)
        extents[head] = start, end
    return labels


def with_slashes(whole: Labels, max_tokens: int) -> Labels:
    r"""Adds the spans of up to `max_tokens` that are a constituent but for another at one end.

    `NP/NN` lacks an NN on its right, and `S\NP` an NP on its left.
    """
    starting, ending = defaultdict(list), defaultdict(list)
    for (start, end), names in whole.items():
        starting[start].append((end, names))
        ending[end].append((start, names))

    labels = defaultdict(list, {span: list(names) for span, names in whole.items()})
    for (start, end), names in whole.items():
        for middle, missing in ending[end]:
            if 0 < middle - start <= max_tokens:
                labels[start, middle] += [f"{name}/{each}" for name in names for each in missing]
        for middle, missing in starting[start]:
            if 0 < end - middle <= max_tokens:
                labels[middle, end] += [f"{name}\\{each}" for name in names for each in missing]
    return {span: tuple(dict.fromkeys(names)) for span, names in labels.items()}


def _phrase(tag: str, relation: str) -> str | None:
    if relation in _NOMINALS:
        return "NP"
    return "PP" if relation in ("prep", "agent") else _PHRASES.get(tag)


def _clause(taken: set[str], relation: str) -> str:
    """Labels a verb's phrase once it has taken left dependents with these relations."""
    if "mark" in taken:
        return "SBAR"
    if taken.isdisjoint(_SUBJECTS):
        return "VP"
    return "SBAR" if relation == "relcl" else "S"


def _steps(tree: Tree, head: int, children: list[list[int]]) -> Iterator[tuple[int, str | None]]:
    """Yields the head and then its dependents, each with the label of the phrase built so far."""
    relations = tree.relations
    phrase = _phrase(tree.tags[head], relations[head])
    left = [child for child in reversed(children[head]) if child < head]
    right = [child for child in children[head] if child > head]
    complete_from = max((child for child in right if relations[child] in _COMPLEMENTS), default=0)
    is_whole = relations[head] not in _MERE_WORDS and not complete_from and phrase != "PP"
    yield head, phrase if is_whole and not (left and phrase == "NP") else None

    outer = _beyond_the_verb_phrase(tree, right, children) if phrase == "VP" else []
    inner = right[: len(right) - len(outer)]
    order = [*left, *inner] if phrase in ("NP", "ADJP") else [*inner, *left, *outer]
    first_auxiliary = min((child for child in left if relations[child] == "aux"), default=head)
    taken: set[str] = set()
    for child in order:
        if child < head:
            taken.add(relations[child])
        is_unfinished = relations[child] in _JOINTS or head < child < complete_from
        # In "do we need it?", "we need it" is not yet a clause.
        is_unfinished |= relations[child] in _SUBJECTS and first_auxiliary < child < head
        if is_unfinished and child != order[-1]:
            yield child, None
        elif phrase == "VP":
            yield child, _clause(taken, relations[head])
        elif phrase == "NP" and child in left[:-1] and taken.isdisjoint(_DETERMINERS):
            yield child, "NX"
        else:
            yield child, phrase
    yield head, _FUNCTION_OF.get(relations[head])


def _beyond_the_verb_phrase(tree: Tree, right: list[int], children: list[list[int]]) -> list[int]:
    """Finds the dependents at a verb's right end that lie outside its verb phrase.

    They are closing punctuation, and coordinated clauses that have subjects of their own.
    """
    first = len(right)
    for at, child in enumerate(right):
        has_subject = any(tree.relations[each] in _SUBJECTS for each in children[child])
        if tree.relations[child] == "conj" and has_subject:
            first = at
            break
    while first and tree.relations[right[first - 1]] in _JOINTS:
        first -= 1
    return right[first:]
