"""Cuts that are no subtree: members of a list, and whatever surrounds an inner clause."""

from collections.abc import Iterator

from streamer.compression import lexicon
from streamer.compression.options import Option, cut
from streamer.compression.punctuation import STOPS, Punctuation
from streamer.compression.request import Style
from streamer.compression.safety import Guard, is_hedge, is_negative
from streamer.compression.sentence import SUBJECTS, Node, Sentence

_FINITE = {"VBD", "VBZ", "VBP", "MD"}
_PAIRING = {"between", "both", "respectively", "either", "neither", "together", "only"}


def shorter_lists(sentence: Sentence, marks: Punctuation, guard: Guard) -> Iterator[Option]:
    for first in sentence.nodes:
        if first.relation == "conj" or not first.dependents("conj"):
            continue
        members = _members(first)
        joints = [joint for member in members for joint in member.dependents("cc")]
        spans = [marks.enclose(_own_extent(member)) for member in members]
        if not _can_shrink(sentence, members, joints):
            continue
        end = spans[-1].stop
        for at in range(1, len(members)):
            if guard.is_restriction(members[at]) or spans[at - 1].stop > spans[at].start:
                break
            since = spans[at - 1].stop
            joint = next((each for each in joints if since <= each.at < spans[at].start), None)
            if at == 1 or any(each.at < since for each in joints):
                if _ends_well(members[at - 1], members[-1]) and not _needs_plural(first):
                    yield cut(range(since, end), "conjunct")
            elif joints and _ends_well(members[at - 1], members[-1]):
                tail = range(spans[at - 2].stop, end)
                yield cut(tail, "end of a list", joints[-1].at, spans[at - 1])
            if joint is None and at + 1 < len(members):
                leaves_a_pair = len(members) == 3 and sentence.form(spans[at].stop + 1) == "and"
                yield cut(range(since, spans[at].stop + leaves_a_pair), "member of a list")


def inner_clauses(sentence: Sentence, marks: Punctuation, style: Style) -> Iterator[Option]:
    """A clause that can stand as the sentence, and a name that can stand for its description."""
    root = sentence.top_down[0]
    yield from _opening_conjunction(sentence, root)
    if style is Style.CONCISE:
        return
    yield from _names_in_apposition(sentence, marks)
    stop = max((node.at for node in sentence.nodes if node.is_word), default=0) + 1
    final = [node.at for node in sentence.nodes[stop:] if node.form in STOPS][-1:]
    for clause in sentence.top_down[1:]:
        if not (_is_finite_clause(clause) and _is_asserted(clause)):
            continue
        openers = [each.at for each in clause.children if each.relation == "mark"]
        span = marks.enclose(
            range(max([clause.extent.start - 1, *openers]) + 1, clause.extent.stop)
        )
        ending = [at for at in final if at >= span.stop]
        if clause.at in span and not _qualified_from_outside(sentence, clause):
            yield cut(range(len(sentence)), "all but an inner clause", span, *ending)
    if _is_finite_clause(root):
        for clause in root.dependents("ccomp"):
            is_spliced = clause.at < root.at and root.dependents("dobj", "attr", "acomp", "auxpass")
            if is_spliced and root.lemma not in lexicon.REPORTING_VERBS:
                yield cut(marks.with_separators(marks.enclose(clause.extent)), "opening clause")


def _members(first: Node) -> list[Node]:
    members = [first]
    for member in members:
        members.extend(each for each in member.dependents("conj") if each.extent)
    return sorted(members, key=lambda member: member.at)


def _own_extent(member: Node) -> range:
    later = [each.extent.start for each in member.dependents("cc", "conj") if each.at > member.at]
    limit = min(later, default=member.extent.stop)
    stops = [each.extent.stop for each in member.children if 0 < each.extent.stop <= limit]
    return range(member.extent.start, max([member.at + 1, *stops]))


def _can_shrink(sentence: Sentence, members: list[Node], joints: list[Node]) -> bool:
    """Dropping an alternative would assert the rest."""
    first = members[0]
    around = {first.head.form, *(each.form for each in (*first.children, *first.head.children))}
    return (
        all(joint.form in ("and", "but", "&", "as", "yet", "so") for joint in joints)
        and around.isdisjoint(_PAIRING)
        and "respectively" not in sentence.forms
        and all(member.tag != "CD" for member in members)
    )


def _ends_well(last_kept: Node, last: Node) -> bool:
    """Not so "to design" in "to design and build houses", where the object is shared."""

    def is_completed(node: Node) -> bool:
        later = (each for each in node.children if each.at > node.at and each.extent)
        return any(each.relation not in ("cc", "conj") for each in later)

    return last_kept.is_noun or is_completed(last_kept) or not is_completed(last)


def _needs_plural(first: Node) -> bool:
    if first.relation not in SUBJECTS or first.tag in ("NNS", "NNPS"):
        return False
    verbs = [first.head, *first.head.dependents("aux", "auxpass")]
    return any(verb.tag == "VBP" or verb.form == "were" for verb in verbs)


def _opening_conjunction(sentence: Sentence, root: Node) -> Iterator[Option]:
    for joint in root.dependents("cc"):
        if joint.at == root.extent.start and joint.form in ("and", "but", "so", "yet"):
            stop = joint.at + 1 + (sentence.form(joint.at + 1) == ",")
            yield cut(range(joint.at, stop), "opening conjunction")


def _names_in_apposition(sentence: Sentence, marks: Punctuation) -> Iterator[Option]:
    for name in sentence.nodes:
        described = name.head
        if name.relation == "appos" and name.tag == "NNP" and described.tag == "NN":
            stop = described.extent.stop
            if name.extent.stop == stop and not described.dependents("conj", "case"):
                stop += marks.owners.get(stop) == [name.at]
                yield cut(range(described.extent.start, stop), "description", name.extent)


def _is_finite_clause(verb: Node) -> bool:
    subjects = verb.dependents(*SUBJECTS)
    verbs = [verb, *verb.dependents("aux", "auxpass")]
    return (
        bool(subjects)
        and subjects[0].at < verb.at
        and any(each.tag in _FINITE for each in verbs)
        and not any(each.tag[0] == "W" for each in verb.children)
    )


def _is_asserted(clause: Node) -> bool:
    """Whether each step up to the root commits the writer, or a source, to the clause."""
    for node in (clause, *clause.ancestors()):
        opening = {each.form for each in node.dependents("mark")}
        if node.relation == "ccomp":
            is_reported = node.head.lemma in lexicon.REPORTING_VERBS
            is_spliced = node.at < node.head.at and node.head.dependents("dobj", "attr", "acomp")
            holds = bool(is_reported or is_spliced) and opening <= {"that"}
        elif node.relation == "conj":
            holds = not any(each.form in ("or", "nor") for each in node.head.children)
        elif node.relation == "advcl":
            holds = bool(opening & {"after", "as", "because", "while", "although", "though"})
        else:
            holds = node.is_root
        if not holds:
            return False
    return True


def _qualified_from_outside(sentence: Sentence, clause: Node) -> bool:
    if "?" in sentence.forms:
        return True
    for verb in clause.ancestors():
        nearby = [verb, *verb.children]
        nearby += [
            each for child in verb.children if child is not clause for each in child.children
        ]
        if any(is_negative(each) or is_hedge(each) for each in nearby if each is not clause):
            return True
    return False
