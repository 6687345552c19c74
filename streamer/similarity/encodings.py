"""Keeps the encoder's vectors of the index's terms, so that a request need not run the network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from storage.arrays import Hashes
from storage.phrases import Phrases
from streamer.models.encoder import WIDTH, PhraseEncoder
from streamer.similarity.vector_codes import Quantized, encode_vectors
from streamer.text.tokens import Phrase, show_phrase


@dataclass(frozen=True)
class Encodings:
    """The fingerprints ascend. The last is no phrase's, so that a search always ends on a row."""

    fingerprints: Hashes = field(default_factory=lambda: ~np.zeros(1, np.uint64))
    codes: Quantized = field(default_factory=lambda: np.zeros((1, WIDTH), np.int8))

    @property
    def has_any(self) -> bool:
        return len(self.codes) > 1

    def of_only(self, phrases: Sequence[Phrase], encoder: Callable[[], PhraseEncoder]) -> Self:
        """Returns a table of these phrases, and encodes those that this one lacks."""
        fingerprints, firsts = np.unique(Phrases.of(phrases).fingerprints(), return_index=True)
        codes = self.codes_of(fingerprints, lambda place: phrases[firsts[place]], encoder)
        last = self.fingerprints[-1:]
        return type(self)(np.append(fingerprints, last), np.vstack([codes, self.codes[-1:]]))

    def codes_of(
        self,
        fingerprints: Hashes,
        phrase_at: Callable[[int], Phrase],
        encoder: Callable[[], PhraseEncoder],
    ) -> Quantized:
        rows = self.fingerprints.searchsorted(fingerprints)
        codes: Quantized = self.codes.take(rows, axis=0)
        if missing := (self.fingerprints[rows] != fingerprints).nonzero()[0].tolist():
            vectors = encoder().vectors([show_phrase(phrase_at(place)) for place in missing])
            codes[missing] = encode_vectors(vectors).view(np.int8)
        return codes
