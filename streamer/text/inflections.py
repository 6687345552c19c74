"""Finds the words that a word may be an inflection of, without a sentence to parse."""

import re
from functools import cache, lru_cache
from pathlib import Path

from streamer.text.files import read_lines
from streamer.text.word_classes import WordClass, classes_of

SHIPPED_IRREGULAR_FORMS = Path(__file__).with_name("data") / "irregular-forms.tsv"

_ENDINGS = {
    "(?<!s)s": [""],
    "(?<=[hosxz])es": [""],
    "ies|ied": ["y"],
    "ed|ing": ["e", ""],
    "men": ["man"],
}
_ADJECTIVE_ENDINGS = {"er|est": ["e", ""]}


@lru_cache(1 << 16)
def base_forms(word: str) -> tuple[str, ...]:
    """Returns the word, and then each form that it may come from. Not all of them are words."""
    endings = _ENDINGS | (_ADJECTIVE_ENDINGS if WordClass.ADJECTIVE in classes_of(word) else {})
    regular = [
        match[1] + ending
        for pattern, replacements in endings.items()
        if (match := _stem_before(pattern).fullmatch(word))
        for ending in replacements
    ]
    return (word, *_irregular().get(word, ()), *regular)


def irregular_base(word: str) -> str:
    """Returns "rise" for "rose", and a regular word as it is."""
    return _irregular().get(word, [word])[0]


def are_forms_of_one_word(first: str, second: str) -> bool:
    return not set(base_forms(first)).isdisjoint(base_forms(second))


@cache
def _stem_before(ending: str) -> re.Pattern[str]:
    return re.compile(f"(..+?)(?:{ending})")


@cache
def _irregular() -> dict[str, list[str]]:
    return {form: bases for form, *bases in map(str.split, read_lines(SHIPPED_IRREGULAR_FORMS))}
