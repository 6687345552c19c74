"""What an editor would keep of a sentence at a certain length, and whether an output is whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
from scipy.special import expit, log_expit, log_softmax

from streamer.compression.choices import Style
from streamer.compression.deletion.chain import chances_at_length
from streamer.compression.deletion.features import (
    Reading,
    output_reading,
    source_reading,
    wanted_words,
    word_pieces,
)
from streamer.compression.deletion.network import Matrix, Network, dequantize, quantize
from streamer.compression.rendering import Piece
from streamer.compression.sentence import Sentence

SHIPPED_DELETION_MODEL = Path(__file__).with_name("model.npz")
# A word's logits: that it stays (learned, but less sure than the chain), that it stays if its head
# does, that it stays if its head goes, and that a cut stops at it.
OUTPUTS = 4
# Longer cuts are all alike.
SKIPS = 12


@dataclass(frozen=True)
class Survival:
    """By token. Punctuation has even odds."""

    chance: list[float]
    with_head: list[float]
    without_head: list[float]
    next_word: Matrix
    """The log probability that the column's word comes next, if the row's stays.

    Row -1 is the sentence's start, and the column after the last token its end.
    """


class DeletionModel:
    def __init__(
        self, pieces: Sequence[str], features: Sequence[str], weights: Mapping[str, Matrix]
    ) -> None:
        self._pieces = {piece: row for row, piece in enumerate(pieces)}
        self._features = {feature: row for row, feature in enumerate(features)}
        self._weights, self._network = weights, Network(weights)

    def survival(self, sentence: Sentence, style: Style, share: float) -> Survival:
        """For an output with this share of the sentence's words."""
        states = self._token_states(source_reading(sentence, style, share))
        words = np.array([-1, *(node.at for node in sentence.words), len(sentence)])
        own = states[words + 1]
        heads = states[[0, *(node.head.at + 1 for node in sentence.words), 0]]
        hidden = self._network.linear("token_hidden", np.hstack([own, heads])).clip(min=0)
        logits = self._network.linear("token_output", hidden)

        seams = self._seams(own, log_expit(-logits[:, 3]))
        next_word = np.full((len(sentence) + 1,) * 2, -np.inf, np.float32)
        next_word[np.ix_(words[:-1], words[1:])] = seams

        starts = {word.start for word in sentence.written_words}
        counts = [node.at in starts for node in sentence.words]
        length = wanted_words(sentence, share)
        chances = np.full((len(sentence), 3), 0.5)
        chances[words[1:-1], 0] = chances_at_length(np.exp(seams, dtype=float), counts, length)
        chances[words[1:-1], 1:] = expit(logits[1:-1, 1:3].clip(-9, 9))
        chance, with_head, without_head = chances.T.tolist()
        return Survival(chance, with_head, without_head, next_word)

    def flaws(self, pieces: Sequence[Piece]) -> list[float]:
        """For the place before each token and at the end: the chance that grammar breaks there."""
        states = self._token_states(output_reading(pieces))
        hidden = self._network.linear("flaw_hidden", np.hstack([states[:-1], states[1:]]))
        return list(expit(self._network.linear("flaw_output", hidden.clip(min=0))[:, 0]).tolist())

    def _token_states(self, reading: Reading) -> Matrix:
        """Between those of the start and the end."""
        weights, pieces = self._weights, word_pieces(reading.forms, self._pieces)
        marks = np.zeros((len(pieces), len(self._features)), np.float32)
        for row, names in zip(marks[1:], reading.features, strict=False):
            row[[self._features[name] for name in names if name in self._features]] = 1
        sizes = list(map(len, pieces))
        inputs = (
            weights["pieces"][[self._pieces[piece] for piece in chain(*pieces)]]
            + (marks @ weights["features"]).repeat(sizes, axis=0)
            + np.array(reading.lengths, np.float32) @ weights["lengths"]
            + weights["tasks"][reading.task]
        )
        return self._network.encode(inputs)[[0, *accumulate(sizes[:-1])]]

    def _seams(self, words: Matrix, skipped: Matrix) -> Matrix:
        """From each word but the end, to each but the start."""
        before = self._network.linear("seam_before", np.hstack([words[:-1], words[1:]]))
        after = self._network.linear("seam_after", np.hstack([words[1:], words[:-1]]))
        skips = np.arange(len(after)) - np.arange(len(before))[:, None]
        hidden = before[:, None] + after + self._weights["seam_skips"][skips.clip(0, SKIPS - 1)]
        through = skipped[:-1].cumsum()
        scores = hidden.clip(min=0) @ self._weights["seam_output.weight"][0] + through
        return np.asarray(log_softmax(np.where(skips < 0, -np.inf, scores), axis=1))

    def save(self, path: Path) -> None:
        names = {"piece_names": self._pieces, "feature_names": self._features}
        texts = {key: np.array("\n".join(each).encode()) for key, each in names.items()}
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **texts, **quantize(self._weights))

    @classmethod
    def load(cls, path: Path) -> "DeletionModel":
        with np.load(path) as file:
            arrays = dict(file)
        pieces, features = (
            arrays.pop(key).item().decode().split("\n") for key in ("piece_names", "feature_names")
        )
        return cls(pieces, features, dequantize(arrays))


@cache
def shipped_deletion_model() -> DeletionModel:
    return DeletionModel.load(SHIPPED_DELETION_MODEL)
