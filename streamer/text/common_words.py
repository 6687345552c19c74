"""Lists the English words that are not names, which a model of lower-cased text cannot tell."""

from functools import cache
from pathlib import Path

from streamer.text.files import read_lines

COMMON_WORDS = Path(__file__).with_name("data") / "common-words.txt.gz"


@cache
def common_words() -> frozenset[str]:
    return frozenset(map(str.strip, read_lines(COMMON_WORDS)))
