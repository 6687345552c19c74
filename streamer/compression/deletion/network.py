"""Runs the fine-tuned encoder. `benchmarks/deletion_model/` defines and trains it."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamer.compression.deletion.features import Reading, encode

# ONNX Runtime reports its use to Microsoft unless this is set when it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Matrix = NDArray[np.float32]


class Logits(NamedTuple):
    """A row for each of a reading's pairs: a source has `words` and `seams`, an output `flaws`."""

    words: Matrix
    """That the word stays; if its head does; if its head goes; and that a cut stops at it."""
    seams: Matrix
    """That the column's word comes next."""
    flaws: Matrix


class Network:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a sentence is too small to share out
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        names = self._session.get_modelmeta().custom_metadata_map
        self._pieces, self._features = (
            {name: row for row, name in enumerate(names[key].split("\n"))}
            for key in ("pieces", "features")
        )

    def read(self, reading: Reading) -> Logits:
        inputs = encode(reading, self._pieces, self._features)
        outputs = self._session.run(None, {name: array[None] for name, array in inputs.items()})
        return Logits(*(batch[0] for batch in outputs))
