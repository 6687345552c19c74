"""Scales vectors to unit length, rounds them to 8 bits for the index, and compares them."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from storage.arrays import Bytes, Floats, Hashes, Ints, inline_kernel, kernel, prefetch

Quantized = NDArray[np.int8]

NO_EVIDENCE = -2.0
_CACHE_LINE, _ROWS_AHEAD = 64, 8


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


def encode_vectors(vectors: Floats) -> Bytes:
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-12)
    codes: Bytes = (vectors / peaks * 127).round().astype(np.int8).view(np.uint8)
    return codes


def cosines(codes: Bytes, rows: Ints, code: Bytes) -> Floats:
    """Compares some rows of the codes with one code. A row of zeros gets less than any cosine."""
    return _cosines(codes.view(np.int8), rows, code.view(np.int8))


@kernel
def _cosines(vectors: Quantized, rows: Ints, query: Quantized) -> Floats:
    products, squares = np.empty(len(rows), np.float32), np.empty(len(rows), np.float32)
    flat = vectors.ravel()
    for place, row in enumerate(rows):
        for ahead in range(0, len(query), _CACHE_LINE):
            prefetch(flat, rows[min(place + _ROWS_AHEAD, len(rows) - 1)] * len(query) + ahead)
        product = square = np.int32(0)
        for dimension in range(len(query)):
            value = np.int32(vectors[row, dimension])
            product = np.int32(product + value * np.int32(query[dimension]))
            square = np.int32(square + value * value)
        products[place], squares[place] = product, square
    own_square = max(np.float32(1), (query.astype(np.float32) ** 2).sum())
    for place, total in enumerate(squares):
        products[place] = products[place] / np.sqrt(total * own_square) if total else NO_EVIDENCE
    return products


def signs_of(codes: Bytes) -> Bytes:
    """Keeps a bit for each dimension, padded to whole words of 64."""
    bits = np.packbits(codes.view(np.int8) > 0, axis=-1)
    padded = np.zeros((*bits.shape[:-1], -(-bits.shape[-1] // 8) * 8), np.uint8)
    padded[..., : bits.shape[-1]] = bits
    return padded


def rough_cosines(signatures: Bytes, signature: Bytes) -> Floats:
    """Goes from -1 to 1 with the share of bits that agree. A row of zeros has no evidence."""
    return _rough_cosines(signatures.view(np.uint64), signature.view(np.uint64))


@kernel
def _rough_cosines(signatures: Hashes, query: Hashes) -> Floats:
    found, step = np.empty(len(signatures), np.float32), np.float32(2 / 64 / len(query))
    for row in range(len(signatures)):
        differing, any_bits = 0, np.uint64(0)
        for at in range(len(query)):
            differing += _bit_count(signatures[row, at] ^ query[at])
            any_bits |= signatures[row, at]
        found[row] = 1 - step * differing if any_bits else NO_EVIDENCE
    return found


def _count_bits(_context: Any, word: Any) -> Any:
    """Gives kernels the processor's instruction that counts the set bits of a word."""
    return numba.int64(word), lambda _context, builder, _signature, given: builder.ctpop(given[0])


_bit_count = cast(Callable[[np.uint64], int], intrinsic(_count_bits))
