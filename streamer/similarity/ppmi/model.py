"""Computes and compares the `ppmi` vectors of phrases, from one committed state and a basis."""

from collections.abc import Mapping, Sequence

import numpy as np

from storage.arrays import Bytes, Floats, Hashes
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.contexts import PLACES
from streamer.corpus.corpus import Corpus
from streamer.records import SharedContext
from streamer.settings import Model
from streamer.similarity.ppmi.basis import Basis, weigh_blocks
from streamer.similarity.protocol import PairTable, Similarities
from streamer.similarity.vector_codes import cosine_distances, encode_vectors, normalized
from streamer.text.tokens import Phrase

_COMMON_WORD = 0.02  # A word this frequent gets half weight in the sum of a phrase's words.
_TRUSTED_COUNT = 30  # At this count, a phrase's own contexts weigh as much as its words.
_REMEMBERED_WORDS = 20_000
_SHARED_CONTEXTS = 12


class PpmiModel:
    shortlists: Mapping[Model, int] = {Model.PPMI: 10}

    def __init__(self, corpus: Corpus, basis: Basis) -> None:
        self._corpus, self.basis = corpus, basis
        self._words: dict[int, Floats] = {}  # This caches each word's vector times its weight.

    def similarities(self, pairs: PairTable) -> Similarities:
        vectors = self.vectors(Phrases.of(pairs.phrases)).astype(np.float64)
        known = np.count_nonzero(vectors, axis=1) > 0
        cosines = np.vecdot(vectors[pairs.firsts], vectors[pairs.seconds]).clip(-1, 1)
        return np.where(known[pairs.firsts] & known[pairs.seconds], cosines, np.nan)

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        return encode_vectors(self.vectors(Phrases.of(phrases)))

    def distances(self, codes: Bytes, code: Bytes) -> Floats:
        return cosine_distances(codes, code)

    def vectors(self, phrases: Phrases) -> Floats:
        """Adds each phrase's own vector to its words'. An unknown word makes it all zeros."""
        if not len(phrases):
            return np.zeros((0, len(self.basis.center)), np.float32)
        distinct, indices = np.unique(phrases.words[phrases.used], return_inverse=True)
        words = self._word_vectors(distinct)
        rows = np.full(phrases.words.shape, len(words))  # Padding points to a row of zeros.
        rows[phrases.used] = indices
        vectors = normalized(np.pad(words, ((0, 1), (0, 0)))[rows].sum(axis=1))
        known = np.append(words.any(axis=1), True)[rows].all(axis=1)
        longer = phrases.lengths > 1
        if longer.any():
            counts = lookups.counts(self._corpus, phrases[longer])[:, None]
            trust = 2 * counts / (counts + _TRUSTED_COUNT)
            vectors[longer] += trust * self.basis.vectors(self._corpus, phrases[longer])
        vectors[~known] = 0
        return normalized(vectors)

    def shared_contexts(self, first: Phrase, second: Phrase) -> list[SharedContext]:
        [both] = weigh_blocks(self._corpus, self.basis.contexts, Phrases.of([first, second]))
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

    def _word_vectors(self, words: Hashes) -> Floats:
        if len(self._words) > _REMEMBERED_WORDS:
            self._words.clear()
        if new := [word for word in words.tolist() if word not in self._words]:
            phrases = Phrases.of_words(np.array(new, np.uint64))
            frequencies = lookups.counts(self._corpus, phrases) / max(1, self._corpus.tokens)
            weights = (_COMMON_WORD / (_COMMON_WORD + frequencies)).astype(np.float32)
            vectors = self.basis.vectors(self._corpus, phrases) * weights[:, None]
            self._words.update(zip(new, vectors, strict=True))
        return np.stack([self._words[word] for word in words.tolist()])
