"""Tells from a phrase's words alone whether it is worth listing as a neighbour.

Most frequent n-grams are a word with some padding ("freedom and", "of freedom"). They score
almost as the word does, and would crowd out everything else.
"""

from enum import Enum, auto
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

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
    return _kinds_that_fit(
        may_start=is_function_word(query[0]),
        may_end=is_function_word(query[-1]),
        is_verb=WordClass.VERB in classes or WordClass.PARTICIPLE in classes,
        is_noun=len(query) > 1 or WordClass.NOUN in classes,
    )


@cache
def _kinds_that_fit(
    *, may_start: bool, may_end: bool, is_verb: bool, is_noun: bool
) -> frozenset[int]:
    def fits(kind: Kind) -> bool:
        match kind.shape:
            case Shape.PADDED:
                return kind.starts_padded <= may_start and kind.ends_padded <= may_end
            case Shape.VERB_PHRASE:
                return is_verb
            case Shape.NOUN_PHRASE:
                return is_noun
        return True

    return frozenset(place for place, kind in enumerate(KINDS) if fits(kind))


@lru_cache(1 << 16)
def _classes(word: str) -> str:
    return WordClass.NOUN + WordClass.ADJECTIVE if "-" in word else classes_of(word)
