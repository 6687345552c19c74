"""Finds the names and numbers that an edit must keep whole or delete whole."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from streamer.compression.style import Style
from streamer.text.common_words import common_words
from streamer.text.negations_and_numbers import NEGATIONS, is_number
from streamer.text.parsed import Sentence, TreeNode

_QUANTITIES = {"CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY", "DATE", "TIME"}
_TITLE_CASE_SHARE = 0.7
_NUMBERED = {"annex", "chapter", "class", "division", "part", "phase", "title", "type", "war"}


def find_names(sentence: Sentence) -> set[int]:
    """Returns the indices of the tokens in names, going by the tagger and by capitals.

    Capitals are ignored in a sentence that is written in title case.
    """
    words = [node for node in sentence.nodes if node.is_word]
    capitals = [
        node for node in words[1:] if node.text[0].isupper() and not _is_myself(sentence, node)
    ]
    names = capitals if len(capitals) < _TITLE_CASE_SHARE * len(words) else []
    for node in words:
        is_tagged = node.tag.startswith("NNP") or (node.entity and node.entity not in _QUANTITIES)
        if is_tagged and (node.text != node.form or node.is_noun):
            names.append(node)
    found = {node.at for node in names}
    hyphenated = (word for word in sentence.written_words if sentence.form(word.start + 1) == "-")
    return found.union(*(word for word in hyphenated if word.start in found))


def _is_myself(sentence: Sentence, node: TreeNode) -> bool:
    """Whether the word is the pronoun "I", and not the numeral of "Division I"."""
    before = sentence.nodes[node.at - 1]
    return node.form == "i" and not (before.text.istitle() and before.form in _NUMBERED)


def find_unsplittable_spans(sentence: Sentence, names: set[int], style: Style) -> Iterator[range]:
    """Yields the spans that no edit may split. A long one may come as overlapping pairs."""
    yield from sentence.written_words
    yield from _compound_numbers(sentence)
    for left, right in pairwise(sentence.nodes):
        if (
            _is_fixed(left, right)
            or _is_one_name(sentence, left, names, style)
            or _is_one_number(sentence, left, right, style)
        ):
            yield range(left.at, right.at + 1)
        if {left.at, right.at + 1} <= names and _links_a_name(sentence, right):
            is_spare = style is Style.HEADLINE and right.form in ("of", "for")
            yield range(left.at + is_spare, right.at + 2)


def _compound_numbers(sentence: Sentence) -> Iterator[range]:
    """Yields the spans of numbers such as "one in five" and "three hours and twenty minutes"."""
    numbers = [node for node in sentence.nodes if node.tag == "CD"]
    for first, second in pairwise(numbers):
        between = sentence.forms[first.at + 1 : second.at]
        is_a_year = second.form.isdigit() and len(second.form) == 4
        is_a_share = between in (("in",), ("out", "of"), ("in", "every")) and not is_a_year
        is_a_sum = between[1:] == ("and",) and first.head.at == first.at + 1
        if is_a_share or (is_a_sum and first.entity in ("DATE", "TIME", "QUANTITY")):
            yield range(first.at, second.at + 1)


def _links_a_name(sentence: Sentence, link: TreeNode) -> bool:
    """Whether a word joins the parts of one name, as in "Bank of England" but not "Ann and Bob"."""
    left, right = sentence.nodes[link.at - 1], sentence.nodes[link.at + 1]
    if link.form == "and":
        return left.form in common_words() and right.form in common_words()
    return link.form in ("&", "of", "for")


def _is_fixed(left: TreeNode, right: TreeNode) -> bool:
    """Whether two tokens form a unit, such as "not only", "no longer" or "at most"."""
    if right.form == "'":
        return left.end == right.start and left.form.endswith(("s", "x", "z"))
    if left.form in NEGATIONS:
        return right.tag[:2] in ("RB", "DT", "PD") or right.tag == "JJR"
    return left.form == "at" and right.form in ("least", "most")


def _is_one_name(sentence: Sentence, left: TreeNode, names: set[int], style: Style) -> bool:
    """Whether a word and the next belong to one name.

    A headline may separate a title from a person, one name from another, and the words of a date.
    """
    right = sentence.nodes[left.at + 1]
    if left.text == "the" or (left.form == "the" and left.at == 0):
        return False
    is_strict = style is Style.CONCISE
    if right.entity and not right.begins_entity:
        return is_strict or right.entity not in ("DATE", "TIME") or right.tag == "CD"
    later = takewhile(lambda node: node.at in names, sentence.nodes[right.at :])
    is_another = "DATE" in (left.entity, right.entity) or any(
        node.entity == "PERSON" and node.begins_entity for node in later
    )
    return {left.at, right.at} <= names and (is_strict or not is_another)


def _is_one_number(sentence: Sentence, left: TreeNode, right: TreeNode, style: Style) -> bool:
    """Whether two neighbours belong to one number, or are a number and what it counts.

    A headline may drop a number that only describes, as in "the 64th fair" or "a $500 prize".
    """
    if not is_number(left.form):
        return is_number(right.form) and right.head is left
    describes = left.tag == "JJ" or sentence.form(left.at - 1) in ("$", "£", "€")
    if style is Style.HEADLINE and describes and not is_number(right.form):
        return False
    is_unit = right.is_noun or (style is Style.CONCISE and right.tag == "JJ")
    is_counted = is_unit and (left.head.at > left.at or left.form.endswith(("illion", "ln")))
    return is_number(right.form) or left.head is right or is_counted
