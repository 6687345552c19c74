"""A BERT encoder in numpy, and its weights on disk."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import pi, sqrt

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

_ATTENTION_HEADS = 12
# Steps to a row's largest weight. Few distinct values make a small file.
_LEVELS = 31
_STEPS = ".steps"


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Matrix]
    """By their names in torch."""

    def linear(self, name: str, rows: Matrix) -> Matrix:
        return (self.weights[f"{name}.weight"] @ rows.T).T + self.weights[f"{name}.bias"]

    def encode(self, inputs: Matrix) -> Matrix:
        places = self.weights["encoder.embeddings.position_embeddings.weight"][: len(inputs)]
        kind = self.weights["encoder.embeddings.token_type_embeddings.weight"][0]
        states = self._normalize("encoder.embeddings", inputs + places + kind)
        for layer in self._layers():
            attended = self._attend(f"{layer}.attention.self", states)
            states = self._add(f"{layer}.attention.output", attended, states)
            hidden = _gelu(self.linear(f"{layer}.intermediate.dense", states))
            states = self._add(f"{layer}.output", hidden, states)
        return states

    def _layers(self) -> list[str]:
        ending = ".intermediate.dense.bias"
        return sorted(name.removesuffix(ending) for name in self.weights if name.endswith(ending))

    def _attend(self, name: str, states: Matrix) -> Matrix:
        queries, keys, values = (
            self.linear(f"{name}.{part}", states)
            .reshape(len(states), _ATTENTION_HEADS, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = queries @ keys.mT / sqrt(keys.shape[-1])
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed: Matrix = shares @ values / shares.sum(-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _add(self, name: str, change: Matrix, states: Matrix) -> Matrix:
        return self._normalize(name, states + self.linear(f"{name}.dense", change))

    def _normalize(self, name: str, rows: Matrix) -> Matrix:
        standard: Matrix = (rows - rows.mean(-1, keepdims=True)) / rows.std(-1, keepdims=True)
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return standard * scale + shift


def quantize(weights: Mapping[str, Matrix]) -> dict[str, NDArray[np.generic]]:
    """Each large matrix becomes small integers, with a step for each row."""
    arrays: dict[str, NDArray[np.generic]] = dict(weights)
    for name, matrix in weights.items():
        if matrix.size > 100_000:
            steps = np.abs(matrix).max(1, keepdims=True) / _LEVELS
            arrays |= {name: (matrix / steps).round().astype(np.int8), name + _STEPS: steps}
    return arrays


def dequantize(arrays: Mapping[str, Matrix]) -> dict[str, Matrix]:
    return {
        name: array * arrays.get(name + _STEPS, 1)
        for name, array in arrays.items()
        if not name.endswith(_STEPS)
    }


def _gelu(x: Matrix) -> Matrix:
    gate: Matrix = 1 + np.tanh(sqrt(2 / pi) * x * (1 + 0.044715 * x * x))
    return 0.5 * x * gate
