"""Tells from a phrase's words alone whether it is worth listing as a neighbour.

Most frequent n-grams are a word with some padding ("freedom and", "of freedom"). They score
almost as the word does, and would crowd out everything else.
"""

from enum import Enum, auto
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from streamer.text.inflections import are_forms_of_one_word, base_forms
from streamer.text.negations_and_numbers import is_number
from streamer.text.tokens import Phrase, is_word
from streamer.text.word_classes import ARTICLES, WordClass, classes_of, is_function_word

_CONJUNCTIONS = {"and", "or", "but", "nor"}
_NOUN_LINKS = {"of", "for", "the", "'s"}


class Shape(Enum):
    WORD = auto()  # Parts that are joined by hyphens count as one word.
    NOUN_PHRASE = auto()
    VERB_PHRASE = auto()
    PADDED = auto()  # The phrase starts or ends with a function word, as "in order to" does.
    BROKEN = auto()


class Kind(NamedTuple):
    """Holds all that decides which queries a phrase could stand in for."""

    shape: Shape
    starts_padded: bool = False
    ends_padded: bool = False


KINDS = [
    *(Kind(shape) for shape in Shape if shape is not Shape.PADDED),
    *(Kind(Shape.PADDED, *ends) for ends in product((False, True), repeat=2)),
]
"""An index stores a kind as its place in this list."""
WORD_KIND = KINDS.index(Kind(Shape.WORD))


def is_listable(phrase: Phrase) -> bool:
    """Whether a phrase spans no punctuation or conjunction, and does not end in an article."""
    if len(phrase) > 1 and (phrase[-1] in ARTICLES or not _CONJUNCTIONS.isdisjoint(phrase)):
        return False
    if all(map(str.isalnum, phrase)):
        return True
    inner = [token for token in phrase[1:-1] if token != "-"]
    return all(map(is_word, [phrase[0], *inner, phrase[-1]]))


def shape_of(phrase: Phrase) -> Shape:
    words = " ".join(phrase).replace(" - ", "-").split(" ") if "-" in phrase else phrase
    if len(words) == 1:
        return Shape.WORD
    first, *_, last = classes = [_classes(word) for word in words]
    if WordClass.VERB in first and WordClass.PARTICLE in last and len(words) == 2:
        return Shape.VERB_PHRASE
    if is_function_word(words[0]) or is_function_word(words[-1]):
        return Shape.PADDED
    if WordClass.NOUN not in last or any(map(is_number, words)):
        return Shape.BROKEN
    modifies = [
        word in _NOUN_LINKS or WordClass.NOUN in each or WordClass.ADJECTIVE in each
        for word, each in zip(words, classes, strict=True)
    ]
    if all(modifies):
        return Shape.NOUN_PHRASE
    takes_object = first[0] in (WordClass.VERB, WordClass.PARTICIPLE)
    rest = (
        modifier or word in ARTICLES for word, modifier in zip(words[1:], modifies[1:], strict=True)
    )
    return Shape.VERB_PHRASE if takes_object and all(rest) else Shape.BROKEN


def kind_of(phrase: Phrase) -> int:
    if (shape := shape_of(phrase)) is not Shape.PADDED:
        return KINDS.index(Kind(shape))
    return KINDS.index(Kind(shape, is_function_word(phrase[0]), is_function_word(phrase[-1])))


def kinds_like(query: Phrase) -> frozenset[int]:
    """Lists the kinds of phrase that could stand where the query does."""
    classes = classes_of(query[0])

    def fits(kind: Kind) -> bool:
        match kind.shape:
            case Shape.PADDED:
                may_start, may_end = is_function_word(query[0]), is_function_word(query[-1])
                return kind.starts_padded <= may_start and kind.ends_padded <= may_end
            case Shape.VERB_PHRASE:
                return WordClass.VERB in classes or WordClass.PARTICIPLE in classes
            case Shape.NOUN_PHRASE:
                return len(query) > 1 or WordClass.NOUN in classes
        return True

    return frozenset(place for place, kind in enumerate(KINDS) if fits(kind))


def is_alternative(query: Phrase, other: Phrase) -> bool:
    """Whether the other phrase could stand where the query does, and says it in other words."""
    return kind_of(other) in kinds_like(query) and not restates(query, other)


def restates(query: Phrase, other: Phrase) -> bool:
    """Whether the other phrase is the query inflected, extended, cut short, shifted or padded.

    "part of great" is "great britain" shifted.
    """
    if _forms(query).isdisjoint(chain.from_iterable(map(base_forms, other))):
        return False
    shorter, longer = sorted((query, other), key=len)
    for start in range(len(longer) - len(shorter) + 1):
        if all(map(are_forms_of_one_word, shorter, longer[start:])):
            return True
    return any(
        first[-size:] == second[:size] and not all(map(is_function_word, second[:size]))
        for size in range(1, len(shorter))
        for first, second in ((query, other), (other, query))
    )


@lru_cache(16)
def _forms(phrase: Phrase) -> frozenset[str]:
    return frozenset(chain.from_iterable(map(base_forms, phrase)))


@lru_cache(1 << 16)
def _classes(word: str) -> str:
    return WordClass.NOUN + WordClass.ADJECTIVE if "-" in word else classes_of(word)
