"""Proposes cuts that shorten a list, or a pair joined by a word such as "and"."""

from collections.abc import Iterator
from typing import NamedTuple

from streamer.compression.options import EditOption, cut
from streamer.compression.punctuation import Punctuation
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode


class Coordination(NamedTuple):
    """The head words of a list's members, and the conjunctions that join them."""

    members: list[TreeNode]
    joints: list[TreeNode]


def coordinations(sentence: Sentence) -> Iterator[Coordination]:
    for first in sentence.nodes:
        if first.relation != "conj" and first.dependents("conj"):
            members = _members(first)
            yield Coordination(members, [cc for each in members for cc in each.dependents("cc")])


def _members(first: TreeNode) -> list[TreeNode]:
    members = [first]
    for member in members:
        members.extend(each for each in member.dependents("conj") if each.extent)
    return sorted(members, key=lambda member: member.at)


def shorter_lists(sentence: Sentence, marks: Punctuation) -> Iterator[EditOption]:
    for members, joints in coordinations(sentence):
        first = members[0]
        spans = [marks.enclose(_own_extent(member)) for member in members]
        end = spans[-1].stop
        # The parser may read "B and C" in "A, B and C" as an apposition.
        is_a_tail = first.relation == "appos" and sentence.form(end) != ","
        if sentence.form(first.at + 1) in ("and", "or") and len(members) == 2:
            yield cut(range(first.at, first.at + 2), "first of a pair")
        for at in range(1, len(members)):
            if spans[at - 1].stop > spans[at].start:
                break
            since = spans[at - 1].stop
            joint = next((each for each in joints if since <= each.at < spans[at].start), None)
            if at == 1 or any(each.at < since for each in joints):
                needs_more = needs_plural(first) or (at == 1 and is_a_tail)
                if _ends_well(members[at - 1], members[-1]) and not needs_more:
                    yield cut(range(since, end), "conjunct")
            elif joints and _ends_well(members[at - 1], members[-1]):
                tail = range(spans[at - 2].stop, end)
                if sentence.nodes[spans[at - 1].start].tag != "CC":
                    yield cut(tail, "end of a list", joints[-1].at, spans[at - 1])
            if joint is None and at + 1 < len(members):
                leaves_a_pair = len(members) == 3 and sentence.form(spans[at].stop + 1) == "and"
                yield cut(range(since, spans[at].stop + leaves_a_pair), "member of a list")


def _own_extent(member: TreeNode) -> range:
    later = [each.extent.start for each in member.dependents("cc", "conj") if each.at > member.at]
    limit = min(later, default=member.extent.stop)
    stops = [each.extent.stop for each in member.children if 0 < each.extent.stop <= limit]
    return range(member.extent.start, max([member.at + 1, *stops]))


def _ends_well(last_kept: TreeNode, last: TreeNode) -> bool:
    """Whether a list can end at `last_kept` without losing words that its members share.

    In "to design and build houses", it cannot end at "design".
    """

    def is_completed(node: TreeNode) -> bool:
        later = (each for each in node.children if each.at > node.at and each.extent)
        return any(each.relation not in ("cc", "conj") for each in later)

    if last.dependents(*SUBJECTS):
        return True
    if last_kept.tag == "NN" and last.dependents("compound"):  # "copper and fibre networks"
        return bool(last_kept.dependents("det", "poss", "compound"))
    return last_kept.is_noun or is_completed(last_kept) or not is_completed(last)


def needs_plural(first: TreeNode) -> bool:
    """Whether a plural verb or noun nearby requires the list to keep several members."""
    describers = [
        *first.dependents("compound", "nmod"),
        *[first.head] * (first.relation == "appos"),
    ]
    if first.tag == "NNP" and any(each.tag == "NNS" for each in describers):
        return True  # "comedians Ann and Bob"
    if first.relation not in SUBJECTS or first.tag in ("NNS", "NNPS"):
        return False
    verbs = [first.head, *first.head.dependents("aux", "auxpass")]
    return any(verb.tag == "VBP" or verb.form == "were" for verb in verbs)
