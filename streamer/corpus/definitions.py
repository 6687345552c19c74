"""Finds where a segment's text defines abbreviations, as in "the European Union (EU)"."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from storage.arrays import Ints, Mask
from storage.blocks import slices
from storage.excerpt import Excerpt
from storage.phrases import Phrases, hash_words
from storage.segment import Segment
from streamer.corpus.samples import Passage, lower, read_passages
from streamer.text.abbreviations import find_long_form, fit_of, has_capitals, letters_of
from streamer.text.common_words import common_words
from streamer.text.limits import MAX_LOOKUP_TOKENS
from streamer.text.tokens import Phrase, is_word
from streamer.text.word_classes import is_function_word

_REACH = MAX_LOOKUP_TOKENS + 2
_INTRODUCTIONS = [
    (*words, *quote)
    for words in [(), ("the",), ("or",), ("hereinafter",), ("hereinafter", "the")]
    for quote in [(), ('"',)]
]
OPENINGS = [*(("(", *each) for each in _INTRODUCTIONS), (",",), (",", "or")]
"""One of these stands between the two sides of a definition."""

_IN_BRACKETS = re.compile(
    f"(?:{'|'.join(''.join(f'{word} ' for word in each) for each in _INTRODUCTIONS)})"
    r'([^\W_]\S*(?: [-/&] \w+)?)(?: ")? [);,](?: |$)'
)
_BETWEEN_COMMAS = re.compile(r"(?:or )?(\w+) [,.](?: |$)")
_SURE_FIT = 0.9  # Without brackets or without capitals, only plain initials make a definition.
_CACHED_DEFINITIONS, _CACHED_READINGS = 200_000, 20_000
# The first side of a definition has one of these after it.
_AFTER_A_SIDE = [(*end, mark) for mark in "(," for end in [(), ('"',), ("'s",)]]


@dataclass(frozen=True)
class Definition:
    """Holds an abbreviation and its long form, both as they were written."""

    short: Phrase
    long: Phrase
    fit: float
    is_cut: bool  # The long form goes on to the left, in a word that the letters leave out.
    count: int = 1


_readings = LRUCache[tuple[str, int], Definition | None](_CACHED_READINGS)
_readings_lock = Lock()


def find_definitions(
    excerpts: Sequence[Excerpt], phrases: Sequence[Phrase] | None
) -> list[Definition]:
    """Finds the definitions that have one of the phrases as a side, or with None all of them."""
    if phrases is None:
        return list(chain.from_iterable(map(_all_definitions, excerpts)))
    places = [
        (place, offset)
        for phrase in phrases
        for place, offset in [
            *(((*phrase, *after), len(phrase) + len(after) - 1) for after in _AFTER_A_SIDE),
            *(((*before, *phrase), 0) for before in OPENINGS),
        ]
    ]
    sought, wanted, read = Phrases.of([place for place, _ in places]), set(phrases), []
    for excerpt in excerpts:
        found, ranges = excerpt.search(sought)
        if marks := [
            found.positions[ranges.starts[row] : ranges.ends[row]].astype(np.int64) + places[row][1]
            for row in np.flatnonzero(ranges.counts).tolist()
        ]:
            read += _counted(_remembered_at(excerpt, np.unique(np.concatenate(marks))))
    return [each for each in read if lower(each.short) in wanted or lower(each.long) in wanted]


@cached(LRUCache(_CACHED_DEFINITIONS, lambda found: len(found) + 1), lambda each: each.key, Lock())
def _all_definitions(excerpt: Excerpt) -> list[Definition]:
    found = [excerpt.occurrences(Phrases.of([(mark,)])) for mark in "(,"]
    marks = np.concatenate(found).astype(np.int64)
    return _counted(_read_at(excerpt.segment, marks[_may_define(excerpt.segment, marks)]))


def _remembered_at(excerpt: Excerpt, marks: Ints) -> list[Definition | None]:
    """Reads each place only once, since a common term is defined in hundreds."""
    keys = [(excerpt.key, at) for at in marks[_may_define(excerpt.segment, marks)].tolist()]
    with _readings_lock:
        known = {key: _readings[key] for key in keys if key in _readings}
        new = [key for key in keys if key not in known]
        read = _read_at(excerpt.segment, np.array([at for _, at in new], np.int64))
        known.update(zip(new, read, strict=True))
        _readings.update((key, known[key]) for key in new)
    return [known[key] for key in keys]


def _read_at(segment: Segment, marks: Ints) -> Iterator[Definition | None]:
    for block in slices(len(marks)):
        yield from map(_read, read_passages(segment, marks[block], 1, _REACH))


def _counted(readings: Iterable[Definition | None]) -> list[Definition]:
    return [replace(each, count=count) for each, count in Counter(filter(None, readings)).items()]


def _may_define(segment: Segment, marks: Ints) -> Mask:
    """Tells from the tokens beside each bracket or comma whether it may be in a definition."""

    def has_capitals_at(*offsets: int) -> Mask:
        places = (marks[:, None] + offsets).clip(0, len(segment.tokens) - 1)
        return np.asarray(segment.capitals.at(places.ravel()).reshape(places.shape).max(axis=1) > 1)

    def is_at(offset: int, token: str) -> Mask:
        hashes = segment.lexicon.hashes[segment.tokens.take(marks + offset, mode="clip")]
        found: Mask = hashes == hash_words([token])[0]
        return found

    return has_capitals_at(1, 2) | is_at(0, "(") & (is_at(2, ")") | has_capitals_at(-1, 3, 4))


def _read(passage: Passage) -> Definition | None:
    """Reads "long form (SHORT)", "long form, SHORT," and "SHORT (long form)"."""
    left, right, is_bracket = passage.left, passage.right, passage.middle == ("(",)
    left = left[:-1] if left[-1:] in [('"',), ("'s",)] else left
    if match := (_IN_BRACKETS if is_bracket else _BETWEEN_COMMAS).match(" ".join(right)):
        short = tuple(match[1].split(" "))
        is_marked = has_capitals(short)
        if (is_marked or _is_new_word(short)) and (found := find_long_form(short, left)):
            if found.fit >= _SURE_FIT or (is_bracket and is_marked):
                return Definition(short, left[found.start :], found.fit, _is_cut(left, found.start))
            return None
    if is_bracket and ")" in right[2 : MAX_LOOKUP_TOKENS + 1] and has_capitals(short := left[-1:]):
        long = right[: right.index(")")]
        long = long[1:] if long[:1] == ("the",) else long
        if long and is_word(long[0]) and (fit := fit_of(letters_of(short), long)) >= _SURE_FIT:
            return Definition(short, long, fit, is_cut=False)
    return None


def _is_new_word(short: Phrase) -> bool:
    text = "".join(short)
    return text.isalpha() and text.lower() not in common_words()


def _is_cut(left: Phrase, start: int) -> bool:
    """Whether a hyphen joins the long form to the word before, or a name's capitals go on there."""
    if not start:
        return False
    before = left[start - 1]
    is_name = start > 1 and before[0].isupper() and not is_function_word(before.lower())
    return before in ("-", "/") or (is_name and left[start][0].isupper())
