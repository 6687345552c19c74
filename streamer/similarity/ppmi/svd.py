"""Computes a randomised, truncated SVD of a sparse matrix that is far wider than it is tall.

Products go a few vectors at a time, so that the rows which they pick stay in the processor's cache.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storage.arrays import CACHE_LINE, Floats, Hashes, Ints, kernel, mix, prefetch
from storage.blocks import slices
from streamer.similarity.ppmi.lanes import LANES, add_scaled, load, store, zero_rows
from streamer.similarity.vector_codes import Quantized

_ROWS_AHEAD = 8
_OVERSAMPLING, _POWER_ITERATIONS = 32, 2
_SEED = np.uint64(4)  # Seeds differ by up to 0.012 in Spearman on the odd lines of the rated sets.


@dataclass(frozen=True)
class SparseColumns:
    height: int
    offsets: Ints
    rows: NDArray[np.int32]
    values: Floats

    def gram_times(self, vectors: Floats) -> Floats:
        """Returns A @ A.T @ vectors, where A is this matrix."""
        product, columns = np.empty_like(vectors), (self.offsets, self.rows, self.values)
        totals = zero_rows(len(self.offsets) - 1)
        for some in slices(vectors.shape[1], LANES):
            rows, width = zero_rows(self.height), vectors[:, some].shape[1]
            rows[:, :width] = vectors[:, some]
            _gather(*columns, rows, totals)
            rows[:] = 0
            _scatter(*columns, totals, rows)
            product[:, some] = rows[:, :width]
        return product

    def quantized_transpose_times(self, vectors: Floats) -> tuple[Quantized, Floats]:
        """Returns A.T @ vectors in 8 bits, with a scale for each row. A is this matrix."""
        return _transpose_times(self.offsets, self.rows, self.values, np.ascontiguousarray(vectors))


def left_singular_vectors(
    matrix: SparseColumns, row_keys: Hashes, row_weights: Floats, rank: int
) -> tuple[Floats, Floats]:
    """Returns the row-weighted matrix's left singular vectors and its non-zero singular values.

    So few iterations leave the result dependent on the random start. Each row's start comes from
    its key and not its position, so that nearly the same rows, in any order, agree on the result.
    """
    from scipy.linalg import qr  # numpy's would work in 64 bits.

    weights = row_weights[:, None]
    span = _random_start(row_keys ^ _SEED, min(matrix.height, rank + _OVERSAMPLING))
    for _ in range(_POWER_ITERATIONS):
        span, _ = qr(weights * matrix.gram_times(weights * span), mode="economic")
    squares, rotation = np.linalg.eigh(span.T @ (weights * matrix.gram_times(weights * span)))
    kept = np.flatnonzero(squares > 1e-5 * squares.max(initial=0))[-rank:]
    return span @ rotation[:, kept], np.sqrt(squares[kept])


@kernel
def combine_rows(
    total: Floats, matrix: Floats | Quantized, rows: NDArray[np.int32], weights: Floats
) -> None:
    """Sets `total` to a weighted sum of rows, read four at a time so that cache misses overlap."""
    total[:] = 0
    fours, flat = len(rows) // 4 * 4, matrix.ravel()
    for at in range(0, fours, 4):
        for later in range(at + _ROWS_AHEAD, min(at + _ROWS_AHEAD + 4, len(rows))):
            for line in range(0, len(total), CACHE_LINE // matrix.itemsize):
                prefetch(flat, rows[later] * len(total) + line)
        a, b, c, d = (
            matrix[rows[at]],
            matrix[rows[at + 1]],
            matrix[rows[at + 2]],
            matrix[rows[at + 3]],
        )
        wa, wb, wc, wd = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
        for i in range(len(total)):
            total[i] += wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i]
    for at in range(fours, len(rows)):
        a, wa = matrix[rows[at]], weights[at]
        for i in range(len(total)):
            total[i] += wa * a[i]


@kernel
def _random_start(keys: Hashes, width: int) -> Floats:
    """Returns a row of numbers between -1 and 1 for each key, which depends on that key alone."""
    start = np.empty((len(keys), width), np.float32)
    for row, key in enumerate(keys):
        for column in range(width):
            start[row, column] = mix(key, column) / 2.0**63 - 1
    return start


@kernel
def _gather(
    offsets: Ints, rows: NDArray[np.int32], values: Floats, vectors: Floats, totals: Floats
) -> None:
    """Sets `totals` to A.T @ vectors."""
    totals[:] = 0
    for column in range(len(totals)):
        total = load(totals, column)
        for at in range(np.uint64(offsets[column]), np.uint64(offsets[column + 1])):
            total = add_scaled(total, values[at], load(vectors, rows[at]))
        store(totals, column, total)


@kernel
def _scatter(
    offsets: Ints, rows: NDArray[np.int32], values: Floats, totals: Floats, product: Floats
) -> None:
    """Adds A @ totals to `product`."""
    for column in range(len(totals)):
        total = load(totals, column)
        for at in range(np.uint64(offsets[column]), np.uint64(offsets[column + 1])):
            store(product, rows[at], add_scaled(load(product, rows[at]), values[at], total))


@kernel
def _transpose_times(
    offsets: Ints, rows: NDArray[np.int32], values: Floats, vectors: Floats
) -> tuple[Quantized, Floats]:
    product = np.empty((len(offsets) - 1, vectors.shape[1]), np.int8)
    scales, total = np.empty(len(product), np.float32), np.empty(vectors.shape[1], np.float32)
    for column in range(len(product)):
        start, end = offsets[column], offsets[column + 1]
        combine_rows(total, vectors, rows[start:end], values[start:end])
        scales[column] = max(np.abs(total).max(), 1e-12) / 127
        product[column] = np.rint(total / scales[column])
    return product, scales
