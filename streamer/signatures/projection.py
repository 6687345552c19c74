"""Projects features onto random vectors, and turns the vectors' sums into bits and cosines.

The vectors are never stored. As in Van Durme and Lall's online LSH, they come from a fixed pool of
normal draws: a feature's key picks four windows of the pool, and its vector is two of them minus
the other two. The result is normal too and has no bias from the pool's mean, and the pool is small
enough to stay in the processor's cache.
"""

from functools import cache
from statistics import NormalDist

import mmh3
import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Ints, kernel

Pool = NDArray[np.int8]

_WINDOWS = 1 << 16
_SCALE = 8  # Draws are integers with this standard deviation. A vector's entries have twice that.


@cache
def make_pool(seed: int, bits: int) -> Pool:
    size = _WINDOWS + bits
    blocks = (mmh3.mmh3_x64_128_digest(b"%d" % block, seed) for block in range(size // 4))
    uniform = np.frombuffer(b"".join(blocks), "<u4")
    levels = range(-5 * _SCALE, 5 * _SCALE)
    steps = [round(NormalDist(sigma=_SCALE).cdf(level + 0.5) * 2**32) for level in levels]
    return (np.searchsorted(steps, uniform) + levels.start).astype(np.int8)


@kernel
def add_feature(sums: Ints, pool: Pool, key: np.uint64, count: int) -> None:
    windows = np.int64(key)
    first, second = pool[windows & 0xFFFF :], pool[(windows >> 16) & 0xFFFF :]
    third, fourth = pool[(windows >> 32) & 0xFFFF :], pool[(windows >> 48) & 0xFFFF :]
    for bit in range(len(sums)):
        sums[bit] += count * np.int16(first[bit] + second[bit] - third[bit] - fourth[bit])


def sign_bits(sums: Ints) -> Bytes:
    """Packs sums into a signature with a 1 for each positive sum, highest bit first."""
    return np.packbits(sums > 0, axis=-1)


def estimate_cosine(first: Bytes, second: Bytes) -> NDArray[np.float64]:
    """Estimates the cosine of two vectors from how many bits of their signatures differ."""
    distance = np.bitwise_count(first ^ second).sum(axis=-1)
    cosine: NDArray[np.float64] = np.cos(np.pi * distance / (8 * first.shape[-1]))
    return cosine
