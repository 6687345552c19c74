"""A snapshot of the commonest phrases' vectors and signatures. It only shortlists neighbours."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from storage.arrays import Bytes, Floats, Hashes, Ints, kernel, offsets_of
from storage.blocks import slices
from storage.phrases import Phrases, decode_phrase, encode_phrase
from streamer.evidence import Evidence
from streamer.ppmi.svd import Quantized
from streamer.settings import Model
from streamer.similarity.candidates import Candidates
from streamer.text.tokens import Phrase

_STALE_GROWTH = 0.1
_VECTOR_SCALE = 127


@dataclass(frozen=True)
class Index:
    tokens: int  # how many the stream had when this was built
    basis_tokens: int  # names the basis of its vectors
    built_at: float
    floor: int
    texts: Bytes
    offsets: Ints
    fingerprints: Hashes
    counts: Ints
    coded_counts: Ints  # each phrase's count when its codes were worked out
    codes: dict[Model, Bytes]  # by model: signatures, or vectors in 8 bits; zeros if no evidence

    @classmethod
    def build(cls, evidence: Evidence, candidates: Candidates, earlier: Self | None) -> Self:
        """Keeps the earlier codes of the phrases that have hardly grown."""
        phrases, counts = candidates.phrases, candidates.counts
        hashed = Phrases.of(phrases)
        fingerprints, coded_counts = hashed.fingerprints(), np.zeros_like(counts)
        codes = {
            model: np.zeros((len(phrases), encode(evidence, model, []).shape[1]), np.uint8)
            for model in evidence.models
        }
        if earlier:
            _, rows, old_rows = np.intersect1d(
                fingerprints, earlier.fingerprints, return_indices=True
            )
            coded_counts[rows] = earlier.coded_counts[old_rows]
            for model in codes:
                codes[model][rows] = earlier.codes[model][old_rows]
        stale = np.flatnonzero(np.abs(counts - coded_counts) > _STALE_GROWTH * coded_counts)
        stale = stale[np.argsort(hashed.words[stale, 0])]  # neighbours in a segment, for the cache
        coded_counts[stale] = counts[stale]
        for block in slices(len(stale)):
            rows = stale[block]
            for model in codes:
                codes[model][rows] = encode(evidence, model, [phrases[row] for row in rows])
        texts = list(map(encode_phrase, phrases))
        return cls(
            evidence.totals.tokens_ever,
            evidence.basis.tokens if evidence.basis else 0,
            time.time(),
            candidates.floor,
            np.frombuffer(b"".join(texts), np.uint8),
            offsets_of([len(text) for text in texts]),
            fingerprints,
            counts,
            coded_counts,
            codes,
        )

    def phrase(self, row: int) -> Phrase:
        return decode_phrase(self.texts[self.offsets[row] : self.offsets[row + 1]].tobytes())

    def nearest(self, model: Model, code: Bytes, min_count: int) -> Iterator[Phrase]:
        """Phrases from the nearest on, sorted only as far as they are read."""
        codes = self.codes[model][: np.count_nonzero(self.counts >= min_count)]
        if model is Model.PPMI:
            distances = -_cosines(codes.view(np.int8), code.view(np.int8))
        else:
            distances = _hamming(codes.view(np.uint64), code.view(np.uint64))
        low = -np.inf
        for reach in (256, 16_384, len(codes)):
            if len(codes):
                high = np.partition(distances, last := min(reach, len(codes)) - 1)[last]
                rows = np.flatnonzero((distances > low) & (distances <= high))
                yield from map(self.phrase, rows[np.argsort(distances[rows], kind="stable")])
                low = high


def encode(evidence: Evidence, model: Model, phrases: Sequence[Phrase]) -> Bytes:
    if model is not Model.PPMI:
        return evidence.signatures(model, phrases).bits
    vectors = evidence.space.vectors(Phrases.of(phrases))
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-12)
    codes: Bytes = (vectors / peaks * _VECTOR_SCALE).round().astype(np.int8).view(np.uint8)
    return codes


@kernel
def _cosines(vectors: Quantized, query: Quantized) -> Floats:
    """Times the query's length, which changes no order."""
    cosines = np.empty(len(vectors), np.float32)
    for row in range(len(vectors)):
        product = square = np.int32(0)
        for dimension in range(len(query)):
            value = np.int32(vectors[row, dimension])
            product = np.int32(product + value * np.int32(query[dimension]))
            square = np.int32(square + value * value)
        cosines[row] = product / np.sqrt(np.float32(square)) if square else -1e9
    return cosines


def _hamming(signatures: Hashes, query: Hashes) -> Floats:
    distances: Floats = np.bitwise_count(signatures ^ query) @ np.ones(len(query), np.float32)
    distances[~signatures.any(axis=1)] = 1e9
    return distances
