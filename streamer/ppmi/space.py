"""The `ppmi` vectors of phrases, from one committed state and a basis."""

import numpy as np

from storage.arrays import Floats, Hashes
from storage.phrases import Phrases
from streamer.ppmi.basis import Basis, normalized, weigh_blocks
from streamer.ppmi.contexts import PLACES
from streamer.records import SharedContext
from streamer.sources.source import Source
from streamer.text.tokens import Phrase

_COMMON_WORD = 0.02  # a word this frequent counts half, in the sum of a phrase's words
_TRUSTED_COUNT = 30  # a phrase seen this often has its own contexts count as much as its words
_REMEMBERED_WORDS = 20_000
_SHARED_CONTEXTS = 12


class Space:
    def __init__(self, source: Source, basis: Basis, tokens: int) -> None:
        self._source, self.basis, self._tokens = source, basis, tokens
        self._words: dict[int, Floats] = {}  # each word's vector, times its weight

    def vectors(self, phrases: Phrases) -> Floats:
        """A phrase's own vector plus that of its words; zeros if any word has no evidence."""
        if not len(phrases):
            return np.zeros((0, len(self.basis.center)), np.float32)
        distinct, indices = np.unique(phrases.words[phrases.used], return_inverse=True)
        words = self._word_vectors(distinct)
        rows = np.full(phrases.words.shape, len(words))  # padding takes a row of zeros
        rows[phrases.used] = indices
        vectors = normalized(np.pad(words, ((0, 1), (0, 0)))[rows].sum(axis=1))
        known = np.append(words.any(axis=1), True)[rows].all(axis=1)
        longer = phrases.lengths > 1
        if longer.any():
            counts = self._source.counts(phrases[longer])[:, None]
            trust = 2 * counts / (counts + _TRUSTED_COUNT)
            vectors[longer] += trust * self.basis.vectors(self._source, phrases[longer])
        vectors[~known] = 0
        return normalized(vectors)

    def shared_contexts(self, first: Phrase, second: Phrase) -> list[SharedContext]:
        [both] = weigh_blocks(self._source, self.basis.contexts, Phrases.of([first, second]))
        split = both.offsets[1]
        columns, ours, theirs = np.intersect1d(
            both.columns[:split], both.columns[split:], return_indices=True
        )
        weights = both.values[ours] * both.values[split + theirs]
        # The heaviest are mostly words seen once, which explain less than commoner ones.
        counts = self.basis.contexts.counts[columns // len(PLACES)]
        best = np.argsort(-weights * counts**0.4)[:_SHARED_CONTEXTS]
        best = best[np.argsort(-weights[best])]
        words, places = np.divmod(columns[best], len(PLACES))
        spelled = self._source.spell(self.basis.contexts.words[words])
        return [
            SharedContext(side=PLACES[place], word=word or "", weight=round(float(weight), 6))
            for place, word, weight in zip(places, spelled, weights[best], strict=True)
        ]

    def _word_vectors(self, words: Hashes) -> Floats:
        if len(self._words) > _REMEMBERED_WORDS:
            self._words.clear()
        if new := [word for word in words.tolist() if word not in self._words]:
            phrases = Phrases.of_words(np.array(new, np.uint64))
            frequencies = self._source.counts(phrases) / max(1, self._tokens)
            weights = (_COMMON_WORD / (_COMMON_WORD + frequencies)).astype(np.float32)
            vectors = self.basis.vectors(self._source, phrases) * weights[:, None]
            self._words.update(zip(new, vectors, strict=True))
        return np.stack([self._words[word] for word in words.tolist()])
