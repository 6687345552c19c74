"""Counts a text's negations and numbers, so that an edit can be checked for changing them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from streamer.text.inflections import base_forms
from streamer.text.tokens import Phrase
from streamer.text.word_lists import word_list, word_set

NEGATIONS = word_set(
    "not n't no never none nothing nobody nowhere neither nor without non hardly scarcely barely "
    "rarely seldom unable"
)
NEGATIVE_PREDICATES = word_set(
    "fail failure refuse refusal deny denial lack absence inability prevent avoid ban prohibit "
    "forbid reject impossible unlikely unwilling"
)
"""These lemmas deny what follows them."""

_PLAIN_DENIALS = NEGATIONS | {"absence", "lack"}

_COUNTING = word_list(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_TENS = word_list("thirty forty fifty sixty seventy eighty ninety hundred")
_ORDINALS = word_list("first second third fourth fifth sixth seventh eighth ninth tenth")
_AMOUNTS = word_list(
    "thousand million billion trillion dozen hundreds thousands millions billions dozens half "
    "twice mln bln bn crore lakh"
)
_NUMBER_WORDS = word_set("percent pct % $ £ €").union(_COUNTING, _TENS, _ORDINALS, _AMOUNTS)
_VALUES = {
    **{word: word.removesuffix("s") for word in _AMOUNTS},
    **{
        word + end: word
        for word in ("trillion", "quarter", "double", "triple")
        for end in ("", "s")
    },
    **{word: str(value) for value, word in enumerate(_COUNTING)},
    **{word: str(10 * value) for value, word in enumerate(_TENS, start=3)},
    **{word: str(value) for value, word in enumerate(_ORDINALS, start=1)},
    "hundreds": "100",
}
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
_THOUSANDS_COMMA = re.compile(r",(?=\d{3}\b)")


def is_number(form: str) -> bool:
    """Whether a token has a digit, spells out a number, or is a currency or percent sign."""
    return form in _NUMBER_WORDS or any(map(str.isdigit, form))


def is_denial(form: str, *, strict: bool = False) -> bool:
    """Whether `negations_and_numbers` counts a token as a negation."""
    return form in _PLAIN_DENIALS or (
        strict and not NEGATIVE_PREDICATES.isdisjoint(base_forms(form))
    )


def values_of(form: str) -> list[str]:
    """Lists the keys under which `negations_and_numbers` counts a token's numbers."""
    return [] if form.isalpha() and form not in _VALUES else sorted(_numbers_by_value((form,)))


@lru_cache(maxsize=256)
def negations_and_numbers(forms: Phrase, *, strict: bool = False) -> Counter[str]:
    """Counts each number under its own key, and all negations together under "not".

    By default "two" and "2" are one number, since translations of a sentence differ in that way.
    `strict` is for an edit that no other text vouches for: numbers count as they are written, and
    words such as "refused" count as negations. The result is cached, so do not change it.
    """
    counts = Counter("not" for form in forms if is_denial(form, strict=strict))
    counts.update(_numbers_as_written(forms) if strict else _numbers_by_value(forms))
    return counts


def _numbers_as_written(forms: Phrase) -> Iterator[str]:
    plain = " ".join(forms).replace("per cent", "%").replace("percent", "%")
    return filter(is_number, plain.split())


def _numbers_by_value(forms: Phrase) -> Iterator[str]:
    yield from (_VALUES[form] for form in forms if form in _VALUES)
    yield from (_THOUSANDS_COMMA.sub("", figure) for figure in _FIGURE.findall(" ".join(forms)))
    yield from ("-" for form in forms if form[0] == "-" and form[1:2].isdigit())
