"""Runs the network that says whether a sentence of one report supports or denies another's.

It is a pretrained entailment network from the hub, plus a small shipped change that
`training/entailment/` learned from pairs of reports. The hub has only the weights, so they are put
into a graph here.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax

from storage.arrays import Floats
from streamer.models.hub import HubModel

_WEIGHTS, _TOKENIZER = "model.safetensors", "tokenizer.json"
DEBERTA = HubModel(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    checksums={
        _WEIGHTS: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        _TOKENIZER: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    },
    setting="entailment",
)
SHIPPED_TUNING = Path(__file__).with_name("entailment.safetensors")
LINEAR_PARTS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "merge": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")

_GRAPH = Path(__file__).with_name("entailment.onnxtxt")
_LAYERS, _HEADS = 12, 12
_BLOCK = 128  # This many weights share one scale.
_NO_DISTANCE = 256  # This row of the table of distances stands for a piece's own place.
_REACH = 128  # The network tells distances apart exactly up to here.
_MOST_PIECES = 192
_REMEMBERED_PAIRS = 4_096


class Stance(IntEnum):
    """What a witness says of a claim. The last three are conflicts, named by what differs."""

    SUPPORTS = 0
    SILENT = 1
    FACT = 2
    NUMBER = 3
    NAME = 4


class EntailmentModel:
    def __init__(self, folder: Path) -> None:
        from onnx import numpy_helper, parser
        from safetensors import safe_open
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        from streamer.models.onnx import open_session

        file: Any = safe_open(folder / _WEIGHTS, "numpy")
        # The table of words is half of the file. It stays on disk, and its rows are read as needed.
        self._words = file.get_slice("deberta.embeddings.word_embeddings.weight")
        start, layer, end = _GRAPH.read_text("utf-8").split("# ---")
        layers = (
            layer.replace("_NEXT", f"_{n + 1}").replace("_N", f"_{n}") for n in range(_LAYERS)
        )
        model = parser.parse_model("".join([start, *layers, end]))
        model.graph.initializer.extend(
            numpy_helper.from_array(array, name)
            for name, array in _weights(file, load_file(SHIPPED_TUNING))
        )
        self._session = open_session(model.SerializeToString(), without=("SkipLayerNormFusion",))
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_PIECES)
        self.stances = lru_cache(_REMEMBERED_PAIRS)(self._stances)

    def _stances(self, witness: str, claim: str) -> Floats:
        """Gives the probability of each `Stance`."""
        first, second = (each.translate(PLAIN_QUOTES) for each in (witness, claim))
        pieces = self._tokenizer.encode(first, second).ids
        places, reach = np.arange(len(pieces)), min(len(pieces), _REACH)
        offsets = (places[:, None] - places).clip(-reach, reach) + reach
        inputs = {
            "words": np.concatenate([self._words[at : at + 1] for at in pieces], dtype=np.float32),
            "offsets": np.repeat(offsets[None], _HEADS, 0),
            "reach": np.array([_REACH - reach, _REACH + reach + 1]),
        }
        [[logits]] = self._session.run(None, inputs)
        return np.asarray(softmax(logits))


def _weights(file: Any, tuning: dict[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """Yields the tuned weights under their names in the graph, with the large ones in 8 bits."""

    def tensor(name: str) -> Floats:
        return np.asarray(tuning[name] if name in tuning else file.get_tensor(name), np.float32)

    def read(name: str) -> tuple[Floats, Floats]:
        change = tensor(f"{name}.up") @ tensor(f"{name}.down") if f"{name}.up" in tuning else 0
        return tensor(f"{name}.weight") + change, tensor(f"{name}.bias")

    def as_stored(ours: str, theirs: str, suffix: str = "") -> Iterator[tuple[str, np.ndarray]]:
        return zip((f"{ours}_weight{suffix}", f"{ours}_bias{suffix}"), read(theirs), strict=True)

    yield from as_stored("words_norm", "deberta.embeddings.LayerNorm")
    yield from as_stored("pool", "pooler.dense")
    yield from as_stored("classifier", "classifier")
    table = tensor("deberta.encoder.rel_embeddings.weight")
    table = table[_NO_DISTANCE - _REACH : _NO_DISTANCE + _REACH + 1]
    gain, shift = read("deberta.encoder.LayerNorm")
    distances = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + 1e-7)
    distances = distances * gain + shift
    for n in range(_LAYERS):
        layer = f"deberta.encoder.layer.{n}"
        yield from as_stored("merge_norm", f"{layer}.attention.output.LayerNorm", f"_{n}")
        yield from as_stored("narrow_norm", f"{layer}.output.LayerNorm", f"_{n}")
        for ours, theirs in LINEAR_PARTS.items():
            weight, bias = read(f"{layer}.{theirs}")
            blocks = weight.reshape(len(weight), -1, _BLOCK)
            steps = np.abs(blocks).max(2) / 127
            yield f"{ours}_{n}", np.rint(blocks / steps[..., None] + 128).astype(np.uint8)
            yield from [(f"{ours}_steps_{n}", steps), (f"{ours}_bias_{n}", bias)]
            if ours in ("query", "key"):
                projected = (distances @ weight.T + bias).T
                yield f"distance_{ours}_{n}", projected.reshape(_HEADS, -1, len(distances))


@cache
def load_entailment(folder: Path | None) -> EntailmentModel:
    """Loads the network from a folder, or else from the cache. All threads share one copy."""
    return EntailmentModel(DEBERTA.locate(folder))
