"""Names the array types, and compiles hot loops (kernels) with numba."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.config import reload_config
from numba.extending import intrinsic
from numpy.typing import NDArray

from storage.caches import temporary_cache

Bytes = NDArray[np.uint8]
Ids = NDArray[np.uint32]
Hashes = NDArray[np.uint64]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

F = TypeVar("F", bound=Callable[..., Any])


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    jit = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", **options)
    try:
        return jit(function)
    except RuntimeError:  # numba can write its cache neither beside the code nor in the home.
        os.environ["NUMBA_CACHE_DIR"] = str(temporary_cache() / "kernels")
        reload_config()
        return jit(function)


def kernel(function: F) -> F:
    return cast(F, _compile(function))


def inline_kernel(function: F) -> F:
    """Compiles a small helper into its callers, as a real call counts references to each array."""
    return cast(F, _compile(function, inline="always"))


def leaf_kernel(function: F) -> F:
    """Compiles a helper that makes no array and returns none, and so need count no references."""
    return cast(F, _compile(function, _nrt=False))


def _prefetch(_typing: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        place = context.cast(builder, arguments[1], index, numba.int64)
        address = builder.bitcast(builder.gep(data, [place]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # Read, keep, data.

    return numba.void(array, index), build


prefetch = cast(Callable[[NDArray[Any], Any], None], intrinsic(_prefetch))
"""In a kernel, this starts to load an array's entry, so that several cache misses overlap."""

CACHE_LINE = 64
AHEAD = 48
"""A loop prefetches for the step that is this many ahead."""


@inline_kernel
def bit_at(bits: Bytes, at: Any) -> int:
    """Reads one bit of an array whose bytes hold their lowest bit first."""
    return int(bits[at >> 3] >> (at & 7)) & 1


@kernel
def mix(key: Any, value: Any) -> np.uint64:
    """Folds a value into a 64-bit key, with MurmurHash3's finaliser."""
    mixed = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(value)
    mixed = (mixed ^ (mixed >> np.uint64(33))) * np.uint64(0xFF51AFD7ED558CCD)
    mixed = (mixed ^ (mixed >> np.uint64(33))) * np.uint64(0xC4CEB9FE1A85EC53)
    return mixed ^ (mixed >> np.uint64(33))


def looked_up(table: NDArray[Any], ids: Ids) -> NDArray[Any]:
    """Returns `table[ids]`, several times faster than numpy does with ids of 32 bits."""
    return _look_up(table, ids, np.empty(len(ids), table.dtype))


@kernel
def _look_up(table: NDArray[Any], ids: Ids, found: NDArray[Any]) -> NDArray[Any]:
    for at in range(len(ids)):
        found[at] = table[ids[at]]
    return found


def offsets_of(lengths: Any) -> Ints:
    """Returns where each run starts, and the last ends, if runs of these lengths lie end to end."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets
