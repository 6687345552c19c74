"""Chooses the texts to forget, by their times and sources and by a phrase that they contain."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from storage.arrays import Hashes, Ids, Ints, Mask, kernel, mix
from storage.phrases import Phrases, hash_words
from storage.rows import TextRows
from storage.scope import EVERYTHING, Scope
from storage.segment import Segment
from storage.suffixes import EDGE_ID
from streamer.errors import InputError
from streamer.records import Record
from streamer.text.tokens import Phrase

_HINTS = 1 << 12


class HiddenPhrase(Record):
    """Recognises a phrase without holding its words."""

    length: int
    fingerprint: int
    hint: int  # These few bits of its first word's hash rule out most places.

    @classmethod
    def of(cls, phrase: Phrase) -> Self:
        hashed = Phrases.of([phrase])
        hint = int(hashed.words[0, 0]) % _HINTS
        return cls(length=len(phrase), fingerprint=int(hashed.fingerprints()[0]), hint=hint)

    def places(self, text: TextRows | Segment) -> Ints:
        """Returns a row for each occurrence: its first position, and the one after its last."""
        hashes = text.lexicon.hashes
        firsts = hashes % _HINTS == self.hint
        return _find(text.tokens, hashes, firsts, self.length, np.uint64(self.fingerprint))

    def marks(self, rows: TextRows) -> Mask:
        firsts, lasts = (np.searchsorted(rows.starts, self.places(rows)) - 1).T
        return np.isin(np.arange(len(rows)), firsts[firsts == lasts])


class Selection(Record):
    """Holds only hashes of words and sources, so that it can be kept after they are forgotten."""

    since: int
    until: int
    sources: tuple[int, ...] | None
    phrase: HiddenPhrase | None

    @classmethod
    def of(cls, scope: Scope, containing: Phrase = ()) -> Self:
        if scope.outside or (scope == EVERYTHING and not containing):
            raise InputError("Say what to forget: a time, a source or a phrase.")
        return cls(
            since=scope.since,
            until=scope.until,
            sources=None if scope.sources is None else hash_words(scope.sources).tolist(),
            phrase=HiddenPhrase.of(containing) if containing else None,
        )

    def may_be_in(self, segment: Segment) -> bool:
        """Rules out most segments that have none of the texts, without unpacking them."""
        return bool(
            segment.stamps.runs_between(self.since, self.until)
            and self._are_wanted(segment.stamps.source_names.hashes).any()
            and (not self.phrase or len(self.phrase.places(segment)))
        )

    def marks(self, rows: TextRows) -> Mask:
        chosen = (rows.times >= self.since) & (rows.times < self.until)
        chosen &= self._are_wanted(rows.source_names.hashes)[rows.sources]
        return chosen & self.phrase.marks(rows) if self.phrase and chosen.any() else chosen

    def _are_wanted(self, sources: Hashes) -> Mask:
        if self.sources is None:
            return np.ones(len(sources), bool)
        return np.isin(sources, np.array(self.sources, np.uint64))


@dataclass(frozen=True)
class Amount:
    texts: int = 0
    sentences: int = 0
    tokens: int = 0

    @classmethod
    def selected(cls, selection: Selection, segment: Segment) -> Self:
        if not selection.may_be_in(segment):
            return cls()
        chosen = selection.marks(rows := segment.rows())
        edges = np.searchsorted(np.flatnonzero(rows.tokens == EDGE_ID), rows.starts)
        sentences = int(np.diff(edges)[chosen].sum())
        return cls(
            int(chosen.sum()), sentences, int(np.diff(rows.starts)[chosen].sum()) - sentences
        )

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(
            self.texts + other.texts, self.sentences + other.sentences, self.tokens + other.tokens
        )


@kernel
def _find(tokens: Ids, hashes: Hashes, firsts: Mask, length: int, wanted: np.uint64) -> Ints:
    """Passes over edges, so that a phrase is found even where a sentence was ended inside it."""
    places = [0 for _ in range(0)]
    for start in range(len(tokens)):
        if firsts[tokens[start]] and tokens[start] != EDGE_ID:
            fingerprint, at, left = np.uint64(0), start, length
            while left and at < len(tokens):
                if tokens[at] != EDGE_ID:
                    fingerprint, left = mix(fingerprint, hashes[tokens[at]]), left - 1
                at += 1
            if fingerprint == wanted:
                places.append(start)
                places.append(at)
    return np.array(places, np.int64).reshape(-1, 2)
