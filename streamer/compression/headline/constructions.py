"""Finds the conditions and limits that are expressed by a construction rather than by one word."""

from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile

from streamer.compression.headline import lexicon
from streamer.text.negations_and_numbers import is_number
from streamer.text.parsed import FINITE, Sentence, TreeNode

INVERTING = ("had", "should", "were")
_UNIVERSALS = {"all", "everyone", "everybody", "everything", "anyone", "anything", "anywhere"}
_CORE = {"nsubj", "nsubjpass", "det", "advcl", "ccomp", "csubj"}
_BOUNDS = {"under", "over", "above", "below", "aged"}
_RATES = {"a", "an", "per", "each", "every", "daily", "weekly", "monthly", "yearly"}


def find_constructions(sentence: Sentence) -> Iterator[tuple[TreeNode, TreeNode]]:
    """Yields each word of such a condition or limit, paired with the word that it qualifies."""
    root = sentence.top_down[0]
    for node in sentence.nodes:
        if _qualifies_its_head(sentence, node):
            yield node, node.head
        if _qualifies_the_claim(sentence, node):
            yield node, next((each for each in node.ancestors() if each.is_verb), root)
        if node.form in ("if", "unless"):  # the modal after its clause, wherever the parse puts it
            after = dropwhile(lambda each: each.form != ",", sentence.nodes[node.at :])
            finite = islice((each for each in after if each.tag in FINITE), 1)
            yield from ((node, verb) for verb in finite if verb.tag == "MD")
        if is_a_standing_condition(sentence, node):
            yield sentence.nodes[node.extent.start], node.head
    for span in sentence.find([("but", "to")]):  # "no choice but to"
        earlier = (node for node in sentence.nodes[: span.start][-4:] if node.form == "no")
        yield from ((node, sentence.nodes[span.start]) for node in earlier)
    for span in sentence.find([("and", ","), ("but", ",")]):  # "and, in 1951, six more"
        after = dropwhile(lambda each: each.form != ",", sentence.nodes[span.stop :])
        words = islice((each for each in after if each.is_word), 1)
        yield from ((word, sentence.nodes[span.start]) for word in words if word.tag == "CD")
    for span in sentence.find([("not", "only")]):
        later = (node for node in sentence.nodes[span.stop :] if node.form == "but")
        yield from ((sentence.nodes[span.start], but) for but in islice(later, 1))
    first, second = sentence.form(0), sentence.nodes[1:2]
    if first in INVERTING and "?" not in sentence.forms:  # "Had it rained, ..."
        opening = list(takewhile(lambda node: node.form != ",", sentence.nodes))
        yield from ((node, root) for node in opening if node.relation in _CORE or not node.at)
        verbs = (node for node in sentence.nodes[len(opening) :] if node.is_verb)
        yield from ((verb, opening[0]) for verb in islice(verbs, 1))
    if first == "the" and second and _is_comparative(second[0]) and "," in sentence.forms:
        for node in sentence.nodes:  # "The more ..., the better ..."
            if _is_comparative(node) and sentence.form(node.at - 1) == "the":
                for each in sentence.nodes[node.at - 1 : node.at + 1]:
                    yield from ((each, root), (each, second[0]))


def is_a_standing_condition(sentence: Sentence, clause: TreeNode) -> bool:
    """Whether a clause states a condition rather than a past event: "It floods when it rains"."""
    is_opened = sentence.form(clause.extent.start) in ("when", "whenever", "once", "where")
    noun = clause.head
    is_misread = clause.relation == "relcl" and noun.at < noun.head.at < clause.at  # past its verb
    return is_opened and (clause.relation == "advcl" or is_misread) and not clause.is_past


def _qualifies_its_head(sentence: Sentence, node: TreeNode) -> bool:
    """Whether a word limits or reverses its head, as in "tested negative" or "men under 30"."""
    head = node.head
    if node.form == "too":
        return head.at == node.at + 1
    if node.tag == "JJ" or node.form == "short":
        return head.is_verb and node.at == head.at + 1
    if head.form == "from" and node.form in ("to", "through", "until"):
        return True
    if node.form == "from":
        return head.lemma in lexicon.PREVENTING_VERBS
    return node.form in _BOUNDS and head.is_noun and is_number(sentence.form(node.at + 1))


def _qualifies_the_claim(sentence: Sentence, node: TreeNode) -> bool:
    """Whether a word limits its whole clause, as in "everyone but John" or "twice a day"."""
    before, after = sentence.form(node.at - 1), sentence.form(node.at + 1)
    return (
        (node.form == "but" and (before in _UNIVERSALS or node.relation == "prep"))
        or (node.form, after) in (("yet", "to"), ("short", "of"), ("far", "from"))
        or (node.form, before) in (("of", "short"), ("from", "far"))
        or (node.form in ("once", "twice", "times") and after in _RATES)
    )


def _is_comparative(node: TreeNode) -> bool:
    return node.tag in ("JJR", "RBR")
