"""For headlines: cuts that remove a head, and let something below it take its place."""

from collections.abc import Iterator

from streamer.compression import lexicon
from streamer.compression.options import Option, Symbol, cut
from streamer.compression.punctuation import STOPS, Punctuation
from streamer.compression.safety.qualifiers import is_hedge, is_negative
from streamer.compression.sentence import FINITE, SUBJECTS, Node, Sentence

_CONTENTS = {"ccomp", "xcomp", "pcomp", "acl", "csubj"}
_OBJECTS = ("dobj", "attr", "acomp")


def promotions(sentence: Sentence, marks: Punctuation) -> Iterator[Option]:
    yield from _names_in_apposition(sentence, marks)
    if "?" in sentence.forms:
        return
    last_word = max((node.at for node in sentence.nodes if node.is_word), default=0)
    stops = [node.at for node in sentence.nodes[last_word + 1 :] if node.form in STOPS][-1:]
    for verb in sentence.top_down[1:]:
        if _is_finite(verb) and _is_asserted(verb):
            for name, *parts in _clauses(sentence, marks, verb):
                ending: list[Symbol] = [at for at in stops if at >= parts[-1].stop]
                yield cut(range(len(sentence)), name, *parts, *ending)


def _clauses(
    sentence: Sentence, marks: Punctuation, verb: Node
) -> Iterator[tuple[str, *tuple[range, ...]]]:
    """The ways to make a sentence of a verb: with its subject, or the one that this stands for."""
    subjects = verb.dependents(*SUBJECTS)
    openers = [each.at for each in verb.children if _is_opener(each) and each.at < verb.at]
    start = max([verb.extent.start - 1, *openers]) + 1
    end = verb.extent.stop
    while end in marks.closers and marks.closers[end] >= start:
        end += 1
    end += marks.is_separator(end)  # which cuts inside may need to take
    is_relative = (
        any(each.tag[0] == "W" and each.at >= start for each in verb.children)
        or verb.relation == "relcl"
    )
    if subjects and not is_relative and start <= subjects[0].at < verb.at:
        yield "all but an inner clause", marks.enclose(range(start, end))
    if noun := _antecedent(verb):
        stop = verb.extent.start if verb.relation == "relcl" else noun.extent.stop
        while stop > noun.at + 1 and marks.is_separator(stop - 1):
            stop -= 1
        subject = marks.enclose(range(noun.extent.start, stop))
        if marks.owners.get(subject.stop) and verb.relation != "relcl":
            subject = range(subject.start, subject.stop + 1)
        start = subjects[0].at + 1 if subjects else start
        if subject.stop <= start <= verb.at and sentence.nodes[start].is_word:
            rest = range(start, end)
            if not sentence.forms[start].startswith("'") or sentence.forms[start] == "'s":
                yield "all but a subject and a later verb", subject, rest


def _antecedent(verb: Node) -> Node | None:
    """ "Acme" in "Acme said it will close", "Acme, which will close" and "Acme lost and closed"."""
    subject = next(iter(verb.dependents(*SUBJECTS)), None)
    if verb.relation == "relcl":
        is_plain = subject and subject.form in ("who", "which") and subject.at == verb.extent.start
        return verb.head if is_plain and verb.head.is_noun else None
    outer = (noun for each in verb.ancestors() for noun in each.dependents(*SUBJECTS))
    noun = next(outer, None)
    if noun is None or not noun.is_noun or noun.at > verb.at:
        return noun if noun and subject is None and verb.relation == "conj" else None
    if subject is None:
        is_shared = verb.relation == "conj" and noun.head is verb.head
        has_own_tense = verb.dependents("aux", "auxpass") or verb.head.tag == verb.tag
        return noun if is_shared and has_own_tense else None
    return noun if verb.relation == "ccomp" and _can_refer(subject, noun) else None


