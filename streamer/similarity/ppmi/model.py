"""Computes and compares the `ppmi` vectors of phrases, from one committed state and a basis."""

from collections.abc import Iterable, Sequence

import numpy as np

from storage.arrays import Bytes, Floats, Ints, kernel
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.contexts import PLACES
from streamer.corpus.corpus import Corpus
from streamer.records import SharedContext
from streamer.settings import Model
from streamer.similarity.ppmi.basis import Basis, weigh
from streamer.similarity.ppmi.vector_cache import UNIT, Rounded
from streamer.similarity.protocol import PairTable, Similarities
from streamer.similarity.search import Search
from streamer.similarity.vector_codes import add_scaled, encode_vectors, scale_to
from streamer.text.tokens import Phrase

_COMMON_WORD = 0.02  # A word this frequent gets half weight in the sum of a phrase's words.
_TRUSTED_COUNT = 30  # At this count, a phrase's own contexts weigh as much as its words.
_SHARED_CONTEXTS, _SPARE = 12, 10


class PpmiModel:
    def __init__(self, corpus: Corpus, basis: Basis) -> None:
        self._corpus, self.basis = corpus, basis

    def similarities(self, pairs: PairTable) -> Similarities:
        vectors = self.vectors(Phrases.of(pairs.phrases)).astype(np.float64)
        known = np.asarray(vectors.any(axis=1))
        scores = np.vecdot(vectors[pairs.firsts], vectors[pairs.seconds]).clip(-1, 1)
        return np.where(known[pairs.firsts] & known[pairs.seconds], scores, np.nan)

    def vectors_of(self, phrases: Sequence[Phrase]) -> Floats:
        return self.vectors(Phrases.of(phrases))

    @property
    def space(self) -> str:
        return f"{Model.PPMI}-{self.basis.name}"

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        return encode_vectors(self.vectors_of(phrases))

    def shortlist(self, search: Search, size: int) -> Iterable[Phrase]:
        [code] = self.codes([search.phrase])
        return search.best(search.cosines(Model.PPMI, code), size + _SPARE) if code.any() else ()

    def vectors(self, phrases: Phrases) -> Floats:
        """Adds each phrase's own vector to its words'. An unknown word makes it all zeros."""
        words, rows = np.unique(phrases.words[phrases.used], return_inverse=True)
        parts = Phrases.of_words(words) + phrases[phrases.lengths > 1]
        counts = lookups.counts(self._corpus, parts)
        own = self.basis.rounded_vectors(self._corpus, parts, counts)
        return _compose(phrases.lengths, rows, len(words), own, counts, max(1, self._corpus.tokens))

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
def _compose(
    lengths: Ints, word_rows: Ints, word_count: int, own: Rounded, counts: Ints, tokens: int
) -> Floats:
    """The rows of `own` and `counts` are for the distinct words, and then the longer phrases."""
    vectors, start, own_row = np.zeros((len(lengths), own.shape[1]), np.float32), 0, word_count
    for vector, length in zip(vectors, lengths):  # noqa: B905 (numba's zip has no `strict`.)
        is_known = True
        for row in word_rows[start : start + length]:
            add_scaled(vector, own[row], _COMMON_WORD / (_COMMON_WORD + counts[row] / tokens))
            is_known &= own[row].any()
        if length > 1:
            scale_to(vector, UNIT)
            trust = 2 * counts[own_row] / (counts[own_row] + _TRUSTED_COUNT)
            add_scaled(vector, own[own_row], trust)
            own_row += 1
        scale_to(vector, 1 if is_known else 0)
        start += length
    return vectors
