"""Runs a pretrained entailment network, which says whether one sentence follows from another.

The judge began as this network, but it was tuned on phrases and edits, and it now calls almost any
two whole sentences different. The hub has only the weights, so they are put into a graph here.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from streamer.models.hub import HubModel

_WEIGHTS, _TOKENIZER = "model.safetensors", "tokenizer.json"
DEBERTA = HubModel(
    "cross-encoder/nli-deberta-v3-xsmall",
    revision="a150876415327c80daeff35ca6f68f5ed8cf5c24",
    checksums={
        _WEIGHTS: "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
        _TOKENIZER: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
    },
    setting="entailment",
)
_GRAPH = Path(__file__).with_name("entailment.onnxtxt")
_LAYERS, _HEADS = 12, 6
_LINEAR_PARTS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "merge": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
_WEIGHT_LEVELS = 63  # With more, processors that lack VNNI would overflow.
_NO_DISTANCE = 256  # This row of the table of distances stands for a piece's own place.
_REACH = 128  # The network tells distances apart exactly up to here.
_MOST_PIECES = 192
_REMEMBERED_PAIRS = 4_096
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Inference(NamedTuple):
    """Gives the log odds that a premise entails a hypothesis, and that it contradicts it."""

    entails: float
    contradicts: float


class EntailmentModel:
    def __init__(self, folder: Path) -> None:
        from onnx import numpy_helper, parser
        from safetensors import safe_open
        from tokenizers import Tokenizer

        from streamer.models.onnx import open_session

        file: Any = safe_open(folder / _WEIGHTS, "numpy")
        # The table of words is most of the file. It stays on disk, and its rows are read as needed.
        self._words = file.get_slice("deberta.embeddings.word_embeddings.weight")
        start, layer, end = _GRAPH.read_text("utf-8").split("# ---")
        layers = (
            layer.replace("_NEXT", f"_{n + 1}").replace("_N", f"_{n}") for n in range(_LAYERS)
        )
        model = parser.parse_model("".join([start, *layers, end]))
        model.graph.initializer.extend(
            numpy_helper.from_array(array, name) for name, array in _weights(file)
        )
        self._session = open_session(model.SerializeToString(), without=("SkipLayerNormFusion",))
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_PIECES)
        self.infer = lru_cache(_REMEMBERED_PAIRS)(self._infer)

    def _infer(self, premise: str, hypothesis: str) -> Inference:
        """Reads one pair alone, since in a batch the other pairs would change its rounding."""
        first, second = (each.translate(_PLAIN_QUOTES) for each in (premise, hypothesis))
        pieces = self._tokenizer.encode(first, second).ids
        places, reach = np.arange(len(pieces)), min(len(pieces), _REACH)
        offsets = (places[:, None] - places).clip(-reach, reach) + reach
        inputs = {
            "words": np.concatenate([self._words[piece : piece + 1] for piece in pieces]),
            "offsets": np.repeat(offsets[None], _HEADS, 0),
            "reach": np.array([_NO_DISTANCE - reach, _NO_DISTANCE + reach + 1]),
        }
        [[[contradiction, entailment, neutral]]] = self._session.run(None, inputs)
        return Inference(
            float(entailment - np.logaddexp(contradiction, neutral)),
            float(contradiction - np.logaddexp(entailment, neutral)),
        )


def _weights(file: Any) -> Iterator[tuple[str, np.ndarray]]:
    """Yields the weights under their names in the graph, with the large ones in 8 bits."""

    def read(name: str) -> tuple[np.ndarray, np.ndarray]:
        return file.get_tensor(f"{name}.weight"), file.get_tensor(f"{name}.bias")

    def as_stored(ours: str, theirs: str, suffix: str = "") -> Iterator[tuple[str, np.ndarray]]:
        return zip((f"{ours}_weight{suffix}", f"{ours}_bias{suffix}"), read(theirs), strict=True)

    yield from as_stored("words_norm", "deberta.embeddings.LayerNorm")
    yield from as_stored("pool", "pooler.dense")
    yield from as_stored("classifier", "classifier")
    table = file.get_tensor("deberta.encoder.rel_embeddings.weight")
    gain, shift = read("deberta.encoder.LayerNorm")
    distances = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + 1e-7)
    distances = distances * gain + shift
    for n in range(_LAYERS):
        layer = f"deberta.encoder.layer.{n}"
        yield from as_stored("merge_norm", f"{layer}.attention.output.LayerNorm", f"_{n}")
        yield from as_stored("narrow_norm", f"{layer}.output.LayerNorm", f"_{n}")
        for ours, theirs in _LINEAR_PARTS.items():
            weight, bias = read(f"{layer}.{theirs}")
            steps = np.abs(weight).max(1) / _WEIGHT_LEVELS
            yield f"{ours}_{n}", np.rint(weight.T / steps).astype(np.int8)
            yield from [(f"{ours}_steps_{n}", steps), (f"{ours}_bias_{n}", bias)]
            if ours in ("query", "key"):
                projected = (distances @ weight.T + bias).T
                yield f"distance_{ours}_{n}", projected.reshape(_HEADS, -1, len(distances))


_loaded: dict[Path | None, EntailmentModel] = {}


def load_entailment(folder: Path | None = None) -> EntailmentModel:
    """Loads the network from a folder, or else from the cache. All threads share one copy."""
    if folder not in _loaded:
        _loaded[folder] = EntailmentModel(DEBERTA.locate(folder))
    return _loaded[folder]
