"""Encodes each phrase's count and running sums, with the narrowest integers that hold the sums."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from storage.arrays import Ints, Mask

_WIDTHS = (2, 4, 8)


@dataclass(frozen=True)
class Accumulators:
    """Each row holds one phrase's count and sums. A count of 0 marks a phrase with no record."""

    counts: Ints
    sums: Ints

    @classmethod
    def zeros(cls, phrases: int, bits: int) -> Self:
        return cls(np.zeros(phrases, np.int64), np.zeros((phrases, bits), np.int64))

    @classmethod
    def decode(cls, values: Sequence[bytes | None], bits: int) -> Self:
        """Reads stored records, whose lengths show their integer width. None gives zeros."""
        decoded = cls.zeros(len(values), bits)
        for width in _WIDTHS:
            layout = _layout(width, bits)
            size = layout.itemsize
            if rows := [row for row, value in enumerate(values) if value and len(value) == size]:
                records = np.frombuffer(b"".join([values[row] or b"" for row in rows]), layout)
                decoded.counts[rows], decoded.sums[rows] = records["count"], records["sums"]
        return decoded

    def encode(self) -> list[bytes]:
        peaks = np.maximum(self.sums.max(axis=1), -self.sums.min(axis=1))
        widths = np.where(peaks < 1 << 15, 2, np.where(peaks < 1 << 31, 4, 8))
        values = np.empty(len(self.counts), object)
        for width in _WIDTHS:
            rows = np.flatnonzero(widths == width)
            records = np.empty(len(rows), _layout(width, self.sums.shape[1]))
            records["count"], records["sums"] = self.counts[rows], self.sums[rows]
            values[rows] = records.view(f"V{records.itemsize}").astype(object)
        return list(values)

    def __getitem__(self, chosen: slice | Ints | Mask) -> "Accumulators":
        return Accumulators(self.counts[chosen], self.sums[chosen])

    def __setitem__(self, chosen: slice | Ints | Mask, other: "Accumulators") -> None:
        self.counts[chosen], self.sums[chosen] = other.counts, other.sums

    def __add__(self, other: "Accumulators") -> "Accumulators":
        return Accumulators(self.counts + other.counts, self.sums + other.sums)

    def __sub__(self, other: "Accumulators") -> "Accumulators":
        return Accumulators(self.counts - other.counts, self.sums - other.sums)


@cache
def _layout(width: int, bits: int) -> np.dtype:
    return np.dtype([("count", "<i8"), ("sums", f"<i{width}", bits)])
