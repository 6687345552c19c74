"""The paper's `ngram` and `syntax` models, which compare the signs of LSH sums."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storage.arrays import Bytes, Floats, Ints
from storage.blocks import slices
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.settings import Model
from streamer.signatures.projection import estimate_cosine, sign_bits
from streamer.similarity.protocol import PairTable, Similarities
from streamer.text.tokens import Phrase


@dataclass(frozen=True)
class Signatures:
    counts: Ints
    bits: Bytes


class LshModel:
    spare_candidates = 100  # signatures often tie, and are cheap to score

    def __init__(self, corpus: Corpus, features: Model) -> None:
        self._corpus, self._features = corpus, features
        self._last: tuple[list[Phrase], Signatures] | None = None

    def signatures(self, phrases: Sequence[Phrase]) -> Signatures:
        """The last answer is kept, since a request wants the counts of the phrases it scored."""
        if self._last and self._last[0] == list(phrases):
            return self._last[1]
        counts = np.zeros(len(phrases), np.int64)
        bits = np.zeros((len(phrases), self._corpus.recipe.bits // 8), np.uint8)
        for block in slices(len(phrases)):
            rows = lookups.accumulators(self._corpus, self._features, phrases[block])
            counts[block], bits[block] = rows.counts, sign_bits(rows.sums)
        self._last = list(phrases), Signatures(counts, bits)
        return self._last[1]

    def similarities(self, pairs: PairTable) -> Similarities:
        bits = self.codes(pairs.phrases)
        known = np.count_nonzero(bits, axis=1) > 0  # count files can give a count and no context
        cosines = estimate_cosine(bits[pairs.firsts], bits[pairs.seconds])
        return np.where(known[pairs.firsts] & known[pairs.seconds], cosines, np.nan)

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        return self.signatures(phrases).bits

    def distances(self, codes: Bytes, code: Bytes) -> Floats:
        signatures, query = codes.view(np.uint64), code.view(np.uint64)
        distances: Floats = np.bitwise_count(signatures ^ query) @ np.ones(len(query), np.float32)
        distances[~signatures.any(axis=1)] = 1e9
        return distances
