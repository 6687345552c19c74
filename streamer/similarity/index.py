"""Indexes the commonest phrases, to shortlist neighbours that are then scored exactly."""

import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from cachetools import LRUCache

from storage.arrays import Bytes, Hashes, Ints, Mask, kernel, offsets_of
from storage.blocks import slices
from storage.phrases import Phrases, decode_phrase, encode_phrase, hash_words
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.similarity.candidates import Candidates
from streamer.similarity.shapes import KINDS, WORD_KIND, kind_of
from streamer.similarity.terms import are_terms
from streamer.text.tokens import Phrase

_STALE_GROWTH = 0.1
_OFFERS = 16

Encoder = Callable[[Sequence[Phrase]], tuple[Ints, Mapping[str, Bytes]]]
"""Gives phrases' counts, and their codes by name."""


class Part(NamedTuple):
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
    by_fingerprint: Ints  # This order of the rows sorts the fingerprints.
    counts: Ints
    kinds: Bytes
    tested_counts: Ints  # Each phrase had this count when `are_terms` was decided,
    coded_counts: Ints  # and this when its codes were computed.
    coded_states: Ints  # The codes are exact while `_state_of` the corpus is this,
    exact_counts: Ints  # and so is this count.
    are_terms: Mask
    codes: dict[str, Bytes]
    forgets: int = 0  # The stream had forgotten text this many times.
    rows: dict[Part, Ints] = field(default_factory=dict)  # These parts have been filled.
    offers: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(_OFFERS))

    @classmethod
    def of(
        cls,
        candidates: Candidates,
        corpus: Corpus,
        encode: Encoder,
        basis_tokens: int,
        *,
        earlier: Self | None,
    ) -> Self:
        """Lists the candidates, with what an earlier index knew of them."""
        phrases, size = candidates.phrases, len(candidates.phrases)
        texts, fingerprints = list(map(encode_phrase, phrases)), Phrases.of(phrases).fingerprints()
        index = cls(
            corpus.totals.tokens_ever,
            basis_tokens,
            time.time(),
            hash_words(lookups.excerpt_keys(corpus)),
            candidates.floor,
            np.frombuffer(b"".join(texts), np.uint8),
            offsets_of(list(map(len, texts))),
            fingerprints,
            np.argsort(fingerprints),
            candidates.counts,
            kinds=np.zeros(size, np.uint8),
            tested_counts=np.zeros(size, np.int64),
            coded_counts=np.zeros(size, np.int64),
            coded_states=np.zeros(size, np.int64),
            exact_counts=np.zeros(size, np.int64),
            are_terms=np.zeros(size, bool),
            codes={
                name: np.zeros((size, codes.shape[1]), np.uint8)
                for name, codes in encode([])[1].items()
            },
            forgets=corpus.totals.forgets,
        )
        new = np.delete(np.arange(size), index._inherit(earlier) if earlier else [])
        index.kinds[new] = [kind_of(phrases[row]) for row in new.tolist()]
        return index

    def fill(self, part: Part, corpus: Corpus, encode: Encoder) -> bool:
        """Tests and encodes a part's rows that are new or have grown. Says if any were."""
        if part in self.rows:
            return False
        wanted, has_changed = np.isin(self.kinds, list(part.kinds)), False
        for rows, phrases in self._stale(wanted, self.tested_counts):
            self.are_terms[rows], has_changed = are_terms(corpus, phrases), True
        wanted &= self.are_offered | part.with_fragments
        for rows, phrases in self._stale(wanted, self.coded_counts):
            self.exact_counts[rows], codes = encode(phrases)
            self.coded_states[rows], has_changed = _state_of(corpus), True
            for name, table in self.codes.items():
                table[rows] = codes[name]
        self.rows[part] = np.flatnonzero(wanted)
        return has_changed

    @property
    def are_offered(self) -> Mask:
        """Marks the words and the terms. Only an unfiltered search offers the other rows."""
        offered: Mask = self.are_terms | (self.kinds == WORD_KIND)
        return offered

    def outdate(self, corpus: Corpus) -> None:
        """Makes the next `fill` encode again each word and term whose codes are not exact."""
        self.coded_counts[self.are_offered & (self.coded_states != _state_of(corpus))] = 0
        self.rows.clear()

    def are_current(self, rows: Ints, corpus: Corpus) -> Mask:
        """Whether each row's codes were computed from the very text that the corpus has."""
        current: Mask = self.coded_states[rows] == _state_of(corpus)
        return current

    def current_rows(self, phrases: Phrases, corpus: Corpus) -> Ints:
        """Finds each phrase's row, or gives -1 if it has none that is current."""
        columns = self.fingerprints, self.by_fingerprint, self.coded_states
        return _current_rows(phrases.fingerprints(), *columns, _state_of(corpus))

    def is_rough_for(self, corpus: Corpus) -> bool:
        """Whether the index may know other text than the corpus: outside its view, or forgotten."""
        return bool(corpus.unscoped) or self.forgets < corpus.totals.forgets

    def phrase(self, row: int) -> Phrase:
        return decode_phrase(self.texts[self.offsets[row] : self.offsets[row + 1]].tobytes())

    def phrases(self, rows: Ints) -> list[Phrase]:
        return [tuple(text.split(" ")) for text in self.texts_of(rows)]

    def texts_of(self, rows: Ints) -> list[str]:
        """Returns each row's tokens with spaces between."""
        texts = self._joined_texts
        bounds = zip(self.offsets[rows].tolist(), self.offsets[rows + 1].tolist(), strict=True)
        return [texts[start:end].decode() for start, end in bounds]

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
        coding = self.coded_counts, self.coded_states, self.exact_counts
        return [self.kinds, self.tested_counts, self.are_terms, *coding, *codes]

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


def _state_of(corpus: Corpus) -> int:
    """Returns a number that changes whenever the text does, but not when segments merge."""
    totals = corpus.totals
    sizes = totals.tokens, totals.tokens_ever, totals.forgets, totals.removals, len(corpus.parts)
    return hash((*sizes, bool(corpus.unscoped)))


@kernel
def _current_rows(
    wanted: Hashes, fingerprints: Hashes, order: Ints, states: Ints, state: int
) -> Ints:
    rows = np.full(len(wanted), -1)
    for place, fingerprint in enumerate(wanted):
        low, high = 0, len(order)
        while low < high:
            middle = (low + high) // 2
            low, high = (
                (middle + 1, high) if fingerprints[order[middle]] < fingerprint else (low, middle)
            )
        if (
            low < len(order)
            and fingerprints[order[low]] == fingerprint
            and states[order[low]] == state
        ):
            rows[place] = order[low]
    return rows
