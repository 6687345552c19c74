"""Proposes pairs among the index's terms, by their letters and vectors alone, which is cheap."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from storage.arrays import Bytes, Floats
from storage.blocks import slices
from streamer.errors import InputError
from streamer.rules.discovery.pairs import Proposal, Route
from streamer.rules.discovery.spellings import spelling_key
from streamer.rules.discovery.word_forms import form_of, may_be_spellings, may_be_synonyms
from streamer.settings import Model
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.similarity.evidence import Evidence
from streamer.similarity.index import Index
from streamer.similarity.shapes import Shape, shape_of
from streamer.similarity.vector_codes import normalized
from streamer.text.abbreviations import fit_of, initials_of, letters_of
from streamer.text.differences import differing_words
from streamer.text.tokens import Phrase

_LEAST_MEANING = 0.45  # This bounds the cosine of pretrained vectors,
_LEAST_USE = 0.15  # this that of the stream's,
_LEAST_BOTH = 0.85  # and this their sum.
_LEAST_USE_OF_INITIALS, _LEAST_MEANING_OF_INITIALS = 0.2, 0.6
_LONGEST_INITIALS = 4
_MODELS = (Model.BLEND, Model.PPMI)


class _Group:
    """Holds the terms of one grammatical form, with their pretrained and their live vectors."""

    def __init__(self, phrases: list[Phrase], meanings: Bytes, uses: Bytes) -> None:
        self.phrases, self.meanings, self.uses = phrases, _unit(meanings), uses

    def near(self, phrases: Sequence[Phrase], meanings: Floats, uses: Floats) -> Iterator[Proposal]:
        for phrase, cosines, use in zip(phrases, meanings @ self.meanings.T, uses, strict=True):
            rows = np.flatnonzero(cosines >= _LEAST_MEANING)
            alike = _unit(self.uses[rows]) @ use
            close = (alike >= _LEAST_USE) & (alike + cosines[rows] >= _LEAST_BOTH)
            for row in rows[close].tolist():
                first, second = sorted([phrase, self.phrases[row]])
                if _is_substitution(first, second):
                    yield Proposal(Route.MEANING, first, second)


@lru_cache(1 << 18)
def _is_substitution(first: Phrase, second: Phrase) -> bool:
    """Whether the phrases are words or idioms, or else differ in just one word, a close one.

    Any other phrase's vector is only the sum of its words', which tells its topic and no more.
    """
    known = shipped_word_vectors()
    if set(first).isdisjoint(second):
        return known.has_entry(first) and known.has_entry(second) and may_be_synonyms(first, second)
    if len(first) != len(second):
        return False
    own, other = differing_words((first, second))
    if not len(own) == len(other) == 1 or first.index(own[0]) != second.index(other[0]):
        return False
    vectors = known.of_phrases([own, other])
    return vectors[0] @ vectors[1] >= _LEAST_MEANING and may_be_synonyms(own, other)


class Vocabulary:
    def __init__(self, index: Index) -> None:
        self._index = index
        rows = {index.phrase(row): row for row in np.flatnonzero(index.are_terms).tolist()}
        self._rows = rows
        self._by_spelling = defaultdict[str, list[Phrase]](list)
        self._by_initials = defaultdict[str, list[Phrase]](list)
        self._by_letters = defaultdict[str, list[Phrase]](list)
        by_form = defaultdict[str | None, list[Phrase]](list)
        for phrase in rows:
            self._by_spelling[spelling_key(phrase)].append(phrase)
            if key := _initials_key(phrase):
                (self._by_letters if len(phrase) == 1 else self._by_initials)[key].append(phrase)
            by_form[form_of(phrase)].append(phrase)
        self._groups = {
            form: _Group(phrases, *self._codes(phrases))
            for form, phrases in by_form.items()
            if form
        }

    @cached_property
    def proposals(self) -> list[Proposal]:
        found = {each for phrase in self._rows for each in self._spellings(phrase)}
        for short in chain(*self._by_letters.values()):
            found.update(self._initials(short, self._codes([short])))
        for group in self._groups.values():
            for rows in slices(len(group.phrases), 256):
                uses = _unit(group.uses[rows])
                found.update(group.near(group.phrases[rows], group.meanings[rows], uses))
        return sorted(found)

    def proposals_for(self, phrase: Phrase, evidence: Evidence) -> list[Proposal]:
        """Proposes the partners of any phrase, even one that is too rare or long for the index."""
        if phrase in self._rows:
            codes = self._codes([phrase])
        else:
            codes = [evidence.model(name).codes([phrase]) for name in _MODELS]
        found = {*self._spellings(phrase), *self._initials(phrase, codes)}
        if group := self._groups.get(form_of(phrase) or ""):
            found.update(group.near([phrase], *map(_unit, codes)))
        return sorted(found)

    def _spellings(self, phrase: Phrase) -> Iterator[Proposal]:
        for other in self._by_spelling.get(spelling_key(phrase), ()):
            if may_be_spellings(phrase, other):
                yield Proposal(Route.SPELLING, min(phrase, other), max(phrase, other))

    def _initials(self, phrase: Phrase, codes: list[Bytes]) -> Iterator[Proposal]:
        """Pairs a word with the phrases whose initials it may be, or a phrase with such words."""
        by_key = self._by_initials if len(phrase) == 1 else self._by_letters
        if others := by_key.get(_initials_key(phrase), []):
            meaning, use = (
                _unit(theirs) @ _unit(own)[0]
                for theirs, own in zip(self._codes(others), codes, strict=True)
            )
            close = (use >= _LEAST_USE_OF_INITIALS) | (meaning >= _LEAST_MEANING_OF_INITIALS)
            for row in np.flatnonzero(close).tolist():
                short, long = sorted([phrase, others[row]], key=len)
                if "&" not in short[0] or {"and", "&"} & {*long}:  # "R&B" is no "rock band".
                    yield Proposal(Route.INITIALS, short, long)

    def _codes(self, phrases: Sequence[Phrase]) -> list[Bytes]:
        rows = [self._rows[phrase] for phrase in phrases]
        return [self._index.codes[name][rows] for name in _MODELS]


def vocabulary_of(evidence: Evidence) -> Vocabulary:
    if evidence.corpus.recipe.from_counts:
        raise InputError("A store made from counts has no sentences to find paraphrases in.")
    return _vocabulary(evidence.index())


@cached(LRUCache(2), id, Lock())  # A cached vocabulary keeps its index, so the id is not reused.
def _vocabulary(index: Index) -> Vocabulary:
    return Vocabulary(index)


def _unit(codes: Bytes) -> Floats:
    return normalized(codes.view(np.int8).astype(np.float32))


@lru_cache(1 << 17)
def _initials_key(phrase: Phrase) -> str:
    """Returns a word's letters or a phrase's initials, or nothing if it can be no such pair's."""
    if len(phrase) == 1:
        return letters if 1 < len(letters := letters_of(phrase)) <= _LONGEST_INITIALS else ""
    initials = initials_of(phrase)
    return initials if shape_of(phrase) is not Shape.PADDED and fit_of(initials, phrase) else ""
