"""Finds the words that a kept clause needs, since a cut may delete a head and keep the rest."""

from collections.abc import Iterator
from itertools import islice

from streamer.compression.headline import lexicon
from streamer.compression.headline.constructions import is_a_standing_condition
from streamer.compression.headline.qualifiers import is_hedge, is_negative
from streamer.text.hedges import CONDITIONS
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode

_CONTENTS = {"ccomp", "xcomp", "pcomp", "acl", "csubj"}
_CLAUSES = _CONTENTS | {"advcl", "relcl", "conj", "parataxis"}
_OPINING = {"believe", "feel", "predict", "suggest", "think"}
_STUDIES = {"report", "research", "researcher", "study", "survey"}
_OBJECTS = ("dobj", "attr", "acomp")


def find_supports(sentence: Sentence) -> Iterator[tuple[TreeNode, TreeNode]]:
    """Yields pairs in which the first word may be deleted only along with the second."""
    for node in sentence.words:
        head = node.head
        if _needs_its_head(sentence, node):
            yield head, node
            yield from ((each, node) for each in head.ancestors() if _denies_or_doubts(each))
        if node.relation in SUBJECTS and _would_be_mistaken(node):
            yield node, head
        if node.relation in SUBJECTS and node.tag != "PRP" and not node.dependents("appos"):
            yield from ((node, c) for c in head.dependents("conj") if not c.dependents(*SUBJECTS))
        if node.form == "than":
            earlier = reversed(sentence.nodes[: node.at])
            yield from islice(((n, node) for n in earlier if n.tag in ("JJR", "RBR")), 1)
        if node.relation == "dobj" and head.lemma in lexicon.CONTROL_VERBS:
            yield from ((node, verb) for verb in head.dependents("xcomp"))  # "asked him to go"
        if node.relation == "neg":
            yield head, node
        if node.tag == "TO" and head.relation != "conj":
            yield node, head
        if node.relation == "nummod" and node.at < head.at:
            yield head, node


def _needs_its_head(sentence: Sentence, verb: TreeNode) -> bool:
    if verb.relation == "xcomp":
        return verb.is_verb
    if not (verb.is_finite and verb.relation in _CLAUSES):
        return False
    is_about_it = verb.relation == "relcl" and any(c.tag[0] == "W" for c in verb.children)
    is_about_it &= not _describes_the_subject(verb)
    return is_about_it or "?" in sentence.forms[-2:] or not _is_asserted(sentence, verb)


def _describes_the_subject(clause: TreeNode) -> bool:
    """Whether a relative clause is about the main subject, as in "Acme is a firm that failed"."""
    noun = clause.head
    is_named = any(each.tag == "NNP" for each in noun.head.dependents("nsubj"))
    is_direct = any(each.tag[0] == "W" for each in clause.dependents(*SUBJECTS))
    return noun.relation == "attr" and noun.head.is_root and is_named and is_direct


def _would_be_mistaken(subject: TreeNode) -> bool:
    """Whether deleting this subject would wrongly give its verb to an earlier subject.

    In "Acme said it won" it would not, because both subjects are the same.
    """
    outer = (noun for each in subject.head.ancestors() for noun in each.dependents(*SUBJECTS))
    noun = next((each for each in outer if each.at < subject.at), None)
    if subject.tag != "PRP":
        return noun is not None and subject.tag[0] != "W" and not subject.dependents("appos")
    if subject.form != "it" and _has_a_listener(subject.head.head):
        return True  # "Ann told Sue that she had failed"
    nouns = [noun, *noun.dependents("appos", "conj")] if noun else []
    return not any(_can_refer(subject, each) for each in nouns)


def _has_a_listener(verb: TreeNode) -> bool:
    return any(each.lemma != "reporter" for each in verb.dependents("dobj", "dative"))


def _can_refer(pronoun: TreeNode, noun: TreeNode) -> bool:
    """Whether a pronoun surely stands for this noun.

    For people only a name is sure: in "Police say they fled", "they" are not the police.
    """
    if noun.tag == "PRP":
        return noun.form == pronoun.form
    if pronoun.form in ("he", "she"):
        return noun.entity == "PERSON" or (noun.tag == "NNP" and noun.entity != "GPE")
    if pronoun.form == "they":
        return noun.tag.startswith("NNP") and noun.form != "police"
    if pronoun.form != "it" or noun.tag == "NNS":
        return False
    is_placeholder = pronoun.head.dependents("acomp", "attr") and pronoun.head.dependents(
        "xcomp", "ccomp"
    )
    return not is_placeholder  # "it is hard to say"


