"""Finds a view's frequent words and phrases, and tells which of them can be listed as terms."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from string import punctuation
from typing import Self, TypeVar

import numpy as np

from storage.arrays import Ints
from storage.phrases import Phrases, hash_words
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.similarity.shapes import Shape, is_listable, shape_of
from streamer.text.negations_and_numbers import is_number
from streamer.text.tokens import EDGE, Phrase
from streamer.text.word_classes import function_words, is_function_word

T = TypeVar("T")

_NAME_WITH_DIGITS = re.compile(r"[^\W\d_].*\d.*|\d[^\W\d_]")  # Such as "covid-19" and "5g".


@dataclass(frozen=True)
class Frequent:
    """Holds the phrases that reach a floor in one view, and start and end with content words."""

    phrases: Phrases
    counts: Ints
    words: dict[int, str]  # This spells each word that may reach the floor, by its hash.

    @classmethod
    def of(cls, corpus: Corpus, floor: int) -> Self:
        not_first = [EDGE, *function_words(), *punctuation]
        found = lookups.common_phrases(corpus, floor, corpus.tokens, not_first).distinct()
        hashes = np.union1d(found.words[found.used], hash_words(not_first))
        spelled = lookups.spell(corpus, hashes)
        is_content = np.array(list(map(is_content_word, spelled)), bool)
        ends = found.words[:, 0], found.words[np.arange(len(found)), found.lengths - 1]
        first, last = is_content[np.searchsorted(hashes, ends)]
        found = found[first & last]
        counts = lookups.counts(corpus, found)
        words = dict(zip(hashes.tolist(), spelled, strict=True))
        return cls(found[counts >= floor], counts[counts >= floor], words)

    def spell(self, rows: Ints) -> list[Phrase]:
        chosen = self.phrases[rows]
        return [
            tuple(self.words[word] for word in words[:length])
            for words, length in zip(chosen.words.tolist(), chosen.lengths.tolist(), strict=True)
        ]


@lru_cache(maxsize=1 << 16)
def is_content_word(word: str) -> bool:
    """Whether a word is more than grammar, a number, a single letter or punctuation."""
    if is_number(word):
        return bool(_NAME_WITH_DIGITS.fullmatch(word))
    return len(word) > 1 and any(map(str.isalpha, word)) and not is_function_word(word)


def has_term_shape(phrase: Phrase) -> bool:
    return is_listable(phrase) and shape_of(phrase) in (Shape.WORD, Shape.NOUN_PHRASE)


def parts_of(phrase: Phrase) -> Iterator[Phrase]:
    """Yields each shorter phrase that lies within this one."""
    for length in range(1, len(phrase)):
        yield from (phrase[at : at + length] for at in range(len(phrase) - length + 1))


def distinct(items: Iterable[T], phrase_of: Callable[[T], Phrase]) -> list[T]:
    """Drops each term that holds an earlier one or lies within it."""
    kept: dict[Phrase, T] = {}
    inner = set[Phrase]()
    for item in items:
        phrase = phrase_of(item)
        parts = [phrase, *parts_of(phrase)]
        if phrase not in inner and kept.keys().isdisjoint(parts):
            kept[phrase] = item
            inner.update(parts)
    return list(kept.values())
