"""Indexes the commonest phrases, to shortlist neighbours that are then scored exactly."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from storage.arrays import Bytes, Hashes, Ints, Mask, offsets_of
from storage.blocks import slices
from storage.phrases import Phrases, decode_phrase, encode_phrase, hash_words
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.similarity.candidates import Candidates
from streamer.similarity.shapes import KINDS, WORD_KIND, kind_of
from streamer.similarity.terms import are_terms
from streamer.text.tokens import Phrase

_STALE_GROWTH = 0.1

Encoders = Mapping[str, Callable[[Sequence[Phrase]], Bytes]]


@dataclass(frozen=True)
class Part:
    """Names the rows that a search reads: the words, and the whole terms of some kinds."""

    kinds: frozenset[int] = frozenset(range(len(KINDS)))
    with_fragments: bool = False


ALL_TERMS, ALL_ROWS = Part(), Part(with_fragments=True)


@dataclass(frozen=True)
class Index:
    """Holds a row for each phrase, the commonest first, with the phrase's code under each model.

    A code is a signature, or a vector in 8 bits. It is all zeros where there is no evidence.
    Rows are tested and encoded only when `fill` is asked for a part that has them.
    """

    tokens: int  # The stream had this many tokens when the index was built.
    basis_tokens: int  # This is the `tokens` of the basis that the `ppmi` codes come from.
    built_at: float
    segments: Hashes  # These are the hashed names of the segments that held the text.
    floor: int
    texts: Bytes
    offsets: Ints
    fingerprints: Hashes
    counts: Ints
    kinds: Bytes
    tested_counts: Ints  # Each phrase had this count when `are_terms` was decided,
    coded_counts: Ints  # and this when its codes were computed.
    are_terms: Mask
    codes: dict[str, Bytes]
    forgets: int = 0  # The stream had forgotten text this many times.
    rows: dict[Part, Ints] = field(default_factory=dict)  # These parts have been filled.
    tables: dict[tuple[Part, str], Bytes] = field(default_factory=dict)  # Searches keep these.

    @classmethod
    def of(
        cls,
        candidates: Candidates,
        corpus: Corpus,
        encoders: Encoders,
        basis_tokens: int,
        *,
        earlier: Self | None,
    ) -> Self:
        """Lists the candidates, with what an earlier index knew of them."""
        phrases, size = candidates.phrases, len(candidates.phrases)
        texts = list(map(encode_phrase, phrases))
        index = cls(
            corpus.totals.tokens_ever,
            basis_tokens,
            time.time(),
            hash_words(lookups.excerpt_keys(corpus)),
            candidates.floor,
            np.frombuffer(b"".join(texts), np.uint8),
            offsets_of(list(map(len, texts))),
            Phrases.of(phrases).fingerprints(),
            candidates.counts,
            kinds=np.zeros(size, np.uint8),
            tested_counts=np.zeros(size, np.int64),
            coded_counts=np.zeros(size, np.int64),
            are_terms=np.zeros(size, bool),
            codes={
                name: np.zeros((size, encode([]).shape[1]), np.uint8)
                for name, encode in encoders.items()
            },
            forgets=corpus.totals.forgets,
        )
        new = np.delete(np.arange(size), index._inherit(earlier) if earlier else [])
        index.kinds[new] = [kind_of(phrases[row]) for row in new.tolist()]
        return index

    def fill(self, part: Part, corpus: Corpus, encoders: Encoders) -> bool:
        """Tests and encodes a part's rows that are new or have grown. Says if any were."""
        if part in self.rows:
            return False
        wanted, has_changed = np.isin(self.kinds, list(part.kinds)), False
        for rows, phrases in self._stale(wanted, self.tested_counts):
            self.are_terms[rows], has_changed = are_terms(corpus, phrases), True
        wanted &= self.are_terms | (self.kinds == WORD_KIND) | part.with_fragments
        for rows, phrases in self._stale(wanted, self.coded_counts):
            for name, encode in encoders.items():
                self.codes[name][rows], has_changed = encode(phrases), True
        self.rows[part] = np.flatnonzero(wanted)
        return has_changed

    def phrase(self, row: int) -> Phrase:
        return decode_phrase(self.texts[self.offsets[row] : self.offsets[row + 1]].tobytes())

    def phrases(self, rows: Ints) -> list[Phrase]:
        return list(map(decode_phrase, self.texts_of(rows)))

    def texts_of(self, rows: Ints) -> list[bytes]:
        texts = self._joined_texts
        bounds = zip(self.offsets[rows].tolist(), self.offsets[rows + 1].tolist(), strict=True)
        return [texts[start:end] for start, end in bounds]

    @cached_property
    def _joined_texts(self) -> bytes:
        return self.texts.tobytes()

    def _inherit(self, earlier: Self) -> Ints:
        """Copies the rows that an earlier index has too, and returns them."""
        _, rows, old = np.intersect1d(self.fingerprints, earlier.fingerprints, return_indices=True)
        for own, other in zip(self._columns, earlier._columns, strict=True):
            own[rows] = other[old]
        return rows

    @property
    def _columns(self) -> list[np.ndarray]:
        codes = (self.codes[name] for name in sorted(self.codes))
        return [self.kinds, self.tested_counts, self.coded_counts, self.are_terms, *codes]

    def _stale(self, wanted: Mask, earlier_counts: Ints) -> Iterator[tuple[Ints, list[Phrase]]]:
        """Yields the wanted rows whose counts have moved, and then notes their counts."""
        moved = np.abs(self.counts - earlier_counts) > _STALE_GROWTH * earlier_counts
        stale = np.flatnonzero(wanted & moved)
        phrases = self.phrases(stale)
        # Phrases with the same first word lie together in a segment, so this order reads faster.
        order = np.argsort(hash_words(phrase[0] for phrase in phrases))
        for block in slices(len(order)):
            rows = stale[order[block]]
            yield rows, [phrases[at] for at in order[block].tolist()]
            earlier_counts[rows] = self.counts[rows]
