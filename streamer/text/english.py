"""Tells English from other languages, by adding up the evidence of a text's words."""

import re

from streamer.text.common_words import common_words
from streamer.text.word_lists import word_set

# Addresses, file names and the endings of contractions do not match.
_WORD = re.compile(
    r"(?<![^\s'’\"“(*_-])(?!(?<=\w['’])(?:ll|re|ve)\b)[^\W\d_]{2,}(?=[.:]*(?:$|[\s,;?!)\"”*_-]))"
)
_LETTER = re.compile(r"[^\W\d_]")
_NON_LATIN_LETTER = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]")

# These are frequent in English and, unlike "in" and "is", in no other widely written language.
_ENGLISH_MARKERS = word_set(
    "the of and with were that which from have this you are not they what it its be been would can "
    "there their his she your our how who"
)
# English text quotes these so often, in names and titles, that they are among its common words.
_FOREIGN_MARKERS = word_set(
    "au auf aus aux bei ces che das de dei del den der des di du ein el en est et ich il ist je la "
    "le les ne och og ont ou pas por que qui se sur um una und une vom von vor wir zu zum zur"
)
_STRONG, _WEAK = 2, 1
_LONGEST_PARTICLE = 3


def is_english(text: str, *, tolerance: int = 0) -> bool:
    """Whether the evidence for English is at least as great as that against it.

    Each word counts one or two points, and `tolerance` points are given to English in advance.
    A text that is mostly in another script is never English.
    """
    if is_in_another_script(text):
        return False
    return tolerance + sum(map(_evidence, _WORD.findall(text))) >= 0


def is_in_another_script(text: str) -> bool:
    """Whether most of the text's letters are outside the Latin alphabet."""
    if text.isascii():
        return False
    return 2 * len(_NON_LATIN_LETTER.findall(text)) > len(_LETTER.findall(text))


def foreign_words(text: str) -> set[str]:
    """Lists the words of a text that count against its being English."""
    return {word for word in _WORD.findall(text) if _evidence(word) < 0}


def _evidence(word: str) -> int:
    """Returns the points that a word gives for English, or if negative against it."""
    if word.lower() in _ENGLISH_MARKERS:
        return _STRONG
    if word[0].isupper() and not _NON_LATIN_LETTER.search(word):
        return 0  # A name may be of any language.
    if word in _FOREIGN_MARKERS:
        return -_STRONG
    if word in common_words():
        # Short words, such as "die" and "per", are often another language's words too.
        return _WEAK if len(word) > _LONGEST_PARTICLE else 0
    # Rare English words are unknown too, but few are accented or as short as a foreign article.
    return -_WEAK if word.isascii() and len(word) > _LONGEST_PARTICLE else -_STRONG
