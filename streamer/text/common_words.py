"""The words that are not names, which a model of lower-cased text cannot tell."""

import re
from functools import cache
from pathlib import Path

from streamer.text.files import read_lines

COMMON_WORDS = Path(__file__).with_name("data") / "common-words.txt.gz"

_MIN_ENGLISH_SHARE = 0.7
_ENGLISH_MARKERS = {"the", "and", "with", "were", "that", "which", "from", "have", "this"}
_LETTERS = re.compile(r"(?<![\w'’])[^\W\d_]{2,}(?![\w'’])")


@cache
def common_words() -> frozenset[str]:
    return frozenset(map(str.strip, read_lines(COMMON_WORDS)))


def is_english(sentence: str) -> bool:
    """Going by the words in lower case, or by all if none is: names may be of any language."""
    words = _LETTERS.findall(sentence)
    judged = [word for word in words if not word[0].isupper()] or [w.lower() for w in words]
    known = sum(word in common_words() for word in judged)
    # Technical English has many rare words, but it has English's small ones too.
    is_marked = not _ENGLISH_MARKERS.isdisjoint(judged)
    return known >= _MIN_ENGLISH_SHARE * len(judged) / (1 + is_marked) > 0