def _is_opener(node: TreeNode) -> bool:
    return node.relation == "mark" or node.tag == "WRB"


def _is_asserted(sentence: Sentence, clause: TreeNode) -> bool:
    """Whether the writer, or a trusted source, states the clause as a fact."""
    for node in (clause, *clause.ancestors()):
        opening = {each.form for each in node.children if _is_opener(each)}
        if opening & CONDITIONS:
            return False
        if node.is_root:
            break
        above = node.head
        others = [each for each in above.children if each is not node]
        if above.is_root and _is_a_hedged_opinion(node):
            break
        if any(_is_condition(sentence, each) for each in above.children):
            return False
        if node.relation == "conj":
            if any(each.form in ("or", "nor") for each in others):
                return False
            if node.dependents(*SUBJECTS):
                continue
        elif node.relation == "advcl" and opening:
            is_past_event = "when" in opening and node.is_past
            if not (opening & lexicon.FACTUAL_OPENERS or is_past_event):
                return False
        elif node.relation in _CONTENTS and not _is_reported(node):
            return False
        subjects = above.dependents(*SUBJECTS)
        others += [word for each in subjects for word in each.dependents("det", "preconj")]
        if node.relation in _CONTENTS and any(map(_is_doubted_source, subjects)):
            return False
        if any(map(_denies_or_doubts, (above, *others))):
            return False
    return True


def _is_a_hedged_opinion(clause: TreeNode) -> bool:
    """Whether a clause is an opinion with a hedge of its own: "Smith believes that it may fail"."""
    verb = clause.head
    parts = {"nsubj", "ccomp", "aux", "punct"}
    sources = verb.dependents("nsubj")
    return (
        verb.lemma in _OPINING
        and not verb.is_past
        and all(each.relation in parts and each.tag != "MD" for each in verb.children)
        and any(each.tag == "NNP" or each.lemma in _STUDIES for each in sources)
        and not any(_denies_or_doubts(word) for each in sources for word in each.children)
        and not any(map(_is_doubted_source, sources))
        and any(each.form in ("may", "might", "could", "should") for each in clause.children)
    )


def _is_condition(sentence: Sentence, node: TreeNode) -> bool:
    is_opened = any(each.form in CONDITIONS for each in node.children)
    return (node.relation == "advcl" and is_opened) or is_a_standing_condition(sentence, node)


def _is_doubted_source(subject: TreeNode) -> bool:
    described = (each.form for each in subject.dependents("amod", "compound"))
    is_false = not lexicon.NEGATIVE_MODIFIERS.isdisjoint(set(described) - {"vice", "deputy"})
    return is_false or subject.lemma in lexicon.DOUBTED_SOURCES


def _denies_or_doubts(node: TreeNode) -> bool:
    """Whether a word denies or hedges a clause. "Can" does not, because of "we can reveal that"."""
    is_false = node.relation == "advmod" and node.form in lexicon.NEGATIVE_MODIFIERS
    if is_false or is_negative(node):
        return True
    return is_hedge(node) and node.form != "can" and node.relation not in ("conj", "advcl")


def _is_reported(clause: TreeNode) -> bool:
    """Whether the word above a clause reports it as true, or does not really govern it.

    The parser also uses `ccomp` to attach an independent clause to the one after it.
    """
    above = clause.head
    is_opened = any(map(_is_opener, clause.children))
    if not is_opened and not above.is_verb and above.lemma not in lexicon.DOUBTFUL_NOUNS:
        return above.is_noun  # a main verb, misread
    if clause.relation == "acl":
        noun, above = above, next((each for each in clause.ancestors() if each.is_verb), above)
        if not (noun.lemma in lexicon.REPORTING_NOUNS or noun.entity or above.lemma == "tell"):
            return False
        if noun.lemma in lexicon.REPORTING_NOUNS:
            return True
    if above.lemma in lexicon.REPORTING_VERBS | lexicon.FACTIVE_WORDS:
        return not any(each.tag in ("WP", "WRB") for each in clause.children)
    complements = above.dependents(*_OBJECTS, "prep", "auxpass", "xcomp", "ccomp")
    is_earlier = clause.relation == "ccomp" and clause.at < above.at
    return is_earlier and any(each is not clause for each in complements)
