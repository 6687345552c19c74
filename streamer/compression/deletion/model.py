"""What an editor would keep of a sentence at a certain length, and whether an output is whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit, log_softmax

from streamer.compression.deletion.chain import chances_at_length
from streamer.compression.deletion.features import output_reading, source_reading, wanted_words
from streamer.compression.deletion.network import Matrix, Network
from streamer.compression.options import EditOption
from streamer.compression.rendering import Piece
from streamer.compression.style import Style
from streamer.text.parsed import Sentence

SHIPPED_DELETION_MODEL = Path(__file__).with_name("model.onnx")
# The network is too sure of itself on new sentences.
_TEMPERATURE = 1.3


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
    def __init__(self, path: Path) -> None:
        self._network = Network(path)

    def survival(self, sentence: Sentence, style: Style, share: float) -> Survival:
        """For an output with this share of the sentence's words."""
        reading = source_reading(sentence, style, share)
        logits, words = self._network.read(reading), np.array(reading.firsts)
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
        """For each of the cuts that made this output, the chance that it breaks there."""
        logits = self._network.read(output_reading(sentence, pieces, cuts))
        return list(expit(logits.flaws).tolist())


@cache
def shipped_deletion_model() -> DeletionModel:
    return DeletionModel(SHIPPED_DELETION_MODEL)
