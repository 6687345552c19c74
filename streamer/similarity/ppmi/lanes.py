"""Lets a kernel keep a few floats side by side in the processor's vector registers.

numba keeps a running total of rows in memory instead, which takes several times as long.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, models, register_model

from storage.arrays import CACHE_LINE, Floats

LANES = 32
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(numba.types.Type):
    pass


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_TYPE = _LanesType("Lanes")


def zero_rows(count: int) -> Floats:
    """Returns rows of `LANES` floats, none of which straddles two cache lines."""
    room = np.zeros(count * LANES + CACHE_LINE, np.float32)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + count * LANES].reshape(count, LANES)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], numba.int64)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _load(_typing: Any, rows: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _TYPE(rows, row), build


def _store(_typing: Any, rows: Any, row: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return numba.void(rows, row, lanes), build


def _add_scaled(_typing: Any, total: Any, weight: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[1], ir.IntType(32)(0))
        weights = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        scaled = builder.fmul(weights, arguments[2], flags=["fast"])
        return builder.fadd(arguments[0], scaled, flags=["fast"])

    return _TYPE(total, numba.float32, lanes), build


load = cast(Callable[[Floats, Any], Any], intrinsic(_load))
store = cast(Callable[[Floats, Any, Any], None], intrinsic(_store))
add_scaled = cast(Callable[[Any, Any, Any], Any], intrinsic(_add_scaled))
