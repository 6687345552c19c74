"""Computes the maxout layers of spaCy's networks, which otherwise take half of a parse.

spaCy's own library for products uses no wide instructions on processors that it does not know.
With numpy's, a token's result would depend on how many other tokens are in the batch.
"""

from typing import Any

import numpy as np
from thinc.api import Model

from storage.arrays import Floats, kernel

_INPUTS_A_STEP = 8


def speed_up_maxouts(network: Model[Any, Any]) -> None:
    """Replaces each maxout layer with one that computes the same, and cannot be trained."""
    for layer in list(network.walk()):
        if layer.name == "maxout":
            network.replace_node(layer, _frozen(layer))


def _frozen(layer: Model[Floats, Floats]) -> Model[Floats, Floats]:
    weights, biases = (np.asarray(layer.get_param(name)).T.copy() for name in ("W", "b"))
    return Model("frozen maxout", lambda _, rows, is_train: (maxout(rows, weights, biases), None))


@kernel
def maxout(rows: Floats, weights: Floats, biases: Floats) -> Floats:
    """Gives each unit the greatest of its pieces. `weights` is by input, piece and unit."""
    inputs, pieces, units = weights.shape
    flat = weights.reshape(inputs, pieces * units)
    sums = np.zeros((len(rows), pieces * units), np.float32)
    whole = inputs - inputs % _INPUTS_A_STEP
    # One step's weights stay in the fastest cache for all the rows.
    for first in range(0, whole, _INPUTS_A_STEP):
        for row in range(len(rows)):
            for column in range(pieces * units):
                total = sums[row, column]
                for step in range(_INPUTS_A_STEP):
                    total += rows[row, first + step] * flat[first + step, column]
                sums[row, column] = total
    for at in range(whole, inputs):
        sums += rows[:, at : at + 1] * flat[at]
    best = np.full((len(rows), units), np.finfo(np.float32).min, np.float32)
    for row in range(len(rows)):
        for piece in range(pieces):
            for unit in range(units):
                value = sums[row, piece * units + unit] + biases[piece, unit]
                best[row, unit] = max(best[row, unit], value)
    return best
