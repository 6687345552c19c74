"""Scales vectors to unit length, rounds them to 8 bits for the index, and compares them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Floats, Ints, inline_kernel, kernel

Quantized = NDArray[np.int8]

NO_EVIDENCE = -2.0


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
    for place, row in enumerate(rows):
        product = square = np.int32(0)
        for dimension in range(len(query)):
            value = np.int32(vectors[row, dimension])
            product = np.int32(product + value * np.int32(query[dimension]))
            square = np.int32(square + value * value)
        products[place], squares[place] = product, square
    own_square = max(np.float32(1), (query.astype(np.float32) ** 2).sum())
    for place, square in enumerate(squares):
        products[place] = products[place] / np.sqrt(square * own_square) if square else NO_EVIDENCE
    return products
