"""Weights a phrase's contexts by positive pointwise mutual information (PPMI)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from storage.arrays import AHEAD, Floats, Hashes, Ints, inline_kernel, kernel, offsets_of, prefetch
from streamer.corpus.contexts import NEAR, NEARNESS, PLACES, ContextCounts

_PLACE_COUNT = len(PLACES)
_NEAR_TOTAL = 2 * float(NEARNESS.sum())
_LEAST_RATIO = 2  # A context counts once it is this many times likelier than by chance.
_ADJACENT_WEIGHT = 0.7

Columns = NDArray[np.int32]


@dataclass(frozen=True)
class Weights:
    """Holds a sparse row of weights for each phrase. A row has unit length, or is empty."""

    offsets: Ints
    columns: Columns
    values: Floats

    def strongest(self, count: int) -> "Weights":
        """Keeps about this many of each row's highest weights."""
        kept = np.ones(len(self.values), bool)
        for row in np.flatnonzero(np.diff(self.offsets) > count):
            run = slice(self.offsets[row], self.offsets[row + 1])
            kept[run] = self.values[run] >= np.partition(self.values[run], -count)[-count]
        return Weights(offsets_of(kept)[self.offsets], self.columns[kept], self.values[kept])


@dataclass(frozen=True)
class Contexts:
    """Lists the words that count as contexts. Each has three columns: left, right and near."""

    words: Hashes
    counts: Ints

    def __len__(self) -> int:
        return _PLACE_COUNT * len(self.words)

    def with_counts(self, counts: Ints) -> "Contexts":
        """Returns the same words with other counts, and shares the table that finds them."""
        other = Contexts(self.words, counts)
        vars(other)["_table"] = self._table
        return other

    def weigh(self, parts: Sequence[ContextCounts], phrase_count: int) -> Weights:
        """Adds up the segments' counts for each phrase, and turns them into weights."""
        counted = ContextCounts.concatenate(parts)
        runs = counted.owners, counted.occurrences, counted.offsets, counted.words, counted.counts
        return Weights(
            *_weigh(phrase_count, *runs, self._table, self.words, self._expected, self._tally)
        )

    @cached_property
    def _table(self) -> Columns:
        return _open_table(self.words)

    @cached_property
    def _tally(self) -> Floats:
        """`_weigh` adds up counts here, and leaves it all zeros again."""
        return np.zeros((len(self.words), _PLACE_COUNT), np.float32)

    @cached_property
    def _expected(self) -> Floats:
        return (_LEAST_RATIO * self.counts / max(1, self.counts.sum())).astype(np.float32)


@kernel
def _open_table(words: Hashes) -> Columns:
    table = np.full(8 << int(np.log2(len(words) + 1)), -1, np.int32)
    for index, word in enumerate(words):
        table[_slot(table, words, word)] = index
    return table


@inline_kernel
def _slot(table: Columns, words: Hashes, word: np.uint64) -> int:
    mask = len(table) - 1
    slot = int(np.int64(word) & mask)
    while table[slot] >= 0 and words[table[slot]] != word:
        slot = (slot + 1) & mask
    return slot


@kernel
def _weigh(
    phrase_count: int,
    owners: Ints,
    occurrences: Ints,
    runs: Ints,
    seen_words: Hashes,
    counts: Floats,
    table: Columns,
    words: Hashes,
    expected: Floats,
    tally: Floats,
) -> tuple[Ints, Columns, Floats]:
    offsets, room = np.zeros(phrase_count + 1, np.int64), _PLACE_COUNT * len(counts) + 1
    columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
    met = np.empty(min(len(words), len(counts)) + 1, np.int32)
    first_runs, next_runs = np.full(phrase_count, -1), np.empty_like(owners)
    for run in range(len(owners) - 1, -1, -1):
        next_runs[run], first_runs[owners[run]] = first_runs[owners[run]], run
    for phrase, run in enumerate(first_runs):
        met_count, first, total = 0, offsets[phrase], 0
        while run >= 0:
            for row in range(runs[run], runs[run + 1]):
                ahead = seen_words[min(row + AHEAD, len(seen_words) - 1)]
                prefetch(table, np.int64(ahead) & (len(table) - 1))
                word = table[_slot(table, words, seen_words[row])]
                if word >= 0:
                    met[met_count] = word  # This is overwritten unless new, to save a branch.
                    met_count += tally[word, NEAR] == 0
                    for place in range(_PLACE_COUNT):
                        tally[word, place] += counts[row, place]
            total, run = total + occurrences[run], next_runs[run]
        end = first
        for word in met[:met_count]:
            for place in range(_PLACE_COUNT):
                count = tally[word, place] / (_NEAR_TOTAL if place == NEAR else 1)
                ratio, tally[word, place] = count / (total * expected[word]), 0
                columns[end], values[end] = word * _PLACE_COUNT + place, ratio
                end += values[end] > 1
        for at in range(first, end):
            weight = 1 if columns[at] % _PLACE_COUNT == NEAR else _ADJACENT_WEIGHT
            values[at] = weight * np.log(values[at])
        values[first:end] /= np.sqrt((values[first:end] ** 2).sum())
        offsets[phrase + 1] = end
    return offsets, columns[: offsets[-1]].copy(), values[: offsets[-1]].copy()
