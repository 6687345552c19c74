"""Tells whether a term's words are that term where they stand, and are used and not named."""

from streamer.text.parsed import Sentence
from streamer.text.word_classes import ARTICLES

_NAMING = {
    *(("the", noun) for noun in ("term", "phrase", "word", "words", "name", "expression")),
    *(("known", "as"), ("to", "as"), ("stands", "for"), ("stand", "for"), ("short", "for")),
}
_MODIFIERS = ("amod", "compound", "nmod", "nummod")
_OPEN_ENDED = ("JJ", "VBN", "HYPH")  # Before "and", these wait for the noun that follows.


def is_mentioned(sentence: Sentence, span: range) -> bool:
    """Whether the sentence is about the words themselves, as after "the term" or "is called"."""
    start = span.start - (sentence.form(span.start - 1) in ARTICLES)
    return (sentence.form(start - 2), sentence.form(start - 1)) in _NAMING or any(
        node.relation == "oprd" and node.head.lemma in ("call", "name", "term")
        for node in sentence[span]
    )


def is_a_title(sentence: Sentence, span: range) -> bool:
    """Whether the words stand by themselves, as in a heading or the entry of a glossary."""
    before, after = sentence.words_around(span)
    return before < 0 and (after == len(sentence) or sentence.form(span.stop) == ":")


def is_a_unit(sentence: Sentence, span: range) -> bool:
    """Whether the words belong together, unlike "power of attorney" before "fees".

    Nor may a list share their noun, as it does in "renal and heart failure".
    """
    if sentence.tag(span.start - 1) == "CC":
        earlier = span.start - 2 - (sentence.form(span.start - 2) == ",")
        if sentence.tag(earlier).startswith(_OPEN_ENDED):
            return False
    tops = [node for node in sentence[span] if node.is_root or node.head.at not in span]
    tops = [node for node in tops if node.is_word]
    # The parser often hangs each word of a compound on the noun after it.
    return len(tops) == 1 or all(
        node.relation in _MODIFIERS and node.head.at >= span.stop for node in tops
    )
