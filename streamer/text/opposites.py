"""Finds words that mean each other's opposite, by WordNet or by a prefix such as "un"."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from streamer.text.inflections import irregular_base

ANTONYMS = Path(__file__).with_name("data") / "antonyms.tsv"

_NEGATING_PREFIXES = ("un", "in", "il", "im", "ir", "dis", "non", "anti")
_ENDINGS = ("", "s", "d", "r", "er", "est", "ed", "ing")


def reversals(before: Iterable[str], after: Iterable[str]) -> list[str]:
    """Lists the words that an edit adds which are the opposite of a word that it removes."""
    old, new = Counter(before), Counter(after)
    removed, added = old - new, new - old
    return [word for word in added if any(_are_opposites(word, other) for other in removed)]


def roots_of(word: str) -> set[str]:
    """Returns what a word is without each of its possible endings, and the word with a stop."""
    return {f"{word}.", *map(word.removesuffix, _ENDINGS)}


def opposites_of(word: str) -> set[str]:
    """Returns the roots of a word's opposites, apart from those that add a prefix to it."""
    found = {f"{word[len(each) :]}." for each in _NEGATING_PREFIXES if word.startswith(each)}
    antonyms = _antonyms()
    return found.union(*(antonyms[root] for root in roots_of(word) if root in antonyms))


def _are_opposites(one: str, other: str) -> bool:
    """Irregular forms count too, as "rose" and "fell" do."""
    pairs = {(one, other), (irregular_base(one), irregular_base(other))}
    return any(opposites_of(a) & roots_of(b) or opposites_of(b) & roots_of(a) for a, b in pairs)


@cache
def _antonyms() -> dict[str, set[str]]:
    opposites = defaultdict(set)
    for one, other in (line.split("\t") for line in ANTONYMS.read_text("utf-8").splitlines()):
        opposites[one].add(other)
        opposites[other].add(one)
    return dict(opposites)
