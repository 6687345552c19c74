"""Searches one index for the phrases that may be offered as one phrase's neighbours."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, islice

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Floats, Ints
from storage.blocks import slices
from streamer.corpus.corpus import Corpus
from streamer.similarity.index import Index, Part
from streamer.similarity.shapes import restates
from streamer.similarity.terms import are_free
from streamer.similarity.vector_codes import cosines, rough_cosines, signs_of
from streamer.text.tokens import Phrase

_ROWS_COUNTED_AT_ONCE = 256
_FEWEST_COMPARED, _ROWS_PER_COMPARED = 1_000, 16
_ALL = slice(None)

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Search:
    """A similarity model gives a score for each of `rows`, and the search picks the best."""

    index: Index
    part: Part
    phrase: Phrase
    least_count: int
    corpus: Corpus

    @cached_property
    def rows(self) -> Ints:
        """Lists the part's first rows, down to the least count."""
        rows = self.index.rows[self.part]
        return rows[self.index.counts[rows] >= self.least_count] if self.least_count > 1 else rows

    @property
    def is_rough(self) -> bool:
        """Whether the index knows other text than the corpus: outside its view, or forgotten."""
        totals = self.corpus.totals
        return bool(self.corpus.unscoped) or self.index.forgets < totals.forgets

    def cosines(self, model: str, code: Bytes, places: Ints | slice = _ALL) -> Floats:
        return cosines(self.index.codes[model], self.rows[places], code)

    def quick_cosines(self, model: str, code: Bytes) -> Floats:
        """Compares a vector's code with each row's. The distant ones are judged by signs alone."""
        if not code.any():
            return np.zeros(len(self.rows), np.float32)
        signs = self._table(model, signs_of)
        alike = rough_cosines(signs, signs_of(code))
        near = highest(alike, _FEWEST_COMPARED + len(alike) // _ROWS_PER_COMPARED)
        alike[near] = self.cosines(model, code, near)
        return alike

    def agreement(self, model: str, signature: Bytes) -> Floats:
        return rough_cosines(self._table(model, np.asarray), signature)

    def best(self, scores: Floats | Doubles, count: int, among: Ints | None = None) -> list[Phrase]:
        """Lists the wanted phrases that score highest. The scores may be for just some places."""
        rows = self.rows if among is None else self.rows[among]
        blocks = _highest_first(scores, _ROWS_COUNTED_AT_ONCE if self.is_rough else count + 8)
        return list(islice(chain.from_iterable(self._wanted(rows[it]) for it in blocks), count))

    def _table(self, model: str, convert: Callable[[Bytes], Bytes]) -> Bytes:
        """Copies the part's codes together, since rows that lie apart are far slower to read."""
        tables, key = self.index.tables, (self.part, model)
        if key not in tables:
            tables[key] = convert(self.index.codes[model][self.index.rows[self.part]])
        return tables[key][: len(self.rows)]

    def _wanted(self, rows: Ints) -> Iterator[Phrase]:
        phrases = self.index.phrases(rows)
        found: Iterator[tuple[Phrase, bool]]
        found = zip(phrases, self.index.are_terms[rows].tolist(), strict=True)
        if self.is_rough:
            found = compress(found, (it >= self.least_count for it in self.corpus.counts(phrases)))
        return (phrase for phrase, is_term in found if self._is_wanted(phrase, is_term))

    def _is_wanted(self, other: Phrase, is_term: bool) -> bool:
        if other == self.phrase or self.part.with_fragments:
            return other != self.phrase
        # In repetitive text, a query that is bound to one word has neighbours that are bound too.
        is_whole = is_term or (len(other) == 1 and self._is_bound)
        return is_whole and not restates(self.phrase, other)

    @cached_property
    def _is_bound(self) -> bool:
        return not are_free(self.corpus, [self.phrase])[0]


def highest(scores: Floats | Doubles, count: int) -> Ints:
    """Returns the places of this many of the highest scores, and of any that tie, in order."""
    first = len(scores) - count
    return np.flatnonzero(scores >= (np.partition(scores, first)[first] if first > 0 else -np.inf))


def _highest_first(scores: Floats | Doubles, size: int) -> Iterator[Ints]:
    """Yields the places in blocks, and sorts only as far as is read."""
    done = 0
    for reach in (256, 4_096, max(4_096, len(scores))):
        places = highest(scores, reach)
        places, done = places[np.argsort(-scores[places], kind="stable")][done:], len(places)
        yield from (places[block] for block in slices(len(places), size))
