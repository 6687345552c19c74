"""Defines a field that is a numpy array in Python, and lists of numbers in JSON.

numpy is imported on first use, since a client that asks for no vectors should not wait for it.
"""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

_DECIMALS = 6


def _rounded(rows: Any) -> Any:
    import numpy as np

    return np.asarray(rows, np.float64).round(_DECIMALS) + 0.0  # Adding 0 turns -0.0 into 0.0.


if TYPE_CHECKING:
    from storage.arrays import Floats as Matrix
else:
    Matrix = Annotated[
        Any,
        # Rounding at the source keeps JSON short, and gives a client the same array as a store.
        PlainValidator(lambda rows: _rounded(rows).astype("float32")),
        PlainSerializer(lambda rows: _rounded(rows).tolist(), when_used="json"),
        WithJsonSchema({"type": "array", "items": {"type": "array", "items": {"type": "number"}}}),
    ]

__all__ = ["Matrix"]
