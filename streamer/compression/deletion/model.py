"""A small network that tells how likely an editor is to keep each token.

For each style it gives two odds: that the token stays if its head does, and if its head goes.
Chained down the tree, they give the token's own chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamer.compression.deletion.features import token_features
from streamer.compression.request import Style
from streamer.compression.sentence import Sentence

Matrix = NDArray[np.float32]


class Survival(NamedTuple):
    """By token."""

    chance: list[float]
    with_head: list[float]
    without_head: list[float]


@dataclass(frozen=True)
class DeletionModel:
    rows: dict[str, int]
    """Each feature's row of `embeddings`. Row 0 is the bias."""
    embeddings: Matrix
    output: Matrix
    """By hidden unit, style and the head's fate."""

    def survival(self, sentence: Sentence, style: Style) -> Survival:
        rows = [self.rows_of(features) for features in token_features(sentence)]
        starts = [0, *accumulate(map(len, rows[:-1]))]
        hidden = np.add.reduceat(self.embeddings[list(chain(*rows))], starts).clip(min=0)
        logits = (hidden @ self.output[:, list(Style).index(style)]).clip(-9, 9)
        with_head, without_head = (1 / (1 + np.exp(-logits))).T.tolist()
        chance = [1.0] * len(sentence)
        for node in sentence.top_down:
            head = chance[node.head.at]
            chance[node.at] = head * with_head[node.at] + (1 - head) * without_head[node.at]
        return Survival(chance, with_head, without_head)

    def rows_of(self, features: Sequence[str]) -> list[int]:
        return [0, *sorted(filter(None, map(self.rows.get, features)))]

    def save(self, path: Path) -> None:
        step = np.abs(self.embeddings).max() / 127
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                features=np.frombuffer("\n".join(self.rows).encode(), np.uint8),
                embeddings=(self.embeddings / step).round().astype(np.int8),
                output=self.output * step,
            )

    @classmethod
    def load(cls, path: Path) -> "DeletionModel":
        with np.load(path) as arrays:
            features = arrays["features"].tobytes().decode().split("\n")
            rows = {feature: row for row, feature in enumerate(features, start=1)}
            return cls(rows, arrays["embeddings"].astype(np.float32), arrays["output"])


@cache
def shipped_deletion_model() -> DeletionModel:
    return DeletionModel.load(Path(__file__).with_name("model.npz"))
