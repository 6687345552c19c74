"""Finds how two phrases differ in their words."""

from itertools import chain

from streamer.text.inflections import base_forms
from streamer.text.negations_and_numbers import negations_and_numbers
from streamer.text.opposites import reversals
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import Phrase, is_word
from streamer.text.word_classes import is_function_word


def differing_words(pair: PhrasePair) -> PhrasePair:
    first, second = pair
    return _without(first, second), _without(second, first)


def are_opposed(pair: PhrasePair) -> bool:
    """Whether the phrases differ in a pair of opposites, with no negation to undo that."""
    first, second = (negations_and_numbers(phrase)["not"] for phrase in pair)
    forms = (chain(*map(base_forms, side)) for side in differing_words(pair))
    return first == second and bool(reversals(*forms))


def is_abbreviation(pair: PhrasePair) -> bool:
    """Whether one phrase of the pair is the other's initials."""
    return any(_abbreviates(short, _initials(long)) for short, long in (pair, pair[::-1]))


def _initials(phrase: Phrase) -> str:
    return "".join(word[0] for word in phrase if is_word(word) and not is_function_word(word))


def _abbreviates(short: Phrase, initials: str) -> bool:
    return len(short) == 1 < len(initials) and short[0].replace(".", "") == initials


def _without(phrase: Phrase, other: Phrase) -> Phrase:
    return tuple([word for word in phrase if word not in other])
