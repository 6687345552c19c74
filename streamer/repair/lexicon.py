"""Loads the shipped word lists, which training/word_lists.py makes from WordNet and countryinfo."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from streamer.text.common_words import common_words
from streamer.text.tokens import Phrase, tokenize

DATA = files("streamer.repair") / "data"


@dataclass(frozen=True)
class Place:
    name: str
    before_role: str
    is_country: bool


@cache
def roles() -> frozenset[Phrase]:
    return frozenset(tuple(role.split()) for [role] in _rows("roles"))


@cache
def temporal_adjectives() -> dict[str, bool]:
    """Maps adjectives such as "former" to whether they follow the role, as "elect" does."""
    return {word: side == "after" for word, side in _rows("temporal")}


@cache
def places() -> dict[Phrase, Place]:
    """Maps each name and adjective of a country or US state to its place. Georgia is the state."""
    return {
        tokenize(form): Place(name, before_role, kind == "country")
        for kind, name, before_role, *others in _rows("places")
        for form in (name, before_role, *_unmistakable(others))
    }


def _unmistakable(names: list[str]) -> list[str]:
    """Drops names that read as plain words, as "AS" does. "US" stays, on account of "U.S."."""
    initials = {name.replace(".", "") for name in names if "." in name}
    return [name for name in names if name in initials or name.lower() not in common_words()]


def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (DATA / f"{name}.tsv").read_text("utf-8").splitlines()]
