"""Finds where a segment's text defines abbreviations, as in "the European Union (EU)"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from storage.arrays import Ints
from storage.blocks import slices
from storage.excerpt import Excerpt
from storage.phrases import Phrases, hash_words
from streamer.corpus.samples import Passage, lower, read_passages
from streamer.text.abbreviations import find_long_form, fit_of, has_capitals, letters_of
from streamer.text.common_words import common_words
from streamer.text.limits import MAX_LOOKUP_TOKENS
from streamer.text.tokens import Phrase, is_word
from streamer.text.word_classes import is_function_word

_REACH = MAX_LOOKUP_TOKENS + 2
_IN_BRACKETS = re.compile(r'(?:" )?([^\W_]\S*(?: [-/&] \w+)?)(?: ")? [);,](?: |$)')
_BETWEEN_COMMAS = re.compile(r"(?:or )?(\w+) [,.](?: |$)")
_SURE_FIT = 0.9  # Without brackets or without capitals, only plain initials make a definition.
_CACHED_SIDES = 200_000


@dataclass(frozen=True)
class Definition:
    """Holds an abbreviation and its long form, both as they were written."""

    short: Phrase
    long: Phrase
    fit: float
    is_cut: bool  # The long form goes on to the left, in a word that the letters leave out.
    count: int = 1


def find_definitions(excerpt: Excerpt, phrases: Sequence[Phrase] | None) -> list[Definition]:
    by_side = _by_side(excerpt)
    sides = by_side if phrases is None else phrases
    return list(dict.fromkeys(each for side in sides for each in by_side.get(side, ())))


@cached(LRUCache(_CACHED_SIDES, lambda found: len(found) + 1), lambda each: each.key, Lock())
def _by_side(excerpt: Excerpt) -> dict[Phrase, list[Definition]]:
    starts = _likely_marks(excerpt)
    passages = (
        passage
        for block in slices(len(starts))
        for passage in read_passages(excerpt.segment, starts[block], 1, _REACH)
    )
    by_side = defaultdict(list)
    for each, count in Counter(chain.from_iterable(map(_read, passages))).items():
        for side in (each.short, each.long):
            by_side[lower(side)].append(replace(each, count=count))
    return dict(by_side)


def _likely_marks(excerpt: Excerpt) -> Ints:
    """Returns the positions of the brackets and commas that may stand inside a definition."""
    segment = excerpt.segment
    brackets, commas = (
        excerpt.occurrences(Phrases.of([(mark,)])).astype(np.int64) for mark in "(,"
    )
    in_capitals = np.zeros(len(segment.tokens) + 2, bool)
    in_capitals[segment.capitals.positions] = True
    closers = segment.lexicon.hashes[segment.tokens.take(brackets + 2, mode="clip")]
    likely = closers == hash_words(")")[0]
    for offset in (-1, 1, 2):
        likely |= in_capitals[brackets + offset]
    return np.append(brackets[likely], commas[in_capitals[commas + 1] | in_capitals[commas + 2]])


def _read(passage: Passage) -> Iterator[Definition]:
    """Reads "long form (SHORT)", "long form, SHORT," and "SHORT (long form)"."""
    left, right, is_bracket = passage.left, passage.right, passage.middle == ("(",)
    left = left[:-1] if left[-1:] in [('"',), ("'s",)] else left
    if match := (_IN_BRACKETS if is_bracket else _BETWEEN_COMMAS).match(" ".join(right)):
        short = tuple(match[1].split(" "))
        is_marked = has_capitals(short)
        if (is_marked or _is_new_word(short)) and (found := find_long_form(short, left)):
            if found.fit >= _SURE_FIT or (is_bracket and is_marked):
                yield Definition(short, left[found.start :], found.fit, _is_cut(left, found.start))
            return
    if is_bracket and ")" in right[2 : MAX_LOOKUP_TOKENS + 1] and has_capitals(short := left[-1:]):
        long = right[: right.index(")")]
        long = long[1:] if long[:1] == ("the",) else long
        if long and is_word(long[0]) and (fit := fit_of(letters_of(short), long)) >= _SURE_FIT:
            yield Definition(short, long, fit, is_cut=False)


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
