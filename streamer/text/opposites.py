"""Finds words that mean each other's opposite, by WordNet or by a prefix such as "un"."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

ANTONYMS = Path(__file__).with_name("data") / "antonyms.tsv"

_NEGATING_PREFIXES = ("un", "in", "il", "im", "ir", "dis", "non", "anti")
_ENDINGS = ("", "s", "d", "r", "er", "est", "ed", "ing")


def reversals(before: Iterable[str], after: Iterable[str]) -> list[str]:
    """Lists the words that an edit adds which are the opposite of a word that it removes."""
    old, new = Counter(before), Counter(after)
    removed, added = old - new, new - old
    return [word for word in added if any(_are_opposites(word, other) for other in removed)]


def _are_opposites(one: str, other: str) -> bool:
    if any(
        prefix + a == b for prefix in _NEGATING_PREFIXES for a, b in ((one, other), (other, one))
    ):
        return True
    roots = {other.removesuffix(ending) for ending in _ENDINGS}
    antonyms = _antonyms()
    return any(roots & antonyms.get(one.removesuffix(ending), set()) for ending in _ENDINGS)


@cache
def _antonyms() -> dict[str, set[str]]:
    opposites = defaultdict(set)
    for one, other in (line.split("\t") for line in ANTONYMS.read_text("utf-8").splitlines()):
        opposites[one].add(other)
        opposites[other].add(one)
    return dict(opposites)
