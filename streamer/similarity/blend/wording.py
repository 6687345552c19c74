"""Works out once what `blend` needs to know of a word, whatever it is compared with."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from unicodedata import category
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from storage.arrays import inline_kernel
from storage.phrases import MAX_PHRASE_TOKENS, hash_words
from streamer.similarity.blend.word_vectors import WordVectors, weight_of
from streamer.text.inflections import base_forms
from streamer.text.negations_and_numbers import is_denial, values_of
from streamer.text.opposites import opposites_of
from streamer.text.tokens import Phrase, is_word
from streamer.text.word_classes import WordClass, classes_of, is_function_word

_MOST_FORMS = 4
WORD = np.dtype(
    [
        ("hash", np.uint64),  # This is 0 after a phrase's last word.
        ("key", np.uint32),  # "2nd" has the same key as "second", and "him" as "he".
        ("number", np.uint32),  # This names the value of a number, and is 0 for other words.
        ("undotted", np.uint32),  # This is the key that the word has as initials.
        ("initial", np.uint32),  # This is 0 for a word that initials leave out.
        ("forms", np.uint32, _MOST_FORMS),  # These name the word and its base forms.
        ("opposites", np.uint32, _MOST_FORMS),
        ("row", np.int32),  # This is the row of the word's pretrained vector, or -1.
        ("base_row", np.int32),  # A word without one takes its base form's here, if that has one.
        ("idiom_row", np.int32),  # This is the row of an idiom that has the word, or -1.
        ("weight", np.float32),
        ("own_use", np.float32),  # This is filled in from the stream.
        ("role", np.uint8),
        ("is_function_word", np.bool_),
        ("is_noun", np.bool_),
        ("is_strange", np.bool_),  # It is a content word with no vector, in any form.
        ("has_meaning", np.bool_),  # It has a letter or an emoji.
        ("is_dotted", np.bool_),  # It is written as "u.s." is.
    ],
    align=True,
)
Words = NDArray[np.void]
"""Holds a phrase's words, or has a row of them for each of some phrases."""


class Role(IntEnum):
    OTHER = 0
    ARTICLE = 1
    JOINER = 2  # What it joins can change places.
    BE = 3
    BY = 4
    PERSON = 5
    DENIAL = 6  # It denies what follows, as "refused" does. So does the next role.
    NEGATION = 7


_ROLES = {
    **dict.fromkeys(["a", "an", "the"], Role.ARTICLE),
    **dict.fromkeys(["and", "or", "nor", "but", "&", ",", ";", "/"], Role.JOINER),
    **dict.fromkeys(["am", "is", "are", "was", "were", "be", "been", "being"], Role.BE),
    **dict.fromkeys(["i", "you", "he", "she", "we", "they"], Role.PERSON),
    "by": Role.BY,
}
_SUBJECTS = {"me": "i", "him": "he", "her": "she", "us": "we", "them": "they"}
_ZERO_DECIMALS = re.compile(r"(\.\d*?)0+$")
_NUMBER_ENDING = re.compile("(st|nd|rd|th|s)$")
_DOTTED = re.compile(r"([a-z]\.)+[a-z]?")
_PUNCTUATION_WEIGHT = 0.05
_REMEMBERED = 1 << 16


def words_of(phrases: Sequence[Phrase], known: WordVectors) -> Words:
    width = max([MAX_PHRASE_TOKENS, *map(len, phrases)])
    raw = bytearray().join(
        [
            b"".join([_word(word, known) for word in phrase]).ljust(width * WORD.itemsize, b"\0")
            for phrase in phrases
        ]
    )
    words = np.ndarray((len(phrases), width), WORD, raw)
    for place, phrase in enumerate(phrases):
        for start, end, row in known.idioms_in(phrase):
            words["idiom_row"][place, start:end] = row
    return words


@inline_kernel
def length_of(words: Words) -> int:
    length = 0
    while length < len(words) and words[length]["hash"]:
        length += 1
    return length


@inline_kernel
def meet(first: NDArray[np.uint32], second: NDArray[np.uint32]) -> bool:
    """Whether two words' lists of forms or opposites have any in common."""
    found = False
    for at in range(_MOST_FORMS):
        for other in range(_MOST_FORMS):
            found |= (first[at] == second[other]) & (first[at] != 0)
    return found


def with_initial(key: int, letter: int) -> int:
    """Gives the key of some initials, from that of all but the last."""
    return (key * 131 + letter) & 0xFFFFFFFF


@lru_cache(_REMEMBERED)
def _word(word: str, known: WordVectors) -> bytes:
    forms = base_forms(word)
    base_row = next((found for found in map(known.row_of, forms) if found >= 0), -1)
    weight = weight_of(base_row) if base_row >= 0 else 1 if is_word(word) else _PUNCTUATION_WEIGHT
    is_function, value = is_function_word(word), " ".join(values_of(word))
    is_spelled_out = word.isalpha() and value.isdigit()
    key = value + "".join(_NUMBER_ENDING.findall(word)) if is_spelled_out else word
    undotted = 0
    for letter in word.replace(".", ""):
        undotted = with_initial(undotted, ord(letter))
    record = (
        hash_words([word])[0],
        _key(_SUBJECTS.get(key, key)),
        _key(value and _ZERO_DECIMALS.sub(r"\1", value).removesuffix(".")),
        undotted,
        ord(word[0]) if is_word(word) and not is_function else 0,
        _keys(forms),
        _keys(each.removesuffix(".") for each in sorted(chain(*map(opposites_of, forms)))),
        known.row_of(word),
        base_row,
        -1,
        weight,
        0,
        _role(word),
        is_function,
        word.isalpha() and classes_of(word)[0] == WordClass.NOUN,
        not is_function and word[0].isalpha() and known.rows.keys().isdisjoint(forms),
        any(each.isalpha() or category(each) == "So" for each in word),
        bool(_DOTTED.fullmatch(word)),
    )
    return np.array(record, WORD).tobytes()


def _role(word: str) -> Role:
    if is_denial(word, strict=True):
        return Role.NEGATION if is_denial(word) else Role.DENIAL
    return _ROLES.get(_SUBJECTS.get(word, word), Role.OTHER)


def _key(text: str) -> int:
    return crc32(text.encode())


def _keys(texts: Iterable[str]) -> list[int]:
    return [*map(_key, dict.fromkeys(texts)), *[0] * _MOST_FORMS][:_MOST_FORMS]
