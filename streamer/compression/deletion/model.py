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
from scipy.special import expit

from streamer.compression.choices import Style
from streamer.compression.deletion.features import token_features
from streamer.compression.sentence import Sentence

Matrix = NDArray[np.float32]

SHIPPED_DELETION_MODEL = Path(__file__).with_name("model.npz")
LINKS = 6


class Survival(NamedTuple):
    """By token."""

    chance: list[float]
    with_head: list[float]
    without_head: list[float]


@dataclass(frozen=True)
class DeletionModel:
    """A token's features are summed, then mixed with those of the tokens that it is linked to."""

    rows: dict[str, int]
    """Each feature's row of `embeddings`. Row 0 is the bias."""
    embeddings: Matrix
    mixing: Matrix
    output: Matrix
    """Two columns for each style."""

    def survival(self, sentence: Sentence, style: Style) -> Survival:
        rows = [self.rows_of(features) for features in token_features(sentence)]
        starts = [0, *accumulate(map(len, rows[:-1]))]
        own = np.add.reduceat(self.embeddings[list(chain(*rows))], starts).clip(min=0)
        mixed = ((links(sentence) @ own).reshape(len(own), -1) @ self.mixing).clip(min=0)
        logits = (np.hstack([own, mixed]) @ self.output).reshape(len(own), len(Style), 2)
        with_head, without_head = expit(logits[:, list(Style).index(style)].clip(-9, 9)).T.tolist()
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
                step=step,
                mixing=self.mixing,
                output=self.output,
            )

    @classmethod
    def load(cls, path: Path) -> "DeletionModel":
        with np.load(path) as arrays:
            features = arrays["features"].tobytes().decode().split("\n")
            rows = {feature: row for row, feature in enumerate(features, start=1)}
            embeddings = arrays["embeddings"] * arrays["step"]
            return cls(rows, embeddings, arrays["mixing"], arrays["output"])


def links(sentence: Sentence) -> Matrix:
    """`LINKS` rows a token: itself, each neighbour, its head, its dependents and the sentence."""
    size = len(sentence)
    itself = np.eye(size, dtype=np.float32)
    heads = itself[[node.head.at for node in sentence.nodes]]
    kinds: list[NDArray[np.floating]] = [
        itself,
        np.eye(size, k=-1),
        np.eye(size, k=1),
        heads,
        heads.T / 2,
    ]
    return np.hstack([*kinds, np.full((size, size), 1 / size)], dtype=np.float32).reshape(-1, size)


@cache
def shipped_deletion_model() -> DeletionModel:
    return DeletionModel.load(SHIPPED_DELETION_MODEL)
