"""Predicts which words an editor would keep at a given length, and which cuts leave a flaw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit, log_softmax

from streamer.compression.deletion.chain import chances_at_length
from streamer.compression.deletion.features import proofreading_input, source_input, wanted_words
from streamer.compression.deletion.network import Matrix, OnnxNetwork
from streamer.compression.options import EditOption
from streamer.compression.rendering import Piece
from streamer.compression.style import Style
from streamer.text.parsed import Sentence

SHIPPED_DELETION_MODEL = Path(__file__).with_name("model.onnx")
# The network is too sure of itself on new sentences.
_TEMPERATURE = 1.3


@dataclass(frozen=True)
class Survival:
    """Holds each token's chance of staying in the output. Punctuation has even odds."""

    chance: list[float]
    with_head: list[float]
    """This is the chance if the token's head stays."""
    without_head: list[float]
    """This is the chance if the token's head goes."""
    next_word: Matrix
    """This is the log probability that the column's word comes next, if the row's stays.

    Row -1 is the sentence's start, and the column after the last token its end.
    """


class DeletionModel:
    def __init__(self, path: Path) -> None:
        self._network = OnnxNetwork(path)

    def survival(self, sentence: Sentence, style: Style, share: float) -> Survival:
        """Predicts which tokens stay in an output with this share of the sentence's words."""
        network_input = source_input(sentence, style, share)
        logits, words = self._network.run(network_input), np.array(network_input.firsts)
        seams = log_softmax(logits.seams[:-1, 1:] / _TEMPERATURE, axis=1)
        next_word = np.full((len(sentence) + 1,) * 2, -np.inf, np.float32)
        next_word[np.ix_(words[:-1], words[1:])] = seams

        starts = {word.start for word in sentence.written_words}
        counts = [node.at in starts for node in sentence.words]
        length = wanted_words(sentence, share)
        chances = np.full((len(sentence), 3), 0.5)
        chances[words[1:-1], 0] = chances_at_length(np.exp(seams, dtype=float), counts, length)
        chances[words[1:-1], 1:] = expit(logits.words[1:-1, 1:3].clip(-9, 9))
        chance, with_head, without_head = chances.T.tolist()
        return Survival(chance, with_head, without_head, next_word)

    def flaws(
        self, sentence: Sentence, pieces: Sequence[Piece], cuts: Sequence[EditOption]
    ) -> list[float]:
        """Gives each cut that made this output its chance of having broken the sentence."""
        logits = self._network.run(proofreading_input(sentence, pieces, cuts))
        return list(expit(logits.flaws).tolist())


@cache
def shipped_deletion_model() -> DeletionModel:
    return DeletionModel(SHIPPED_DELETION_MODEL)
