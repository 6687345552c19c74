"""Implements the paper's `ngram` and `syntax` models, which compare the signs of LSH sums."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from storage.arrays import Bytes, Floats, Ints
from storage.blocks import slices
from storage.phrases import MAX_PHRASE_TOKENS
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.settings import Model
from streamer.signatures.projection import estimate_cosine, sign_bits
from streamer.similarity.protocol import PairTable, Similarities
from streamer.text.alignment import align
from streamer.text.phrase_pairs import consistent_pairs
from streamer.text.tokens import Phrase


@dataclass(frozen=True)
class Signatures:
    counts: Ints
    bits: Bytes


class LshModel:
    def __init__(self, corpus: Corpus, features: Model) -> None:
        self._corpus, self._features = corpus, features
        # The shortlist is long because signatures often tie, and are cheap to score.
        self.shortlists: Mapping[Model, int] = {features: 100}
        self._last: tuple[list[Phrase], Signatures] | None = None

    def signatures(self, phrases: Sequence[Phrase]) -> Signatures:
        """Reads each phrase's count and signature. A request asks twice, so the last are kept."""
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
        lengths = np.array([len(phrase) for phrase in pairs.phrases])
        long = np.maximum(lengths[pairs.firsts], lengths[pairs.seconds]) > MAX_PHRASE_TOKENS
        scores = self._compare_whole(pairs)
        for row in np.flatnonzero(long).tolist():
            scores[row] = self._compare_in_pieces(*pairs[row])
        return scores

    def _compare_in_pieces(self, first: Phrase, second: Phrase) -> float:
        """Scores phrases that are too long to have signatures by the mean of their aligned pieces.

        There is no score if they differ in an unknown word, which the mean would overlook.
        """
        differing = [(word,) for word in set(first) ^ set(second)]
        pieces = consistent_pairs(first, second, align(first, second))
        if not (pieces and self.codes(differing).any(axis=1).all()):
            return np.nan
        scores = self._compare_whole(PairTable.of(pieces))
        return np.nan if np.isnan(scores).all() else float(np.nanmean(scores))

    def _compare_whole(self, pairs: PairTable) -> Similarities:
        bits = self.codes(pairs.phrases)
        known = np.count_nonzero(bits, axis=1) > 0  # A file of counts may give no contexts.
        cosines = estimate_cosine(bits[pairs.firsts], bits[pairs.seconds])
        return np.where(known[pairs.firsts] & known[pairs.seconds], cosines, np.nan)

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        return self.signatures(phrases).bits

    def distances(self, codes: Bytes, code: Bytes) -> Floats:
        signatures, query = codes.view(np.uint64), code.view(np.uint64)
        distances: Floats = np.bitwise_count(signatures ^ query) @ np.ones(len(query), np.float32)
        distances[~signatures.any(axis=1)] = 1e9
        return distances
