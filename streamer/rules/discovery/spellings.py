"""Gives the spellings of one term the same key."""

import re
from functools import lru_cache

from streamer.text.abbreviations import without_accents
from streamer.text.tokens import Phrase

# These are the regular differences between British and American spelling.
_ALTERNATIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"(?<=\w\w)ou(?=r|ld)": "o",
        r"(?<=\w\w[iy])s(?=e|ing|a[bt])": "z",
        r"(?<=\w[bgtv])re(?=s?$)": "er",
        r"(?<=\w[bgtv])r(?=ed$|ing$)": "er",
        r"(?<=\w\w)c(?=es?$|ed$|ing$)": "s",
        r"(?<=\w\wog)ue(?=s?$)": "",
        r"(?<=\wam)me(?=s?$)": "",
        r"(?<=\w\w)e(?=ment|able|ing)": "",
        r"[ao]e(?=\w\w)": "e",
        r"(?<=\w\w)([lps])\1": r"\1",
        r"ph": "f",
        r"^en(?=\w{4})": "in",
        r"(?<=ward)s$": "",
    }.items()
]
_SEPARATOR = re.compile(r"(?<!\d)[-. ]|[-. ](?!\d)")


@lru_cache(1 << 17)
def spelling_key(phrase: Phrase) -> str:
    """Drops accents, hyphens, stops and spaces, and writes British and American forms alike.

    Other words share a key too, such as "filed" and "filled", so a key only proposes.
    """
    return _SEPARATOR.sub("", " ".join(map(_word_key, phrase)))


def plain_letters(phrase: Phrase) -> str:
    return _SEPARATOR.sub("", without_accents(" ".join(phrase)))


@lru_cache(1 << 17)
def _word_key(word: str) -> str:
    key = without_accents(word)
    for pattern, replacement in _ALTERNATIONS:
        key = pattern.sub(replacement, key)
    return key
