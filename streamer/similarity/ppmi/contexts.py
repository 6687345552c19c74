"""A phrase's contexts, weighted by positive pointwise mutual information (PPMI)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Floats, Hashes, Ints, inline_kernel, kernel
from streamer.corpus.windows import Windows
from streamer.records import Place

PLACES: tuple[Place, ...] = ("left", "right", "near")
_NEAR, _PLACE_COUNT = 2, 3
_NEARNESS = np.array([1, 0.8, 0.6, 0.5, 0.4], np.float32)
REACH = len(_NEARNESS)
_NEARNESS /= 2 * _NEARNESS.sum()
_LEAST_RATIO = 2  # a context counts once it is this many times likelier than by chance
_ADJACENT_WEIGHT = 0.7

Columns = NDArray[np.int32]


@dataclass(frozen=True)
class Weights:
    """A sparse matrix with a unit row for each phrase, or an empty one."""

    offsets: Ints
    columns: Columns
    values: Floats


@dataclass(frozen=True)
class Contexts:
    """The words that count as contexts. Each has a column for each place."""

    words: Hashes
    counts: Ints

    def __len__(self) -> int:
        return _PLACE_COUNT * len(self.words)

    def weigh(self, windows: Windows) -> Weights:
        sample = windows.offsets, windows.words, windows.weights
        return Weights(*_weigh(*sample, self._table, self.words, self._expected))

    @cached_property
    def _table(self) -> Columns:
        return _open_table(self.words)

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
    rows: Ints,
    windows: Hashes,
    row_weights: Floats,
    table: Columns,
    words: Hashes,
    expected: Floats,
) -> tuple[Ints, Columns, Floats]:
    offsets = np.zeros(len(rows), np.int64)
    room = np.minimum(np.diff(rows) * 2 * (REACH + 1), _PLACE_COUNT * len(words)).sum() + 1
    columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
    tally = np.zeros(_PLACE_COUNT * len(words), np.float32)
    for phrase in range(len(rows) - 1):
        first = end = offsets[phrase]
        for row in range(rows[phrase], rows[phrase + 1]):
            for side in range(2):
                for distance in range(REACH):
                    word = table[_slot(table, words, windows[row, side, distance])]
                    if word < 0:
                        continue
                    column = word * _PLACE_COUNT + _NEAR
                    columns[end] = column  # kept only if new, without a branch
                    end += tally[column] == 0
                    tally[column] += row_weights[row] * _NEARNESS[distance]
                    if distance == 0:
                        columns[end] = column = word * _PLACE_COUNT + side
                        end += tally[column] == 0
                        tally[column] += row_weights[row]
        total, kept = row_weights[rows[phrase] : rows[phrase + 1]].sum(), first
        for column in columns[first:end]:
            ratio = tally[column] / (total * expected[column // _PLACE_COUNT])
            weight = 1 if column % _PLACE_COUNT == _NEAR else _ADJACENT_WEIGHT
            columns[kept], values[kept], tally[column] = column, weight * np.log(ratio), 0
            kept += ratio > 1
        values[first:kept] /= np.sqrt((values[first:kept] ** 2).sum())
        offsets[phrase + 1] = kept
    return offsets, columns[: offsets[-1]], values[: offsets[-1]]
