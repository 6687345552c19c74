"""Scales vectors to unit length, rounds them to 8 bits for the index, and compares them."""

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Floats, kernel

Quantized = NDArray[np.int8]


def normalized(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return unit


def encode_vectors(vectors: Floats) -> Bytes:
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-12)
    codes: Bytes = (vectors / peaks * 127).round().astype(np.int8).view(np.uint8)
    return codes


def cosine_distances(codes: Bytes, code: Bytes) -> Floats:
    return -_cosines(codes.view(np.int8), code.view(np.int8))


@kernel
def _cosines(vectors: Quantized, query: Quantized) -> Floats:
    """Returns each row's cosine with the query, times the query's length, which keeps the order."""
    cosines = np.empty(len(vectors), np.float32)
    for row in range(len(vectors)):
        product = square = np.int32(0)
        for dimension in range(len(query)):
            value = np.int32(vectors[row, dimension])
            product = np.int32(product + value * np.int32(query[dimension]))
            square = np.int32(square + value * value)
        cosines[row] = product / np.sqrt(np.float32(square)) if square else -1e9
    return cosines
