"""Samples the uses of phrases. A use is the five words on each side of an occurrence.

Occurrences whose words are the same, apart from figures, are one use that repeats. The sample is
the uses with the lowest hashes, so it does not depend on how the text is split among segments.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Hashes, Ids, Ints, kernel, mix, offsets_of
from storage.excerpt import Excerpt
from storage.phrases import Phrases
from storage.suffixes import EDGE_ID

REACH = 5
UNLISTED = 0xFFFF
"""This stands for a word that the vocabulary lacks, and for the places beyond a sentence's edge."""

Words = NDArray[np.uint16]

_FIGURE = np.uint64(1)


@dataclass(frozen=True)
class Uses:
    """Has a row for each use, in order of phrase and then of hash."""

    phrase_count: int
    limit: int  # No phrase has more rows than this.
    keys: Ints  # The phrase's number is in the high 32 bits, and the use's hash in the low.
    repeats: Ints
    places: Ints  # Uses that are close in the text are close in this order.
    words: Words  # Use, side and distance lead to a row of the vocabulary.

    @classmethod
    def in_excerpt(cls, excerpt: Excerpt, phrases: Phrases, vocabulary: Hashes, limit: int) -> Self:
        """The vocabulary is in ascending order, and has fewer than `UNLISTED` words."""
        found, ranges = excerpt.search(phrases)
        lexicon, offsets = found.lexicon, offsets_of(ranges.counts)
        is_figure = lexicon.text[lexicon.offsets[:-1]] - np.uint8(ord("0")) < 10
        hashes = np.where(is_figure, _FIGURE, lexicon.hashes)
        hashed = _hash(
            found.tokens, found.positions, hashes, ranges.starts, offsets, ranges.lengths
        )
        for start, end in pairwise(offsets.tolist()):
            hashed[start:end].sort()
        keys, repeats, places = _lowest(hashed, offsets, limit)
        ids = np.searchsorted(lexicon.hashes, vocabulary) % len(lexicon)
        known, rows = lexicon.hashes[ids] == vocabulary, np.full(len(lexicon), UNLISTED, np.uint16)
        rows[ids[known]] = np.flatnonzero(known)
        words = _around(found.tokens, rows, places, ranges.lengths[keys >> 32])
        return cls(len(phrases), limit, keys, repeats, places, words)

    @classmethod
    def merge(cls, parts: Sequence["Uses"], phrase_count: int, limit: int) -> Self:
        if not parts:
            keys, repeats, places = np.zeros((3, 0), np.int64)
            return cls(phrase_count, limit, keys, repeats, places, np.zeros((0, 2, REACH), "u2"))
        keys = np.concatenate([part.keys for part in parts])
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        repeats = np.add.reduceat(np.concatenate([part.repeats for part in parts])[order], firsts)
        owners = keys[order[firsts]] >> 32
        ranks = np.arange(len(owners)) - offsets_of(np.bincount(owners))[owners]
        rows = order[firsts[ranks < limit]]
        starts = offsets_of([part.places.max(initial=0) + 1 for part in parts])
        places = np.concatenate([part.places + at for part, at in zip(parts, starts, strict=False)])
        words = np.concatenate([part.words for part in parts]).take(rows, axis=0)
        return cls(phrase_count, limit, keys[rows], repeats[ranks < limit], places[rows], words)

    def __add__(self, other: "Uses") -> "Uses":
        return Uses.merge([self, other], self.phrase_count, self.limit)

    def offsets(self) -> Ints:
        """Returns where each phrase's rows start, and where the last one's end."""
        return np.searchsorted(self.keys, np.arange(self.phrase_count + 1) << 32)

    def by_phrase(self) -> list[Words]:
        return np.split(self.words, self.offsets()[1:-1])

    def shared_with(self, other: "Uses") -> Ints:
        """Counts each phrase's uses that both samples hold."""
        shared = np.intersect1d(self.keys, other.keys, assume_unique=True)
        return np.bincount(shared >> 32, minlength=self.phrase_count)

    def sampled_shares(self) -> NDArray[np.float64]:
        """Estimates the share of each phrase's uses that the sample holds, by its highest hash."""
        offsets, shares = self.offsets(), np.ones(self.phrase_count)
        full = np.diff(offsets) == self.limit
        shares[full] = (self.keys[offsets[1:][full] - 1] % 2**32 + 1) / 2**32
        return shares


@kernel
def _hash(
    tokens: Ids, positions: Ids, hashes: Hashes, starts: Ints, offsets: Ints, lengths: Ints
) -> Hashes:
    """Packs each occurrence as the hash of its use in the high 32 bits, and its position."""
    hashed, outer = np.empty(offsets[-1], np.uint64), np.empty((256, 2), np.uint32)
    for phrase in range(len(starts)):
        found = positions[starts[phrase] :][: offsets[phrase + 1] - offsets[phrase]]
        for first in range(0, len(found), len(outer)):
            some = found[first : first + len(outer)]
            for row, position in enumerate(some):  # A separate loop lets the cache misses overlap.
                outer[row, 0] = tokens[max(0, position - REACH)]
                outer[row, 1] = tokens[min(len(tokens) - 1, position + REACH)]
            for row, position in enumerate(some):
                key = np.uint64(0)
                for at, step in ((position - 1, -1), (position + lengths[phrase], 1)):
                    for distance in range(REACH):
                        word = tokens[at + step * distance]
                        key = key * np.uint64(0x9E3779B97F4A7C15) + hashes[word]
                        if word == EDGE_ID:
                            break
                high = mix(key, 0) >> np.uint64(32) << np.uint64(32)
                hashed[offsets[phrase] + first + row] = high | np.uint64(position)
    return hashed


@kernel
def _lowest(hashed: Hashes, offsets: Ints, limit: int) -> tuple[Ints, Ints, Ints]:
    """Returns the key, repeats and first position of each phrase's first `limit` uses."""
    keys, repeats, positions = np.empty((3, min(len(hashed), limit * len(offsets))), np.int64)
    size = 0
    for phrase in range(len(offsets) - 1):
        full = size + limit
        for packed in hashed[offsets[phrase] : offsets[phrase + 1]]:
            key = phrase << 32 | np.int64(packed >> np.uint64(32))
            if size and keys[size - 1] == key:
                repeats[size - 1] += 1
            elif size == full:
                break
            else:
                keys[size], repeats[size], positions[size] = key, 1, np.int64(packed) & 0xFFFFFFFF
                size += 1
    return keys[:size], repeats[:size], positions[:size]


@kernel
def _around(tokens: Ids, rows: Words, positions: Ints, lengths: Ints) -> Words:
    words = np.full((len(positions), 2, REACH), UNLISTED, np.uint16)
    for use, position in enumerate(positions):
        for side, (at, step) in enumerate(((position - 1, -1), (position + lengths[use], 1))):
            for distance in range(REACH):
                word = tokens[at + step * distance]
                words[use, side, distance] = rows[word]
                if word == EDGE_ID:
                    break
    return words
