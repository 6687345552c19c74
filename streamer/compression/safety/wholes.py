"""The runs of tokens that stay whole or go whole: words, names, numbers and fixed phrases."""

from collections.abc import Iterator
from itertools import pairwise

from streamer.compression import lexicon
from streamer.compression.choices import Style
from streamer.compression.sentence import Node, Sentence
from streamer.language_model.common_words import common_words

_QUANTITIES = {"CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY", "DATE", "TIME"}
_TITLE_CASE_SHARE = 0.7


def find_names(sentence: Sentence) -> set[int]:
    """By the tagger or, where capitals tell anything, by a capital inside the sentence."""
    words = [node for node in sentence.nodes if node.is_word]
    capitals = [node for node in words[1:] if node.text[0].isupper() and node.form != "i"]
    names = capitals if len(capitals) < _TITLE_CASE_SHARE * len(words) else []
    for node in words:
        is_tagged = node.tag.startswith("NNP") or (node.entity and node.entity not in _QUANTITIES)
        if is_tagged and (node.text != node.form or node.is_noun):
            names.append(node)
    return {node.at for node in names}


def find_wholes(sentence: Sentence, names: set[int], style: Style) -> Iterator[range]:
    """Long ones come as overlapping short ones."""
    yield from sentence.written_words
    yield from (range(span.start, span.stop + 1) for span in sentence.find(lexicon.PROVISOS))
    for left, right in pairwise(sentence.nodes):
        if (
            _is_fixed(left, right)
            or _is_one_name(left, right, names, style)
            or _is_one_number(left, right, style)
        ):
            yield range(left.at, right.at + 1)
        links_names = right.form in ("of", "for", "&") and {left.at, right.at + 1} <= names
        if links_names and style is Style.CONCISE:
            yield range(left.at, right.at + 2)


def _is_fixed(left: Node, right: Node) -> bool:
    """As are "not only", "no longer", "not all" and "at most"."""
    if left.form in lexicon.NEGATIONS:
        return right.tag[:2] in ("RB", "DT", "PD")
    return left.form == "at" and right.form in ("least", "most")


def _is_one_name(left: Node, right: Node, names: set[int], style: Style) -> bool:
    """A headline may part a title from a person, a name from another, and a date's words."""
    if left.text == "the" or (left.form == "the" and left.at == 0):
        return False
    is_strict = style is Style.CONCISE
    if right.entity and not right.begins_entity:
        return is_strict or right.entity not in ("DATE", "TIME") or right.tag == "CD"
    is_another = right.entity in ("PERSON", "DATE") or left.entity in ("DATE", "NORP", "GPE")
    is_another |= bool(right.entity and (left.entity or left.form in common_words()))
    return {left.at, right.at} <= names and (is_strict or not is_another)


def _is_one_number(left: Node, right: Node, style: Style) -> bool:
    if not lexicon.is_number(left.form):
        return lexicon.is_number(right.form) and right.head is left
    is_unit = right.is_noun or (style is Style.CONCISE and right.tag == "JJ")
    is_counted = is_unit and left.head.at > left.at
    return lexicon.is_number(right.form) or left.head is right or is_counted
