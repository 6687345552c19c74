"""Implements the paper's `ngram` and `syntax` models, which compare the signs of LSH sums."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, filterfalse, islice
from math import isnan
from statistics import fmean

import numpy as np

from storage.arrays import Bytes, Floats, Hashes, Ints, kernel
from storage.blocks import blocks, slices
from storage.phrases import MAX_PHRASE_TOKENS
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.settings import Model
from streamer.signatures.projection import sign_bits
from streamer.similarity.protocol import PairTable, Similarities
from streamer.similarity.search import Search, Shortlist
from streamer.similarity.vector_codes import NO_EVIDENCE, estimate_cosine, normalized, rough_cosines
from streamer.text.alignment import align
from streamer.text.phrase_pairs import PhrasePair, consistent_pairs
from streamer.text.tokens import Phrase

_SPARE = 100  # Signatures often tie, and change as a phrase gains a few uses.


@dataclass(frozen=True)
class Signatures:
    counts: Ints
    bits: Bytes


class LshModel:
    def __init__(self, corpus: Corpus, features: Model) -> None:
        self._corpus, self._features = corpus, features
        self._last: tuple[list[Phrase], Signatures] | None = None

    def signatures(self, phrases: Sequence[Phrase]) -> Signatures:
        """Reads each phrase's count and signature. A request asks twice, so the last are kept."""
        if not self._last or self._last[0] != list(phrases):
            self._last = list(phrases), self._read(phrases)
        return self._last[1]

    def _read(self, phrases: Sequence[Phrase]) -> Signatures:
        counts = np.zeros(len(phrases), np.int64)
        bits = np.zeros((len(phrases), self._corpus.recipe.bits // 8), np.uint8)
        for block in slices(len(phrases)):
            rows = lookups.accumulators(self._corpus, self._features, phrases[block])
            counts[block], bits[block] = rows.counts, sign_bits(rows.sums)
        return Signatures(counts, bits)

    def similarities(self, pairs: PairTable) -> Similarities:
        scores = _compare_whole(pairs, self.codes(pairs.phrases))
        if max(map(len, pairs.phrases)) > MAX_PHRASE_TOKENS:
            rows = [(row, pair) for row, pair in enumerate(pairs.listed()) if _is_long(pair)]
            scores[[row for row, _ in rows]] = self._compare_in_pieces([pair for _, pair in rows])
        return scores

    def _compare_in_pieces(self, pairs: Sequence[PhrasePair]) -> list[float]:
        """Scores phrases that are too long to have signatures by the mean of their aligned pieces.

        There is no score if they differ in an unknown word, which the mean would overlook. To find
        such a word, each is compared with itself.
        """
        parts = list(map(_parts, pairs))
        table = PairTable.of([pair for words, pieces in parts for pair in (*words, *pieces)])
        scores, means = iter(_compare_whole(table, self._read(table.phrases).bits).tolist()), []
        for words, pieces in parts:
            is_known = not isnan(sum(islice(scores, len(words))))
            known = list(filterfalse(isnan, islice(scores, len(pieces))))
            means.append(fmean(known) if is_known and known else np.nan)
        return means

    def vectors_of(self, phrases: Sequence[Phrase]) -> Floats:
        """Returns each phrase's sums at unit length. A score estimates the cosine of two."""
        sums = [
            lookups.accumulators(self._corpus, self._features, block).sums.astype(np.float32)
            for block in blocks(phrases)
        ]
        return normalized(np.concatenate(sums))

    @property
    def space(self) -> str:
        recipe = self._corpus.recipe
        return f"{self._features}-{recipe.bits}-{recipe.seed}"

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        return self.signatures(phrases).bits

    def shortlist(self, search: Search, k: int) -> Shortlist:
        table, codes = search.offer.codes(self._features), self.codes(search.phrases)
        return search.best((rough_cosines(table, code) for code in codes), k + k // 4 + _SPARE)


def _compare_whole(pairs: PairTable, bits: Bytes) -> Similarities:
    return _compare(bits.view(np.uint64), pairs.firsts, pairs.seconds)


@kernel
def _compare(signatures: Hashes, firsts: Ints, seconds: Ints) -> Similarities:
    scores = np.empty(len(firsts))
    for pair in range(len(firsts)):
        found = estimate_cosine(signatures[firsts[pair]], signatures[seconds[pair]])
        scores[pair] = found if found > NO_EVIDENCE else np.nan
    return scores


def summed_phrases(pair: PhrasePair) -> list[Phrase]:
    """Lists the phrases whose signatures are read to score a pair."""
    return [*pair, *chain(*chain(*_parts(pair)))] if _is_long(pair) else list(pair)


def _is_long(pair: PhrasePair) -> bool:
    return max(map(len, pair)) > MAX_PHRASE_TOKENS


def _parts(pair: PhrasePair) -> tuple[list[PhrasePair], Sequence[PhrasePair]]:
    """Pairs each word that only one side has with itself, and lists the aligned pieces."""
    first, second = pair
    words: list[PhrasePair] = [((word,), (word,)) for word in set(first) ^ set(second)]
    return words, consistent_pairs(first, second, align(first, second))
