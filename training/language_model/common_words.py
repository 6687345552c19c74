"""Lists the words that are not names, which a model of lower-cased text cannot tell."""

import gzip
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

_MIN_COUNT = 4
_MIN_LOWER_CASE_SHARE = 0.25


def save_common_words(sentences: Iterable[str], path: Path) -> None:
    """Writes the words that often stand in lower case inside a sentence, one a line."""
    written: Counter[str] = Counter()
    for sentence in sentences:
        written.update(sentence.split()[1:])
    words = [
        word
        for word, count in written.items()
        if word.isalpha() and word.islower() and count >= _MIN_COUNT
        if count >= _MIN_LOWER_CASE_SHARE * (count + written[word.title()] + written[word.upper()])
    ]
    path.write_bytes(gzip.compress("\n".join(sorted(words)).encode(), mtime=0))
