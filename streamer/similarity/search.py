"""Searches one index for the phrases that may be offered as some phrases' neighbours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Floats, Hashes, Ints
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.similarity.blend.profiles import OUTLINE, OUTLINES, WORDS
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.similarity.blend.wording import WORD, Words, words_of
from streamer.similarity.index import Index, Part
from streamer.similarity.selection import wanted_among
from streamer.similarity.shapes import WORD_KIND
from streamer.text.tokens import Phrase


class Shortlist(NamedTuple):
    """Lists rows of the index for each query in turn."""

    owners: Ints  # Each row is for the query at this place.
    rows: Ints
    scores: NDArray[np.float64]  # A score is NaN unless the index has all that it depends on.


@dataclass(frozen=True)
class Terms:
    """Says which rows a search may offer."""

    part: Part
    least_count: int
    # In repetitive text, a query that is bound to one word has neighbours that are bound too.
    with_bound_words: bool


class Offer:
    """Holds the rows that meet some terms, and copies together what a search reads of them all."""

    def __init__(self, index: Index, terms: Terms, corpus: Corpus) -> None:
        rows = index.rows[terms.part]
        rows = rows[index.counts[rows] >= terms.least_count]
        if not terms.part.with_fragments:
            are_words = index.kinds[rows] == WORD_KIND
            rows = rows[index.are_terms[rows] | (terms.with_bound_words & are_words)]
        if index.is_rough_for(corpus):
            hashes = index.codes[WORDS].view(WORD)["hash"][rows]
            counts = lookups.counts(corpus, Phrases(hashes, np.count_nonzero(hashes, axis=1)))
            rows = rows[counts >= terms.least_count]
        self.rows, self._codes = rows, index.codes
        self._copies: dict[str, Bytes] = {}

    @classmethod
    def of(cls, index: Index, terms: Terms, corpus: Corpus) -> Self:
        key = terms, lookups.excerpt_keys(corpus) if index.is_rough_for(corpus) else None
        if (offer := index.offers.get(key)) is None:
            offer = index.offers[key] = cls(index, terms, corpus)
        found: Self = offer
        return found

    @cached_property
    def outlined(self) -> tuple[Ints, Hashes, Floats]:
        """Has the rows, and their sketches and traits with a column for each."""
        outlines = self._codes[OUTLINES][self.rows].view(OUTLINE).ravel()
        traits = [outlines[name] for name in ("own_use", "has_entry", "function_share")]
        return self.rows, outlines["sketch"].T.copy(), np.array(traits, np.float32)

    def codes(self, model: str) -> Bytes:
        if model not in self._copies:
            self._copies[model] = self._codes[model][self.rows]
        return self._copies[model]


@dataclass(frozen=True)
class Search:
    index: Index
    offer: Offer
    corpus: Corpus
    phrases: Sequence[Phrase]
    rows: Ints | None  # These are the phrases' own rows, if the index has them all as they are now.
    unfiltered: bool
    are_content_words: bool

    def best(self, scores: Iterable[Floats], size: int) -> Shortlist:
        """Takes each query's rough scores for the offered rows, and keeps the highest."""
        words: Words = self.index.codes[WORDS].view(WORD)
        queries = words_of(self.phrases, shipped_word_vectors())
        picked = [
            wanted_among(each, self.offer.rows, words, query, self.unfiltered, size)
            for each, query in zip(scores, queries, strict=True)
        ]
        owners = np.repeat(np.arange(len(picked)), list(map(len, picked)))
        return Shortlist(owners, np.concatenate(picked), np.full(len(owners), np.nan))
