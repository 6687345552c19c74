"""Finds the gaps at which sentences start, with a linear model over the traits around each gap.

The model reads nothing beyond the gap's own line, and computes with integers alone, so a line is
split in the same way in any batch and on any machine. `training/sentences/` makes its weights.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from streamer.text.traits import Flag, Lexicon, Traits

SHIPPED_MODEL = Path(__file__).with_name("data") / "sentences.npz"
SLOT_BITS = 20

Codes = NDArray[np.uint32]
Places = NDArray[np.intp]

# A feature joins some traits of the pieces near a gap. `l1` and `r1` stand on its left and right,
# `l2` and `r2` beyond those, and `first` follows the last stop before it, `distance` pieces back.
# `line` opens the line. Every feature also has the kind of stop on the left.
_FEATURES = [
    "",
    "l1.tail",
    "l1.tail r1.case",
    "l1.tail r1.head r1.case",
    "l1.tail r1.case r1.opening",
    "l1.tail l1.head l1.case r1.case",
    "l1.tail l1.shape r1.case",
    "l1.tail r1.case r2.word",
    "l1.tail l2.stop l1.case r1.case",
    "l1.tail distance r1.case",
    "l1.word",
    "l1.word l1.case r1.case",
    "l1.word l2.word",
    "l1.word r1.case r1.opening",
    "l1.shape r1.shape",
    "l1.shape l2.tail",
    "l1.shape l2.shape l3.shape",
    "l1.shape l2.shape r1.case",
    "l1.shape distance",
    "l1.case l2.word",
    "l1.shortening l1.case r1.case",
    "l1.shortening r1.case r1.opening",
    "l1.shortening r1.case r1.opening r2.case",
    "l1.shortening r1.case first.case",
    "l1.shortening r1.case distance",
    "l1.shortening r1.case l2.word",
    "l1.shortening r1.case l3.word",
    "l1.shortening l1.case l2.case l2.opening",
    "l1.case r1.case first.case line.case",
    "r1.case r1.opening",
    "r1.case r1.word",
    "r1.case r1.tail r1.shortening",
    "r1.head r1.tail r1.shape",
    "r1.shape r1.tail r2.case",
    "r1.shape r2.shape",
    "l1.glued",
    "l1.glued r1.word",
    "l1.glued r1.opening",
    "l1.glued l1.case l1.shortening",
    "l1.glued l1.case l1.opening",
    "l1.glued l2.word",
]
_OFFSETS = {"l3": -3, "l2": -2, "l1": -1, "r1": 0, "r2": 1}
_DISTANCES = [2, 3, 4, 6, 10]
_GAPS_AT_ONCE = 1 << 10


@dataclass(frozen=True)
class BoundaryModel:
    lexicon: Lexicon
    weights: NDArray[np.int8]
    """A sentence starts at a gap if the weights in its features' slots add up to more than 0."""

    def find_starts(self, table: Codes, pieces: Codes) -> Places:
        """Returns the places of the pieces that start a sentence in the middle of a line."""
        gaps = Gaps(table, pieces)
        starts = [gaps.places[:0]]
        for at in range(0, len(gaps.places), _GAPS_AT_ONCE):
            places = gaps.places[at : at + _GAPS_AT_ONCE]
            starts.append(places[self.weights[gaps.slots(places)].sum(axis=1) > 0])
        return np.concatenate(starts)

    def save(self, path: Path) -> None:
        rows = "\n".join(f"{word} {classes}" for word, classes in sorted(self.lexicon.items()))
        lexicon = np.frombuffer(rows.encode(), np.uint8)
        np.savez_compressed(path, lexicon=lexicon, weights=self.weights)


@cache
def shipped_model() -> BoundaryModel:
    with np.load(SHIPPED_MODEL) as arrays:
        fields = arrays["lexicon"].tobytes().decode().split()
        return BoundaryModel(dict(zip(fields[::2], fields[1::2], strict=True)), arrays["weights"])


class Gaps:
    """Finds the gaps that are worth scoring. A gap has the place of the piece after it.

    Each piece is a row number in `table`, whose rows are `Traits`. The first and the last piece
    must be line ends.
    """

    def __init__(self, table: Codes, pieces: Codes) -> None:
        self._table, self._pieces = table, pieces
        flags = table[:, 0].astype(np.uint8)[pieces]
        ends, stops, closes, opens = ((flags & int(flag)) > 0 for flag in Flag)
        self._line_ends, self._stops = np.flatnonzero(ends), np.flatnonzero(stops)
        self.places = np.flatnonzero((closes[:-1] | opens[1:]) & ~(ends[:-1] | ends[1:])) + 1

    def slots(self, places: Places) -> Codes:
        """Hashes each feature of these gaps to a slot of the weights, with a row for each gap."""
        line = np.searchsorted(self._line_ends, places)
        before, after = self._line_ends[line - 1], self._line_ends[line]
        first = self._stops[np.searchsorted(self._stops, places - 1) - 1] + 1
        near = np.clip(places[:, None] + list(_OFFSETS.values()), before[:, None], after[:, None])
        read = self._pieces[np.column_stack([near, first, before + 1])]
        traits = self._table.take(read, axis=0).reshape(len(places), -1)
        distance = np.searchsorted(_DISTANCES, places - first, side="right").astype(np.uint32)
        rows, factors = _hashing()
        keys: Codes = np.einsum("fpg,fp->gf", np.vstack([traits.T, distance])[rows], factors)
        return keys >> np.uint32(32 - SLOT_BITS)


@cache
def _hashing() -> tuple[Places, Codes]:
    """Returns the traits that each feature joins, and the factors that hash them. 0 pads a row."""
    pieces = [*_OFFSETS, "first", "line"]
    names = [*(f"{piece}.{trait}" for piece in pieces for trait in Traits._fields), "distance"]
    parts = [["l1.stop", *feature.split()] for feature in _FEATURES]
    rows = np.zeros((len(parts), max(map(len, parts))), np.intp)
    factors = np.zeros(rows.shape, np.uint32)
    for number, feature in enumerate(_FEATURES):
        for at, name in enumerate(parts[number]):
            rows[number, at] = names.index(name)
            factors[number, at] = crc32(f"{name} in {feature}".encode()) | 1
    return rows, factors
