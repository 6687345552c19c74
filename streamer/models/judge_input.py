"""Lays out what the judge reads: a pair of texts, or a sentence with any number of edits.

The sentence is read once. After it, each edit adds a *seam*: the piece before the edit, the new
pieces, and the piece after it. A seam sees the sentence as that edit alone would leave it, and sees
which pieces the edit removes. Nothing else sees the seam, so no verdict depends on other edits.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from storage.arrays import Floats, Ints

REACH = 32  # pieces that lie further apart count as this far apart
POOLS = 6

_OFFSETS = np.arange(2 * REACH + 1)
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Mark(NamedTuple):
    """An edit as the offsets of the characters that it replaces, and their replacement."""

    start: int
    end: int
    target: str = ""


class Role(IntEnum):
    TEXT = 0
    BEFORE = 1
    NEW = 2
    AFTER = 3


class Sight(IntEnum):
    """How one piece sees another."""

    PLAIN = 0
    REMOVED = 1
    HIDDEN = 2


class JudgeInput(NamedTuple):
    """The network's inputs, under their names there. Each but `places` has a row for each text."""

    pieces: Ints
    roles: Ints
    offsets: Ints
    """How far each piece lies after each other piece."""
    sights: Ints
    pools: Floats
    """For each edit, the weights by which its verdict averages the pieces at `places`."""
    places: Ints
    """The pieces whose last states are needed."""


def pairs_input(pieces: Ints) -> JudgeInput:
    """Lays out pairs of texts that all have the same number of pieces."""
    rows, length = pieces.shape
    offsets = np.repeat(_offsets(np.arange(length), np.arange(length))[None], rows, 0)
    pools = np.zeros((rows, POOLS, 1), np.float32)
    roles, sights = np.zeros_like(pieces), np.zeros_like(offsets)
    return JudgeInput(pieces, roles, offsets, sights, pools, np.zeros(1, np.int64))


def edits_input(tokenizer: Tokenizer, text: str, marks: Sequence[Mark]) -> JudgeInput:
    encoding = tokenizer.encode(_plain(text))
    starts, ends = map(sorted, zip(*encoding.offsets[1:-1], strict=True))
    targets = [target_pieces(tokenizer, mark.target) for mark in marks]
    length = len(encoding)
    size = length + sum(len(target) + 2 for target in targets)
    pieces, roles, order = encoding.ids, [Role.TEXT] * length, np.arange(length)
    offsets, sights = np.zeros((size, size), np.int64), np.full((size, size), Sight.HIDDEN.value)
    offsets[:length, :length], sights[:, :length] = _offsets(order, order), Sight.PLAIN
    pools = np.zeros((len(marks), POOLS, size), np.float32)
    for mark, target, pool in zip(marks, targets, pools, strict=True):
        first, after = 1 + bisect_right(ends, mark.start), 1 + bisect_left(starts, mark.end)
        seam = slice(len(pieces), len(pieces) + len(target) + 2)
        pieces += [pieces[first - 1], *target, pieces[after]]
        roles += [Role.BEFORE, *[Role.NEW] * len(target), Role.AFTER]
        in_output = np.arange(first - 1, first + len(target) + 1)
        moved = np.where(order < after, order, order - after + in_output[-1])
        offsets[seam, :length] = _offsets(in_output, moved)
        offsets[seam, seam] = _offsets(in_output, in_output)
        sights[seam, seam], sights[seam, first:after] = Sight.PLAIN, Sight.REMOVED
        sights[seam, first - 1] = sights[seam, after] = Sight.HIDDEN
        pool[0, seam.start] = pool[1, seam.stop - 1] = pool[2, first] = 1
        pool[3, first - 1] = pool[3, after] = 1 / 2
        pool[4, first:after] = 1 / (after - first)
        pool[5, seam.start + 1 : seam.stop - 1] = 1 / max(len(target), 1)
    rows = np.array(pieces), np.array(roles), offsets, sights, pools.reshape(-1, size)
    return JudgeInput._make([*(each[None] for each in rows), np.arange(size)])


@lru_cache(1 << 12)
def target_pieces(tokenizer: Tokenizer, target: str) -> Sequence[int]:
    return tuple(tokenizer.encode(_plain(target)).ids[1:-1])


def _offsets(rows: Ints, columns: Ints) -> Ints:
    return _OFFSETS.take(rows[:, None] + REACH - columns, mode="clip")


def _plain(text: str) -> str:
    """Lowers the case, and evens out spaces and quotation marks, without moving any character."""
    return "".join(" " if c.isspace() else c.lower()[0] for c in text.translate(_PLAIN_QUOTES))
