"""Searches one index for the phrases that may be offered as one phrase's neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice

import numpy as np

from storage.arrays import Floats, Ints
from storage.blocks import slices
from streamer.corpus.corpus import Corpus
from streamer.similarity.index import Index, Part
from streamer.similarity.shapes import restates
from streamer.similarity.terms import are_free
from streamer.text.tokens import Phrase

_ROWS_READ_AT_ONCE, _ROWS_COUNTED_AT_ONCE = 32, 256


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
        rows = self.index.rows[self.part]
        return rows[self.index.counts[rows] >= self.least_count] if self.least_count > 1 else rows

    @property
    def is_rough(self) -> bool:
        """Whether the index knows other text than the corpus: outside its view, or forgotten."""
        totals = self.corpus.totals
        return bool(self.corpus.unscoped) or self.index.forgets < totals.forgets

    def best(self, scores: Floats, count: int) -> dict[int, Phrase]:
        """Maps the places of the highest scores to their phrases, apart from those not wanted."""
        return dict(islice(self._wanted(scores), count))

    def _wanted(self, scores: Floats) -> Iterator[tuple[int, Phrase]]:
        size = _ROWS_COUNTED_AT_ONCE if self.is_rough else _ROWS_READ_AT_ONCE
        for places in _highest_first(scores, size):
            rows = self.rows[places]
            phrases = self.index.phrases(rows)
            found = zip(places.tolist(), phrases, self.index.are_terms[rows].tolist(), strict=True)
            if self.is_rough:
                counts = self.corpus.counts(phrases)
                found = compress(found, (count >= self.least_count for count in counts))  # type: ignore[assignment]
            yield from ((at, it) for at, it, is_term in found if self._is_wanted(it, is_term))

    def _is_wanted(self, other: Phrase, is_term: bool) -> bool:
        if other == self.phrase or self.part.with_fragments:
            return other != self.phrase
        # In repetitive text, a query that is bound to one word has neighbours that are bound too.
        is_whole = is_term or (len(other) == 1 and self._is_bound)
        return is_whole and not restates(self.phrase, other)

    @cached_property
    def _is_bound(self) -> bool:
        return not are_free(self.corpus, [self.phrase])[0]


def _highest_first(scores: Floats, size: int) -> Iterator[Ints]:
    """Yields blocks of the places that have a score, and sorts only as far as is read."""
    high = np.inf
    for reach in (256, 4_096, len(scores)) if len(scores) else ():
        low = np.partition(scores, first := max(0, len(scores) - reach))[first]
        places = np.flatnonzero((scores >= low) & (scores < high))
        places, high = places[np.argsort(-scores[places], kind="stable")], low
        yield from (places[block] for block in slices(len(places), size))