def _can_refer(pronoun: Node, noun: Node) -> bool:
    """Only a name says surely who is meant: in "Police say they fled", it is not the police."""
    kinds = {noun.entity, *(each.entity for each in noun.dependents("appos"))}
    if pronoun.form in ("he", "she"):
        return "PERSON" in kinds or (noun.tag == "NNP" and "GPE" not in kinds)
    if pronoun.form == "they":
        return noun.tag.startswith("NNP") and noun.form != "police"
    if pronoun.form != "it" or noun.tag == "NNS":
        return False
    is_placeholder = pronoun.head.dependents("acomp", "attr") and pronoun.head.dependents(
        "xcomp", "ccomp"
    )
    return not is_placeholder  # "it is hard to say"


def _names_in_apposition(sentence: Sentence, marks: Punctuation) -> Iterator[Option]:
    for name in sentence.nodes:
        described = name.head
        if name.relation == "appos" and name.tag == "NNP" and described.tag in ("NN", "NNP"):
            stop = described.extent.stop
            if name.extent.stop == stop and not described.dependents("conj", "case"):
                stop += marks.owners.get(stop) == [name.at]
                if described.tag == "NN" or name.entity == "PERSON":
                    yield cut(range(described.extent.start, stop), "description", name.extent)


def _is_opener(node: Node) -> bool:
    return node.relation == "mark" or node.tag == "WRB"


def _is_finite(verb: Node) -> bool:
    return any(each.tag in FINITE for each in (verb, *verb.dependents("aux", "auxpass")))


def _is_asserted(clause: Node) -> bool:
    """Whether each step up to the root commits the writer, or a source, to the clause."""
    for node in (clause, *clause.ancestors()):
        opening = {each.form for each in node.children if _is_opener(each)}
        if opening & lexicon.CONDITIONS:
            return False
        if node.is_root:
            break
        above = node.head
        others = [each for each in above.children if each is not node]
        if any(_is_condition(each) for each in others):
            return False
        if node.relation == "conj":
            if any(each.form in ("or", "nor") for each in others):
                return False
            if node.dependents(*SUBJECTS):
                continue
        elif node.relation == "advcl" and opening:
            is_past_event = "when" in opening and above.tag != "VBP"
            if not (opening & lexicon.FACTUAL_OPENERS or is_past_event):
                return False
        elif node.relation in _CONTENTS and not _is_reported(node):
            return False
        subjects = above.dependents(*SUBJECTS)
        others += [word for each in subjects for word in each.dependents("det")]
        if node.relation in _CONTENTS and any(map(_is_doubted_source, subjects)):
            return False
        if any(is_negative(each) or _is_doubt(each) for each in (above, *others)):
            return False
    return True


def _is_condition(node: Node) -> bool:
    return node.relation == "advcl" and any(c.form in lexicon.CONDITIONS for c in node.children)


def _is_doubted_source(subject: Node) -> bool:
    described = (each.form for each in subject.dependents("amod", "compound"))
    is_false = not lexicon.NEGATIVE_MODIFIERS.isdisjoint(set(described) - {"vice", "deputy"})
    return is_false or subject.lemma in lexicon.DOUBTED_SOURCES


def _is_doubt(node: Node) -> bool:
    """ "Can" is none in "we can reveal that"."""
    return is_hedge(node) and node.form != "can" and node.relation not in ("conj", "advcl")


def _is_reported(clause: Node) -> bool:
    """Or else no complement at all: the parser also hangs a clause on the next by `ccomp`."""
    above = clause.head
    if clause.relation == "acl":
        noun, above = above, next((each for each in clause.ancestors() if each.is_verb), above)
        if not (noun.lemma in lexicon.REPORTING_NOUNS or noun.entity or above.lemma == "tell"):
            return False
    if above.lemma in lexicon.REPORTING_VERBS:
        return not any(each.tag in ("WP", "WRB") for each in clause.children)
    complements = above.dependents(*_OBJECTS, "prep", "auxpass", "xcomp", "ccomp")
    is_earlier = clause.relation == "ccomp" and clause.at < above.at
    return is_earlier and any(each is not clause for each in complements)
