"""Computes and compares the `ppmi` vectors of phrases, from one committed state and a basis."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storage.arrays import Bytes, Floats, Hashes, Ints, kernel
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.contexts import PLACES
from streamer.corpus.corpus import Corpus
from streamer.records import SharedContext
from streamer.settings import Model
from streamer.similarity.ppmi.basis import Basis, weigh
from streamer.similarity.ppmi.vector_cache import UNIT, Rounded
from streamer.similarity.protocol import PairTable, Similarities
from streamer.similarity.search import Search, Shortlist
from streamer.similarity.vector_codes import add_scaled, cosines, encode_vectors, scale_to
from streamer.text.tokens import Phrase

_COMMON_WORD = 0.02  # A word this frequent gets half weight in the sum of a phrase's words.
_TRUSTED_COUNT = 30  # At this count, a phrase's own contexts weigh as much as its words.
_SHARED_CONTEXTS, _SPARE = 12, 10


class Composition(NamedTuple):
    """Holds some phrases' vectors, and their parts: the distinct words, then longer phrases."""

    vectors: Floats
    word_rows: Ints  # This gives the part for each word of each phrase.
    part_counts: Ints
    part_vectors: Rounded


class PpmiModel:
    def __init__(self, corpus: Corpus, basis: Basis) -> None:
        self._corpus, self.basis = corpus, basis
        self._last: tuple[list[Phrase], Composition] | None = None

    def similarities(self, pairs: PairTable) -> Similarities:
        return _compare(self.vectors_of(pairs.phrases), pairs.firsts, pairs.seconds)

    def vectors_of(self, phrases: Sequence[Phrase]) -> Floats:
        return self.composition(phrases).vectors

    @property
    def space(self) -> str:
        return f"{Model.PPMI}-{self.basis.name}"

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        return encode_vectors(self.vectors_of(phrases))

    def shortlist(self, search: Search, k: int) -> Shortlist:
        table, codes = search.index.codes[Model.PPMI], self.codes(search.phrases).view(np.int8)
        scores = (cosines(table.view(np.int8), search.offer.rows, code) for code in codes)
        return search.best(scores, k + k // 4 + _SPARE)

    def composition(self, phrases: Sequence[Phrase]) -> Composition:
        """Adds each phrase's own vector to its words'. An unknown word makes it all zeros.

        A request asks several times, so the last are kept.
        """
        if not self._last or self._last[0] != list(phrases):
            hashed = Phrases.of(phrases)
            rows, word_count, words, lengths = _parts(hashed.words, hashed.lengths)
            counts = lookups.counts(self._corpus, parts := Phrases(words, lengths))
            own = self.basis.rounded_vectors(self._corpus, parts, counts)
            tokens = max(1, self._corpus.tokens)
            vectors = _compose(hashed.lengths, rows, word_count, own, counts, tokens)
            self._last = list(phrases), Composition(vectors, rows, counts, own)
        return self._last[1]

    def shared_contexts(self, first: Phrase, second: Phrase) -> list[SharedContext]:
        both = weigh(self._corpus, self.basis.contexts, Phrases.of([first, second]))
        split = both.offsets[1]
        columns, ours, theirs = np.intersect1d(
            both.columns[:split], both.columns[split:], return_indices=True
        )
        weights = both.values[ours] * both.values[split + theirs]
        # The heaviest contexts are mostly words seen once, which explain less than commoner ones.
        counts = self.basis.contexts.counts[columns // len(PLACES)]
        best = np.argsort(-weights * counts**0.4)[:_SHARED_CONTEXTS]
        best = best[np.argsort(-weights[best])]
        words, places = np.divmod(columns[best], len(PLACES))
        spelled = lookups.spell(self._corpus, self.basis.contexts.words[words])
        return [
            SharedContext(side=PLACES[place], word=word, weight=round(float(weight), 6))
            for place, word, weight in zip(places, spelled, weights[best], strict=True)
        ]


@kernel
def _compare(vectors: Floats, firsts: Ints, seconds: Ints) -> Similarities:
    scores = np.full(len(firsts), np.nan)
    for pair in range(len(firsts)):
        first, second, product = vectors[firsts[pair]], vectors[seconds[pair]], 0.0
        for dimension in range(len(first)):
            product += np.float64(first[dimension]) * second[dimension]
        if first.any() and second.any():
            scores[pair] = min(max(product, -1), 1)
    return scores


@kernel
def _parts(words: Hashes, lengths: Ints) -> tuple[Ints, int, Hashes, Ints]:
    """Returns each word's part, the number of distinct words, and the words and then phrases."""
    room = lengths.sum() + len(lengths)
    parts = np.zeros((room, words.shape[1]), np.uint64)
    rows, part_lengths = np.zeros(words.shape, np.int64), np.ones(room, np.int64)
    table, size = np.full(2 * room + 1, -1), 0
    for phrase, length in enumerate(lengths):
        for at, word in enumerate(words[phrase, :length]):
            slot = np.int64(word % np.uint64(len(table)))
            while table[slot] >= 0 and parts[table[slot], 0] != word:
                slot = (slot + 1) % len(table)
            if table[slot] < 0:
                table[slot], parts[size, 0], size = size, word, size + 1
            rows[phrase, at] = table[slot]
    word_count = size
    for phrase, length in enumerate(lengths):
        if length > 1:
            for at in range(length):
                parts[size, at] = words[phrase, at]
            part_lengths[size], size = length, size + 1
    return rows, word_count, parts[:size], part_lengths[:size]


@kernel
def _compose(
    lengths: Ints, word_rows: Ints, word_count: int, own: Rounded, counts: Ints, tokens: int
) -> Floats:
    """The rows of `own` and `counts` are for the distinct words, and then the longer phrases."""
    vectors, own_row = np.zeros((len(lengths), own.shape[1]), np.float32), word_count
    for phrase, length in enumerate(lengths):
        vector, is_known = vectors[phrase], True
        for row in word_rows[phrase, :length]:
            add_scaled(vector, own[row], _COMMON_WORD / (_COMMON_WORD + counts[row] / tokens))
            is_known &= own[row].any()
        if length > 1:
            scale_to(vector, UNIT)
            trust = 2 * counts[own_row] / (counts[own_row] + _TRUSTED_COUNT)
            add_scaled(vector, own[own_row], trust)
            own_row += 1
        scale_to(vector, 1 if is_known else 0)
    return vectors
