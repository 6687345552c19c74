"""Holds phrases as arrays of word hashes, the form in which segments are searched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import mmh3
import numpy as np

from storage.arrays import Bytes, Hashes, Ints, Mask, inline_kernel, kernel, mix

MAX_PHRASE_TOKENS = 4
"""Segments are sorted by this many words, and only phrases this short get accumulators."""

_FILTER_BITS = 26


def hash_words(words: Iterable[str]) -> Hashes:
    """Hashes each word to 64 bits. The empty word, which marks a sentence's edge, hashes to 0."""
    digests = b"".join(map(mmh3.mmh3_x64_128_digest, map(str.encode, words)))
    return np.frombuffer(digests, "<u8")[::2].copy()


def encode_phrase(phrase: Sequence[str]) -> bytes:
    """Returns the bytes under which a phrase is stored: its words, with spaces between."""
    return " ".join(phrase).encode()


def decode_phrase(text: bytes) -> tuple[str, ...]:
    return tuple(text.decode().split(" "))


@dataclass(frozen=True)
class Phrases:
    words: Hashes  # Each phrase has one row, padded with zeros.
    lengths: Ints

    @classmethod
    def of(cls, phrases: Sequence[Sequence[str]]) -> Self:
        lengths = np.fromiter(map(len, phrases), np.int64, len(phrases))
        return cls(_pad(hash_words(chain.from_iterable(phrases)), lengths), lengths)

    @classmethod
    def of_words(cls, words: Hashes) -> Self:
        rows = np.zeros((len(words), MAX_PHRASE_TOKENS), np.uint64)
        rows[:, 0] = words
        return cls(rows, np.ones(len(words), np.int64))

    @property
    def used(self) -> Mask:
        """Marks the entries of `words` that are words rather than padding."""
        return np.arange(self.words.shape[1]) < self.lengths[:, None]

    @cached_property
    def has_long(self) -> bool:
        """Whether any phrase has more words than segments are sorted by."""
        is_wide = self.words.shape[1] > MAX_PHRASE_TOKENS
        return is_wide and bool(self.lengths.max(initial=0) > MAX_PHRASE_TOKENS)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, chosen: slice | Ints | Mask) -> "Phrases":
        return Phrases(self.words[chosen], self.lengths[chosen])

    def __add__(self, other: "Phrases") -> "Phrases":
        lengths = np.concatenate([self.lengths, other.lengths])
        words = np.zeros((len(lengths), max(self.words.shape[1], other.words.shape[1])), np.uint64)
        words[: len(self), : self.words.shape[1]] = self.words
        words[len(self) :, : other.words.shape[1]] = other.words
        return Phrases(words, lengths)

    def distinct(self) -> "Phrases":
        """Drops repeated phrases, and sorts the rest roughly as a segment does, for fast search."""
        firsts = np.unique(self.fingerprints(), return_index=True)[1]
        order = self.words[firsts, 0] >> 32 << 32 | self.words[firsts, 1] >> 32
        return self[firsts[np.argsort(order)]]

    def fingerprints(self) -> Hashes:
        return _fingerprints(self.words, self.lengths)


class PhraseFilter:
    """Remembers phrases in fixed memory. It finds all that were added, and a few others too."""

    def __init__(self) -> None:
        self.bits = np.zeros(0, np.uint8)

    def add(self, phrases: Phrases) -> None:
        if not len(self.bits):
            self.bits = np.zeros(1 << (_FILTER_BITS - 3), np.uint8)
        slots = phrases.fingerprints() >> np.uint64(64 - _FILTER_BITS)
        np.bitwise_or.at(self.bits, slots // 8, (1 << slots % 8).astype(np.uint8))


@inline_kernel
def may_hold(bits: Bytes, fingerprint: np.uint64) -> bool:
    slot = np.int64(fingerprint >> np.uint64(64 - _FILTER_BITS))
    return len(bits) > 0 and (bits[slot >> 3] >> (slot & 7)) & 1 == 1


@kernel
def _pad(words: Hashes, lengths: Ints) -> Hashes:
    width = max(MAX_PHRASE_TOKENS, lengths.max() if len(lengths) else 0)
    rows, start = np.zeros((len(lengths), width), np.uint64), 0
    for phrase, length in enumerate(lengths):
        for depth in range(length):
            rows[phrase, depth] = words[start + depth]
        start += length
    return rows


@kernel
def _fingerprints(words: Hashes, lengths: Ints) -> Hashes:
    fingerprints = np.zeros(len(lengths), np.uint64)
    for phrase in range(len(lengths)):
        for word in words[phrase, : lengths[phrase]]:
            fingerprints[phrase] = mix(fingerprints[phrase], word)
    return fingerprints
