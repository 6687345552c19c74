"""Finds the links of the dependency tree that a cut would break."""

from collections.abc import Iterator, Set

from streamer.compression.deletion.lists import needs_plural
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode

_COMPLEMENTS = ("acomp", "attr", "dobj", "oprd", "xcomp", "ccomp")
_ALWAYS_NEEDED = {*_COMPLEMENTS, "aux", "auxpass", "case", "pcomp", "pobj", "prt"}
_CLAUSES = {"ROOT", "acl", "advcl", "ccomp", "conj", "parataxis"}


def broken_links(sentence: Sentence, left: int, right: int) -> Iterator[TreeNode]:
    """Yields the words whose links break if everything between `left` and `right` is cut.

    They are the deleted words that their heads need, and the kept words that lose their heads.
    """
    removed = {node for node in sentence.nodes[left + 1 : right] if node.is_spoken}
    yield from (node for node in removed if node.head not in removed and _is_needed(node, removed))
    edges = [sentence.nodes[at] for at in (left, right) if 0 <= at < len(sentence)]
    staying = {node for edge in edges for node in (edge, *edge.ancestors())} - removed
    is_at_an_edge = len(edges) < 2
    for node in staying:
        if node.head in removed and not _stands_in(node, removed, is_at_an_edge):
            yield node


def is_regular(sentence: Sentence, left: int, right: int) -> bool:
    """Whether cutting everything between two words breaks no link of the parse."""
    return not any(broken_links(sentence, left, right))


def _is_needed(node: TreeNode, removed: Set[TreeNode]) -> bool:
    head, relation = node.head, node.relation
    if any(each not in removed for each in node.dependents("appos")):
        return False
    if relation in SUBJECTS:
        return head.head not in removed
    if relation in ("det", "poss"):
        return head.tag == "NN"
    if relation == "cc":
        takes_a_member = any(each in removed for each in head.dependents("conj"))
        return node.at > head.at and (not takes_a_member or _follows_only_a_comma(head, removed))
    if relation == "conj":
        joints = [each for each in head.dependents("cc") if head.at < each.at < node.at]
        return needs_plural(head) or any(each not in removed for each in joints)
    if relation == "mark" or node.tag == "WRB":
        return node.form != "that" and head.head not in removed
    if relation in ("prep", "agent", "advmod") and node is head.first_after:
        return _is_incomplete(head) and not head.dependents(*_COMPLEMENTS)
    return relation in _ALWAYS_NEEDED


def _follows_only_a_comma(member: TreeNode, removed: Set[TreeNode]) -> bool:
    """Whether a list member is joined on by a comma alone, as "B" is in "A, B and C"."""
    earlier = member.head
    return member.relation == "conj" and earlier not in removed and not earlier.dependents("cc")


def _is_incomplete(head: TreeNode) -> bool:
    """Whether a word needs the phrase after it, as in "seen in Leeds"."""
    return head.relation in ("acl", "relcl", "advcl") if head.is_verb else not head.is_noun


def _stands_in(orphan: TreeNode, removed: Set[TreeNode], is_at_an_edge: bool) -> bool:
    """Whether a word can take the place of its deleted head.

    A name in apposition can, and so can an inner clause, or a subject that has a later verb.
    """
    if orphan.relation in SUBJECTS:
        later = (each for each in orphan.head.dependents("ccomp", "conj") if each.at > orphan.at)
        return any(each not in removed and _wants_a_subject(each, removed) for each in later)
    if orphan.relation in _CLAUSES and orphan.is_finite:
        return is_at_an_edge or _wants_a_subject(orphan, removed)
    if orphan.relation == "conj":
        return all(each in removed for each in orphan.head.dependents("cc"))
    return orphan.relation == "appos"


def _wants_a_subject(verb: TreeNode, removed: Set[TreeNode]) -> bool:
    return verb.is_finite and all(each in removed for each in verb.dependents(*SUBJECTS))
