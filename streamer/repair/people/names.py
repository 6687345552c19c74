"""Splits names into parts, and tells whether two are one name shortened or spelt differently."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from rapidfuzz.distance import Indel

from streamer.repair.content_words import fold
from streamer.text.tokens import Phrase

_SUFFIXES = {"jr", "sr", "ii", "iii"}
PARTICLES = {"al", "bin", "da", "de", "del", "der", "di", "du", "el", "la", "le", "van", "von"}

# Transliterations swap these letters, as in Qaddafi, Gadhafi and Kadafi.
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
    """Holds a person's name as words without case, accents or punctuation."""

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
        """Returns the consonants of the last name, which most of its spellings share."""
        return _consonants(self.last)

    def is_part_of(self, other: "Name") -> bool:
        """Whether this name is the start or the end of the other, as "Xi" is of "Xi Jinping"."""
        size = len(self.words)
        ends = (other.words[:size], other.words[-size:])
        return (
            size < len(other.words) and self.words in ends and self.suffix in (None, other.suffix)
        )

    def matches(self, other: "Name") -> bool:
        """Whether the last names agree, and so do the given names that both have."""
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
        """Whether the given names differ in initials, in consonants or by a feminine ending."""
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
        """Whether the last names' consonants differ by at most one added or dropped letter.

        "Zerwal" and "Zeroual" pass, but "Kelly" and "Kerry" do not.
        """
        return Indel.distance(self.consonants, other.consonants) <= 1

    def is_like(self, other: "Name") -> bool:
        """Whether the two could be spellings of one name."""
        return self.likeness(other) >= _ALIKE

    def likeness(self, other: "Name") -> float:
        """Rates how alike two names sound, from 0 to 1.

        The last names and the given names are compared apart, and the lower rating counts.
        """
        last = _sounds_like(self.last, other.last)
        if min(len(self.words), len(other.words)) == 1:
            return last
        whole = _sounds_like("".join(self.words), "".join(other.words))
        if len(self.words) != len(other.words):
            last = max(last, whole)
        return min(last, _sounds_like("".join(self.words[:-1]), "".join(other.words[:-1])))


def surname_of(name: Phrase) -> Phrase:
    """Returns a name's last word, with particles such as "van" and any hyphenated parts."""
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
    """Whether one given name is the other, its initial or a short form such as "Chris".

    A short form must drop three letters or more, so that "Daniel" does not match "Daniela".
    """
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
