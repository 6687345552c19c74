"""Finds the words that an abbreviation stands for, by its letters."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

from streamer.text.limits import MAX_LOOKUP_TOKENS
from streamer.text.tokens import Phrase, is_word
from streamer.text.word_classes import is_function_word

_JOINERS = {"-", "/", "&", "'s", "'", ","}
_INNER_LETTER = 0.5  # A letter from inside a word earns this share of what an initial earns.
_REORDERED = 0.85  # Initials in another order, as in names from French, keep this share.
_LEAST_FIT = 0.62
_MOST_LETTERS = 12


@dataclass(frozen=True)
class LongForm:
    start: int
    fit: float
    """This is 1 if the letters are the content words' initials, and less for a looser match."""


def letters_of(short: Phrase) -> str:
    """Returns an abbreviation's letters and digits in lower case, without the plural's "s"."""
    plain = re.sub(r"[\W_]", "", without_accents("".join(short)))
    return re.sub(r"(?<=[A-Z])s$", "", plain).lower()


def has_capitals(short: Phrase) -> bool:
    """Whether it has more capitals than a name or a sentence's first word would."""
    return sum(map(str.isupper, "".join(short))) >= 2


def initials_of(phrase: Phrase) -> str:
    return "".join(word[0] for word in map(str.lower, phrase) if _is_content(word))


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    marked = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", marked))


@lru_cache(1 << 14)
def find_long_form(short: Phrase, before: Phrase) -> LongForm | None:
    """Finds the last words of `before` that the abbreviation fits best. Both have capitals."""
    letters, best = letters_of(short), None
    for start in reversed(range(max(0, len(before) - MAX_LOOKUP_TOKENS), len(before))):
        word = before[start].lower()
        if not (is_word(word) or word in _JOINERS):
            break
        # A function word starts a long form only if it has a capital, or a hyphen after it.
        if (
            _is_content(word)
            or before[start][0].isupper()
            or before[start + 1 : start + 2] == ("-",)
        ):
            fit = fit_of(letters, before[start:])
            if fit >= _LEAST_FIT and (not best or fit > best.fit):
                best = LongForm(start, fit)
    return best


@lru_cache(1 << 16)
def fit_of(letters: str, long: Phrase) -> float:
    """Scores from 0 to 1 how well the letters and the words account for each other."""
    words = [without_accents(word.lower()) for word in long if is_word(word) and word != "'s"]
    has_an_end = _is_content(long[-1].lower()) or long[-1][0].isupper()
    if not 2 <= len(letters) <= _MOST_LETTERS or not has_an_end:
        return 0.0
    if not words or letters in (word.replace(".", "") for word in words):
        return 0.0
    in_order = _fit_in_order(letters, words)
    is_name = all(word[0].isupper() for word in long if _is_content(word.lower()))
    return max(in_order, _REORDERED * _fit_in_any_order(letters, words) if is_name else 0.0)


def _fit_in_order(letters: str, words: list[str]) -> float:
    """Gives each word a run of the letters that starts with its initial, or none of them."""
    if letters[0] != words[0][0]:
        return 0.0

    @cache
    def worth(letter: int, word: int) -> float:
        if word == len(words):
            return 0.0 if letter == len(letters) else -float("inf")
        options = [worth(letter, word + 1)] if word else []
        if letters[letter : letter + 1] == words[word][0]:
            rest, earned = iter(words[word][1:]), 1.0 + _is_content(words[word])
            for end in range(letter + 1, len(letters) + 1):
                options.append(earned + worth(end, word + 1))
                if end == len(letters) or letters[end] not in rest:
                    break
                earned += _INNER_LETTER
        return max(options, default=-float("inf"))

    return max(0.0, worth(0, 0) / (len(letters) + sum(map(_is_content, words))))


def _fit_in_any_order(letters: str, words: list[str]) -> float:
    initials, spare = [word[0] for word in words if _is_content(word)], list(letters)
    for initial in initials:
        if initial in spare:
            spare.remove(initial)
    shared = len(letters) - len(spare)
    return 2 * shared / (len(letters) + len(initials)) if shared > 2 else 0.0


def _is_content(word: str) -> bool:
    return is_word(word) and word != "'s" and not is_function_word(word)
