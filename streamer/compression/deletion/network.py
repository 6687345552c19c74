"""Runs the fine-tuned encoder. `training/deletion/` defines and trains it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamer.compression.deletion.features import NetworkInput, encode, word_piece_tokenizer
from streamer.models.onnx import open_session

Matrix = NDArray[np.float32]


class Logits(NamedTuple):
    """Each matrix has a row for each pair of tokens in the input."""

    words: Matrix
    """A source word stays, stays if its head does, stays if its head goes, or ends a cut."""
    seams: Matrix
    """The column's source word comes next after the row's."""
    flaws: Matrix
    """The cut between these two tokens of an output breaks it."""


class OnnxNetwork:
    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        names = self._session.get_modelmeta().custom_metadata_map
        pieces, self._features = (
            {name: row for row, name in enumerate(names[key].split("\n"))}
            for key in ("pieces", "features")
        )
        self._tokenizer = word_piece_tokenizer(pieces)

    def run(self, network_input: NetworkInput) -> Logits:
        inputs = encode(network_input, self._tokenizer, self._features)
        outputs = self._session.run(None, {name: array[None] for name, array in inputs.items()})
        return Logits(*(batch[0] for batch in outputs))
