"""Finds a sentence's qualifiers (negations, hedges and conditions) and what each applies to."""

from collections.abc import Iterator
from itertools import islice, takewhile

from streamer.compression.headline import lexicon
from streamer.compression.headline.constructions import (
    INVERTING,
    find_constructions,
    is_a_standing_condition,
)
from streamer.text.hedges import CONDITIONS, HEDGES
from streamer.text.negations_and_numbers import NEGATIONS, NEGATIVE_PREDICATES, is_number
from streamer.text.parsed import FINITE, SUBJECTS, Sentence, TreeNode
from streamer.text.tokens import is_word
from streamer.text.word_lists import word_set

_NOUN_MODIFIERS = {"amod", "compound", "nmod"}
_BINDING_THE_NEXT_WORD = NEGATIONS | word_set(
    "may might could allegedly reportedly some instead rather"
)
_BOUNDING = word_set(
    "about almost around fewer least less more most nearly over roughly than under up down"
)
_PERIODS = {"second", "minute", "hour", "day", "week", "month", "year", "decade", "century"}
_RATES = {"of", "per", "to", "from", "out", "more", "less"}


def _is_negative(node: TreeNode) -> bool:
    form = node.form.lstrip("-")  # the tokeniser leaves a list's dashes on its first word
    return form in NEGATIONS or node.lemma in NEGATIVE_PREDICATES


def _is_hedge(node: TreeNode) -> bool:
    if node.is_verb and node.lemma in lexicon.HEDGING_VERBS:
        return True
    if node.is_noun:
        return node.lemma in lexicon.HEDGING_NOUNS and node.head.form in ("in", "under", "on")
    return node.form in HEDGES


def find_scopes(sentence: Sentence, names: set[int]) -> Iterator[tuple[TreeNode, TreeNode]]:
    """Yields each negation, hedge or condition, paired with the word that it qualifies."""
    for node in sentence.nodes:
        is_reversal = _is_negative(node) or node.form in lexicon.NEGATIVE_MODIFIERS
        if (is_reversal or _is_hedge(node)) and not (node.at in names and node.entity):
            yield node, _scope(node)
        following = sentence.nodes[node.at + 1 : node.at + 2]
        if node.form in _BINDING_THE_NEXT_WORD and node.at not in names:  # whatever the parse
            yield from ((node, word) for word in following if word.is_spoken)
        if node.form in ("not", "never"):  # "not itself a mediator"
            later = takewhile(lambda each: each.is_word, sentence.nodes[node.at + 1 :])
            yield from islice(((node, each) for each in later if each.tag[0] in "NVJ"), 1)
        if node.tag == "TO" and node.head.relation != "conj":
            yield node, node.head
        if node.form == "only" and sentence.form(node.at + 1) in ("if", "when", "where"):
            yield node, following[0]
        if is_number(node.form):
            before = reversed(sentence.nodes[: node.at])
            yield from ((word, node) for word in takewhile(_bounds, before))
        if node.form in ("no", "neither", "less", "fewer", "half") and node.head.at > node.at:
            yield from islice(((node, noun) for noun in node.ancestors() if noun.is_noun), 1)
        if node.relation == "neg" and not is_word(sentence.form(node.at + 1)):
            yield node, sentence.top_down[0]  # "..., which they were not" denies what went before
        if node.is_word and _qualifies_a_number(sentence, node):
            yield node, node.head
    yield from find_constructions(sentence)
    for span in _provisos(sentence):
        opener = sentence.nodes[span.start]
        begun = [each for each in opener.ancestors() if each.extent.start == span.start]
        yield opener, [opener, *(each for each in begun if not each.is_root)][-1].head
    for span in sentence.find(lexicon.EXCEPTIONS):
        claim = _predicate(sentence.nodes[span.start])
        stop = max(node.extent.stop for node in sentence[span])
        yield from ((node, claim) for node in sentence.nodes[span.start : stop] if node.is_spoken)


def _bounds(node: TreeNode) -> bool:
    return node.form in _BOUNDING or (node.form == "to" and node.head.tag in ("CD", "$"))


def bound_by_the_parse(sentence: Sentence) -> set[int]:
    """The indices of the tokens that are safe only from cuts that follow the parse."""
    if _has_a_condition(sentence):
        return set(range(len(sentence)))
    denial = next((node.at for node in sentence.nodes if _is_negative(node)), len(sentence))
    # A later figure could leave its description to an earlier one: "5% in May and 7% in June".
    figures = [
        node.at
        for node in sentence.nodes
        if node.entity in ("MONEY", "PERCENT") and node.begins_entity
    ]
    qualifiers = (node.at for node, _ in find_constructions(sentence))
    hedges = (node.at for node in sentence.nodes if _is_hedge(node) and node.tag == "RB")
    return {*range(denial + 1, len(sentence)), *figures[1:], *qualifiers, *hedges}


def _has_a_condition(sentence: Sentence) -> bool:
    """Whether the sentence states a condition or an exception."""
    return (
        not CONDITIONS.isdisjoint(sentence.forms)
        or "without" in sentence.forms
        or sentence.form(0) in INVERTING
        or any(_provisos(sentence))
        or any(sentence.find(lexicon.EXCEPTIONS))
        or any(is_a_standing_condition(sentence, node) for node in sentence.nodes)
    )


def _provisos(sentence: Sentence) -> Iterator[range]:
    yield from sentence.find(lexicon.PROVISOS)
    for span in sentence.find([("provided",)]):  # with no "that": "provided he agrees"
        [word], later = sentence[span], sentence.nodes[span.stop :]
        is_a_verb = word.dependents("aux", "auxpass", *SUBJECTS)
        if not is_a_verb and later and later[0].tag != "IN" and any(n.tag in FINITE for n in later):
            yield span


def _qualifies_a_number(sentence: Sentence, node: TreeNode) -> bool:
    """Whether a phrase changes what a number means, as "about", "per day" and "from 5" can."""
    head = node.head
    if head.tag in ("CD", "$") or head.form in ("%", "percent"):
        return node.at < head.at or node.form in _RATES or node.relation == "npadvmod"
    if node.form in ("from", "ago") and head.lemma in _PERIODS and head.dependents("nummod"):
        return True  # "300 days from now"
    if node.relation == "advmod" and node.at < head.at:
        return is_number(sentence.form(node.extent.stop))
    if node.relation == "npadvmod":
        return sentence.form(node.at - 1) in ("a", "an", "each", "every")
    ends = {
        each.form
        for each in head.dependents("prep")
        if any(is_number(word.form) for word in sentence[each.extent])
    }
    return node.form == "per" or (node.form in ("from", "to") and {"from", "to"} <= ends)


def _predicate(node: TreeNode) -> TreeNode:
    """The nearest verb above a word in the tree, or else the root."""
    return next((each for each in node.ancestors() if each.is_verb or each.is_root), node)


def _scope(node: TreeNode) -> TreeNode:
    if node.relation == "mark":
        return node.head.head
    if node.relation in {*_NOUN_MODIFIERS, "aux", "neg"} or node.form in CONDITIONS:
        return node.head
    if node.relation == "advmod" and not node.head.is_verb and node.form not in NEGATIONS:
        return node.head
    if node.form in NEGATIONS:
        return _predicate(node)
    is_predicate = node.is_verb and node.tag != "MD" and node.relation != "prep"
    return node if is_predicate or (node.is_noun and not _is_hedge(node)) else _predicate(node)
