"""Projects features onto random vectors, and turns the vectors' sums into bits and cosines.

The vectors are never stored. As in Van Durme and Lall's online LSH, they come from a fixed pool of
normal draws: a feature's key picks four windows of the pool, and its vector is two of them minus
the other two. The result is normal too and has no bias from the pool's mean, and the pool is small
enough to stay in the processor's cache.
"""

from functools import cache
from statistics import NormalDist
from typing import Any

import mmh3
import numpy as np
from numpy.typing import NDArray

from storage.arrays import Bytes, Hashes, Ids, Ints, inline_kernel, kernel

Pool = NDArray[np.int8]

_WINDOWS = 1 << 16
_SCALE = 8  # Draws are integers with this standard deviation. A vector's entries have twice that.
_LARGEST_DRAW = 5 * _SCALE
_FEATURES_IN_16_BITS = 2**15 // (4 * _LARGEST_DRAW)


@cache
def make_pool(seed: int, bits: int) -> Pool:
    size = _WINDOWS + bits
    blocks = (mmh3.mmh3_x64_128_digest(b"%d" % block, seed) for block in range(size // 4))
    uniform = np.frombuffer(b"".join(blocks), "<u4")
    levels = range(-_LARGEST_DRAW, _LARGEST_DRAW)
    steps = [round(NormalDist(sigma=_SCALE).cdf(level + 0.5) * 2**32) for level in levels]
    return (np.searchsorted(steps, uniform) + levels.start).astype(np.int8)


@inline_kernel
def add_feature(sums: NDArray[Any], pool: Pool, key: np.uint64, count: Any) -> None:
    low = np.uint64(_WINDOWS - 1)
    first, second = key & low, key >> np.uint64(16) & low
    third, fourth = key >> np.uint64(32) & low, key >> np.uint64(48)
    for index in range(len(sums)):
        bit = np.uint64(index)  # numba would test a signed index for being negative.
        ahead = np.int8(pool[first + bit] - pool[third + bit])
        behind = np.int8(pool[second + bit] - pool[fourth + bit])
        sums[bit] += count * np.int16(ahead + behind)


@kernel
def add_features(sums: Ints, pool: Pool, keys: Hashes, counts: Ids) -> None:
    """Adds many features. Most are first summed in 16 bits, which is four times as quick."""
    narrow, room = np.zeros(len(sums), np.int16), _FEATURES_IN_16_BITS
    for at in range(len(keys)):
        count = int(np.int64(counts[at]))
        if count > _FEATURES_IN_16_BITS:
            add_feature(sums, pool, keys[at], count)
            continue
        if count > room:
            for bit in range(len(sums)):
                sums[bit], narrow[bit] = sums[bit] + narrow[bit], 0
            room = _FEATURES_IN_16_BITS
        add_feature(narrow, pool, keys[at], np.int16(count))
        room -= count
    for bit in range(len(sums)):
        sums[bit] += narrow[bit]


def sign_bits(sums: Ints) -> Bytes:
    """Packs sums into a signature with a 1 for each positive sum, highest bit first."""
    return np.packbits(sums > 0, axis=-1)
