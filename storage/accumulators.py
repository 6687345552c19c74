"""Encodes each phrase's count and running sums, with the narrowest integers that hold the sums."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from storage.arrays import Bytes, Ints, Mask, inline_kernel, kernel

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
        sizes = np.array([len(value or b"") for value in values], np.int64)
        records = np.frombuffer(b"".join(filter(None, values)), np.uint8)
        _decode(decoded.counts, decoded.sums, records, sizes)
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


@kernel
def _decode(counts: Ints, sums: Ints, records: Bytes, sizes: Ints) -> None:
    end = 0
    for row, size in enumerate(sizes):
        if size:
            start, end = end + counts.itemsize, end + size
            counts[row] = records[end - size : start].view(np.int64)[0]
            width = (end - start) // sums.shape[1]
            if width == 2:
                _widen(sums[row], records[start:end].view(np.int16))
            elif width == 4:
                _widen(sums[row], records[start:end].view(np.int32))
            else:
                _widen(sums[row], records[start:end].view(np.int64))


@inline_kernel
def _widen(sums: Ints, stored: np.ndarray) -> None:
    for bit in range(len(sums)):
        sums[bit] = stored[bit]


@cache
def _layout(width: int, bits: int) -> np.dtype:
    return np.dtype([("count", "<i8"), ("sums", f"<i{width}", bits)])
