"""Scales vectors to unit length, rounds them to 8 bits for the index, and compares them."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from storage.arrays import CACHE_LINE, Bytes, Floats, Hashes, Ints, inline_kernel, kernel, prefetch

Quantized = NDArray[np.int8]

NO_EVIDENCE = -2.0
_ROWS_AHEAD = 8


def normalized(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-12)[..., None]
    return unit


@inline_kernel
def add_scaled(total: Floats, vector: NDArray[Any], weight: float) -> None:
    for dimension in range(len(total)):
        total[dimension] += np.float32(weight) * np.float32(vector[dimension])


@inline_kernel
def scale_to(vector: Floats, length: float) -> None:
    """Gives a vector this length, unless it is all zeros."""
    square = np.float32(0)
    for dimension in range(len(vector)):
        square += vector[dimension] * vector[dimension]
    factor = np.float32(length / max(np.sqrt(square), 1e-12))
    for dimension in range(len(vector)):
        vector[dimension] *= factor


@kernel
def encode_vectors(vectors: Floats) -> Bytes:
    codes = np.empty(vectors.shape, np.int8)
    for row, vector in enumerate(vectors):
        peak = np.float32(1e-12)
        for dimension in range(len(vector)):
            peak = max(peak, abs(vector[dimension]))
        for dimension in range(len(vector)):
            codes[row, dimension] = np.rint(vector[dimension] * (np.float32(127) / peak))
    return codes.view(np.uint8)


@inline_kernel
def cosine(first: Quantized, second: Quantized) -> float:
    """Compares two codes. If either is all zeros, the result is less than any cosine."""
    product = first_square = second_square = np.int32(0)
    for dimension in range(len(first)):
        own, other = np.int32(first[dimension]), np.int32(second[dimension])
        product = np.int32(product + own * other)
        first_square = np.int32(first_square + own * own)
        second_square = np.int32(second_square + other * other)
    squares = np.int64(first_square) * np.int64(second_square)
    return float(product / np.sqrt(squares)) if squares else NO_EVIDENCE


@inline_kernel
def prefetch_row(codes: Quantized, row: int) -> None:
    for line in range(0, codes.shape[1], CACHE_LINE):
        prefetch(codes, row * codes.shape[1] + line)


@kernel
def cosines(codes: Quantized, rows: Ints, code: Quantized) -> Floats:
    found = np.empty(len(rows), np.float32)
    for place, row in enumerate(rows):
        prefetch_row(codes, rows[min(place + _ROWS_AHEAD, len(rows) - 1)])
        found[place] = cosine(codes[row], code)
    return found


@inline_kernel
def differing_bits(first: Hashes, second: Hashes) -> int:
    differing = 0
    for at in range(len(first)):
        differing += bit_count(first[at] ^ second[at])
    return differing


@kernel
def estimate_cosine(first: Hashes, second: Hashes) -> float:
    """Estimates the cosine of two vectors from how many bits of their signatures differ."""
    differing = differing_bits(first, second)
    is_known = first.any() and second.any()  # A file of counts may give no contexts.
    return float(np.cos(np.pi * differing / (64 * len(first)))) if is_known else NO_EVIDENCE


def rough_cosines(signatures: Bytes, signature: Bytes) -> Floats:
    """Goes from -1 to 1 with the share of bits that agree. A row of zeros has no evidence."""
    return _rough_cosines(signatures.view(np.uint64), signature.view(np.uint64))


@kernel
def _rough_cosines(signatures: Hashes, query: Hashes) -> Floats:
    found, step = np.empty(len(signatures), np.float32), np.float32(2 / 64 / len(query))
    for row in range(len(signatures)):
        differing, any_bits = 0, np.uint64(0)
        for at in range(len(query)):
            differing += bit_count(signatures[row, at] ^ query[at])
            any_bits |= signatures[row, at]
        found[row] = 1 - step * differing if any_bits else NO_EVIDENCE
    return found


def _count_bits(_context: Any, word: Any) -> Any:
    """Gives kernels the processor's instruction that counts the set bits of a word."""
    return numba.int64(word), lambda _context, builder, _signature, given: builder.ctpop(given[0])


bit_count = cast(Callable[[np.uint64], int], intrinsic(_count_bits))
