"""The parts of a name, and whether two are one name cut or spelt differently."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from rapidfuzz.distance import Indel

from streamer.repair.content_words import fold
from streamer.text.tokens import Phrase

_SUFFIXES = {"jr", "sr", "ii", "iii"}
PARTICLES = {"al", "bin", "da", "de", "del", "der", "di", "du", "el", "la", "le", "van", "von"}

# Letters that transliterations swap: Qaddafi, Gadhafi and Kadafi.
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("ph", "f"),
        ("(?<=[^aeiou])h", ""),
        ("[gqc]", "k"),
        ("w", "v"),
        ("z", "s"),
        ("ou|oo", "u"),
        ("ee|[yj]", "i"),
        (r"(.)\1", r"\1"),
    ]
]
_SHORTEST_NICKNAME = 3
_ALIKE = 0.6


@dataclass(frozen=True)
class Name:
    """Without case, accents or punctuation."""

    words: tuple[str, ...]
    suffix: str | None = None

    @classmethod
    def of(cls, written: str) -> Self:
        plain = re.sub("['’]", "", fold(written))
        *words, last = re.findall(r"[^\W_]+", plain) or [""]
        return cls(tuple(words), last) if words and last in _SUFFIXES else cls((*words, last))

    @property
    def last(self) -> str:
        return self.words[-1]

    @cached_property
    def consonants(self) -> str:
        """Of the last name: the same for most of its spellings."""
        return _consonants(self.last)

    def is_part_of(self, other: "Name") -> bool:
        """Its start or its end, as "Xi" and "bin Laden" are."""
        size = len(self.words)
        ends = (other.words[:size], other.words[-size:])
        return (
            size < len(other.words) and self.words in ends and self.suffix in (None, other.suffix)
        )

    def matches(self, other: "Name") -> bool:
        """The last names agree, and so do the other names that both have."""
        if self.suffix != other.suffix:
            return False
        if "".join(self.words) == "".join(other.words) or sorted(self.words) == sorted(other.words):
            return True
        if self.last != other.last or min(len(self.words), len(other.words)) == 1:
            return False
        given, others = self.words[:-1], other.words[:-1]
        if min(len(given), len(others)) > 1 and len(given) != len(others):
            return False
        return all(map(_abbreviates, given, others))

    def has_other_given_name(self, other: "Name") -> bool:
        """Other initials, other consonants, or a woman's ending: more than a way to spell it."""
        if min(len(self.words), len(other.words)) == 1:
            return False
        a, b = "".join(self.words[:-1]), "".join(other.words[:-1])
        initials = [[word for word in name.words if len(word) == 1] for name in (self, other)]
        return (
            (all(initials) and initials[0] != initials[1])
            or a.endswith("a") != b.endswith("a")
            or _consonants(a) != _consonants(b)
        )

    def has_consonants_of(self, other: "Name") -> bool:
        """Give or take one, as Zerwal has Zeroual's; but Kelly does not have Kerry's."""
        return Indel.distance(self.consonants, other.consonants) <= 1

    def is_like(self, other: "Name") -> bool:
        """Whether the two could be spellings of one name."""
        return self.likeness(other) >= _ALIKE

    def likeness(self, other: "Name") -> float:
        """From 0 to 1: how alike the last names sound, or the first names if they are less so."""
        last = _sounds_like(self.last, other.last)
        if min(len(self.words), len(other.words)) == 1:
            return last
        whole = _sounds_like("".join(self.words), "".join(other.words))
        if len(self.words) != len(other.words):
            last = max(last, whole)
        return min(last, _sounds_like("".join(self.words[:-1]), "".join(other.words[:-1])))


def surname_of(name: Phrase) -> Phrase:
    """The last word, with its particles and whatever a hyphen joins to it."""
    start = len(name) - 1
    if start and name[start].rstrip(".") in _SUFFIXES:
        start -= 1
        name = name[:-1]
    while start and (
        "-" in name[start - 1 : start + 1] or (start > 1 and name[start - 1] in PARTICLES)
    ):
        start -= 1
    return name[start:]


def _abbreviates(one: str, other: str) -> bool:
    """An initial or a clipped form, such as Chris; but Daniel is no Daniela."""
    short, long = sorted((one, other), key=len)
    clipped = len(short) >= _SHORTEST_NICKNAME and len(long) - len(short) > 2
    return short == long or (long.startswith(short) and (len(short) == 1 or clipped))


def _consonants(word: str) -> str:
    return re.sub("[aeiou]", "", _sound(word))


def _sounds_like(one: str, other: str) -> float:
    return Indel.normalized_similarity(_sound(one), _sound(other))


def _sound(word: str) -> str:
    for pattern, sound in _SOUNDS:
        word = pattern.sub(sound, word)
    return word
