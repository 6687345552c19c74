"""Tells which of a sentence's lists may not lose a member."""

from collections.abc import Iterator
from itertools import pairwise, product

from streamer.compression.deletion.lists import coordinations
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode

_CORRELATIVES = set(product(("not", "n't"), ("only", "just", "merely", "simply")))
_ADDING = {"and", "but", "&", "as", "yet", "so"}
_PAIRING = {"between", "both", "respectively", "either", "neither", "together", "only"}


def find_fixed_lists(sentence: Sentence) -> Iterator[tuple[TreeNode, TreeNode]]:
    """Yields pairs of words that tie together each list that may not lose a member."""
    for members, joints in coordinations(sentence):
        if not _can_shrink(sentence, members, joints):
            for a, b in pairwise([*members, *joints]):
                yield from ((a, b), (b, a))


def _can_shrink(sentence: Sentence, members: list[TreeNode], joints: list[TreeNode]) -> bool:
    """Whether a list stays true with fewer members, which "A or B" does not."""
    first = members[0]
    if first.is_root and all(member.dependents(*SUBJECTS) for member in members):
        is_paired = first.dependents("mark", "preconj") or _has_correlative(sentence)
        return not is_paired and all(joint.form in _ADDING for joint in joints)
    around = {first.head.form, *(each.form for each in (*first.children, *first.head.children))}
    return (
        all(joint.form in _ADDING for joint in joints)
        and around.isdisjoint(_PAIRING)
        and not (first.is_root and first.dependents("mark"))  # the main clause is among the rest
        and not any(node.form in ("or", "nor") for node in sentence[first.extent])
        and {"respectively", "either"}.isdisjoint(sentence.forms)
        and not _is_contrasted(sentence, joints)
        and all(member.tag != "CD" for member in members)
        and not (first.relation == "appos" and first.head.dependents("nummod"))
    )


def _is_contrasted(sentence: Sentence, joints: list[TreeNode]) -> bool:
    """Whether the members are contrasted, as in "not only A but also B" or "not A but B"."""
    is_corrected = any(cc.form == "but" and "not" in sentence.forms[: cc.at] for cc in joints)
    return is_corrected or _has_correlative(sentence)


def _has_correlative(sentence: Sentence) -> bool:
    return not _CORRELATIVES.isdisjoint(pairwise(sentence.forms))
