"""Indexes the commonest phrases, to shortlist neighbours that are then scored exactly."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from storage.arrays import Bytes, Floats, Hashes, Ints, Mask, offsets_of
from storage.blocks import slices
from storage.phrases import Phrases, decode_phrase, encode_phrase
from streamer.corpus.corpus import Corpus
from streamer.settings import Model
from streamer.similarity.candidates import Candidates
from streamer.similarity.protocol import SimilarityModel
from streamer.similarity.terms import are_terms
from streamer.text.tokens import Phrase

_STALE_GROWTH = 0.1


@dataclass(frozen=True)
class Index:
    """Holds a row for each phrase, the commonest first, with the phrase's code under each model.

    A code is a signature, or a vector in 8 bits. It is all zeros where there is no evidence.
    """

    tokens: int  # The stream had this many tokens when the index was built.
    basis_tokens: int  # This is the `tokens` of the basis that the `ppmi` codes come from.
    built_at: float
    floor: int
    texts: Bytes
    offsets: Ints
    fingerprints: Hashes
    counts: Ints
    coded_counts: Ints  # Each phrase had this count when its codes were computed.
    are_terms: Mask
    codes: dict[Model, Bytes]
    forgets: int = 0  # The stream had forgotten text this many times.

    @classmethod
    def build(
        cls,
        corpus: Corpus,
        models: Mapping[Model, SimilarityModel],
        basis_tokens: int,
        *,
        earlier: Self | None,
    ) -> Self:
        """Encodes the commonest phrases. Those that have hardly grown keep their earlier codes."""
        candidates = Candidates.for_index(corpus)
        phrases, counts = candidates.phrases, candidates.counts
        hashed = Phrases.of(phrases)
        fingerprints, coded_counts = hashed.fingerprints(), np.zeros_like(counts)
        codes = {
            name: np.zeros((len(phrases), model.codes([]).shape[1]), np.uint8)
            for name, model in models.items()
        }
        whole = np.ones(len(phrases), bool)
        if earlier:
            _, rows, old_rows = np.intersect1d(
                fingerprints, earlier.fingerprints, return_indices=True
            )
            coded_counts[rows] = earlier.coded_counts[old_rows]
            whole[rows] = earlier.are_terms[old_rows]
            for name in codes:
                codes[name][rows] = earlier.codes[name][old_rows]
        stale = np.flatnonzero(np.abs(counts - coded_counts) > _STALE_GROWTH * coded_counts)
        # Phrases with the same first word lie together in a segment, so this order reads faster.
        stale = stale[np.argsort(hashed.words[stale, 0])]
        coded_counts[stale] = counts[stale]
        for block in slices(len(stale)):
            rows = stale[block]
            some = [phrases[row] for row in rows]
            whole[rows] = are_terms(corpus, some)
            for name, model in models.items():
                codes[name][rows] = model.codes(some)
        texts = list(map(encode_phrase, phrases))
        return cls(
            corpus.totals.tokens_ever,
            basis_tokens,
            time.time(),
            candidates.floor,
            np.frombuffer(b"".join(texts), np.uint8),
            offsets_of([len(text) for text in texts]),
            fingerprints,
            counts,
            coded_counts,
            whole,
            codes,
            corpus.totals.forgets,
        )

    def phrase(self, row: int) -> Phrase:
        return decode_phrase(self.texts[self.offsets[row] : self.offsets[row + 1]].tobytes())

    def nearest(self, distances: Floats) -> Iterator[int]:
        """Yields the rows that have a distance, nearest first, sorting only as far as is read."""
        low = -np.inf
        for reach in (256, 16_384, len(distances)):
            if len(distances):
                high = np.partition(distances, last := min(reach, len(distances)) - 1)[last]
                rows = np.flatnonzero((distances > low) & (distances <= high))
                yield from rows[np.argsort(distances[rows], kind="stable")].tolist()
                low = high
