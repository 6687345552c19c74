"""Proposes to cut the function words that English lets a writer omit with no loss of meaning."""

from collections.abc import Iterator

from streamer.compression.options import ELLIPSIS, EditOption, cut
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode

_COPULAS = {"is", "are", "was", "were"}


def ellipses(sentence: Sentence) -> Iterator[EditOption]:
    for node, following in zip(sentence.nodes[1:], sentence.nodes[2:], strict=False):
        previous = sentence.nodes[node.at - 1]
        if _opens_a_reducible_clause(previous, node, following) or _is_linking_to_be(
            previous, node, following
        ):
            yield cut(range(node.at, node.at + 2), ELLIPSIS)
        elif _is_optional_that(previous, node, following) or _is_repeated(previous, node):
            yield cut(range(node.at, node.at + 1), ELLIPSIS)
    for node in sentence.nodes:
        if (node.form, node.relation) == ("both", "preconj") or _is_optional_of(sentence, node):
            yield cut(range(node.at, node.at + 1), ELLIPSIS)


def _is_optional_of(sentence: Sentence, node: TreeNode) -> bool:
    """Whether the word is an "of" that can be omitted, as in "all of the time"."""
    return (
        node.form == "of"
        and sentence.form(node.at - 1) in ("all", "both", "half")
        and sentence.form(node.at + 1) in ("the", "these", "those", "his", "their", "our", "its")
    )


def _opens_a_reducible_clause(previous: TreeNode, node: TreeNode, following: TreeNode) -> bool:
    """Whether the word and the next can be omitted, as in "the man [who was] arrested in May"."""
    verb = node.head
    if not (
        node.form in ("which", "who", "that")
        and node.relation in SUBJECTS
        and verb.relation == "relcl"
        and following.form in _COPULAS
        and (previous.is_noun or previous.form == ",")
        and not verb.dependents("conj", "neg", "ccomp")
    ):
        return False
    later = [each for each in verb.children if each.at > verb.at and each.extent]
    if verb is not following:
        return following.head is verb and verb.tag in ("VBN", "VBG") and bool(later)
    if not later or later[0].extent.start != verb.at + 1:
        return False
    if later[0].relation == "attr":
        return previous.form == "," and verb.head.at == previous.at - 1
    return later[0].relation == "acomp" and later[0].extent.stop > later[0].at + 1


def _is_linking_to_be(previous: TreeNode, node: TreeNode, following: TreeNode) -> bool:
    """Whether the word starts a "to be" that can be omitted, as in "it proved to be wrong"."""
    is_linking = following.dependents("acomp", "attr") and following.head is previous
    return (node.form, following.form) == ("to", "be") and bool(is_linking)


def _is_optional_that(previous: TreeNode, node: TreeNode, following: TreeNode) -> bool:
    """Whether the word is an optional "that", as in "she said that it rained".

    It may also be a relative pronoun, as in "the book that I read".
    """
    subjects = node.head.dependents(*SUBJECTS)
    if not subjects or subjects[0].extent.start != following.at:
        return False
    if node.form == "that" and node.relation == "mark":
        return True
    is_object = node.relation in ("dobj", "advmod", "npadvmod") and node.head.relation == "relcl"
    return node.form in ("that", "which", "whom") and is_object and previous is node.head.head


def _is_repeated(previous: TreeNode, node: TreeNode) -> bool:
    """Whether the word needlessly repeats one from before "and" or "or".

    Examples are "to eat and [to] drink", "he came and [he] saw" and "the aims and [the] methods".
    """
    if previous.form not in ("and", "or"):
        return False
    if node.relation == "conj" and node.tag == "IN":  # "of France and of Spain"
        objects = node.head.dependents("pobj")
        is_simple = bool(objects) and objects[0].at == previous.at - 1
        return node.form == node.head.form and is_simple
    second, first = node.head, node.head.head
    if second.relation != "conj" or first.dependents("neg"):
        return False
    is_shared = node.relation == "aux" and second.tag == first.tag and len(_helpers(first)) == 1
    is_owner = node.form == "the" or node.tag == "PRP$"
    is_bare = not first.dependents("amod", "compound", "nummod") and first.at == previous.at - 1
    is_droppable = (
        (is_shared and len(_helpers(second)) == 1)
        or (is_owner and is_bare and "NNS" in (first.tag, second.tag))  # two singulars may merge
        or (node.tag == "PRP" and node.relation in SUBJECTS)
    )
    return is_droppable and any(each.form == node.form for each in first.dependents(node.relation))


def _helpers(verb: TreeNode) -> list[TreeNode]:
    return verb.dependents("aux", "auxpass")
