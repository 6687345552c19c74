"""Writes the network as a compressed ONNX file whose products run in 8-bit integers."""

import copy
import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.onnx.ops import symbolic

from streamer.models.judge import Judge
from streamer.models.judge_input import POOLS, JudgeInput, edits_input, pairs_input
from training.judge.edit_labels import LabelledSentence
from training.judge.network import JudgeNetwork
from training.onnx_files import remove_metadata

_WEIGHT_LEVELS = 63  # with more, processors that lack VNNI would overflow
_LARGEST_MEAN_ERROR = 0.2  # in a logit


class IntegerLinear(nn.Module):
    """Its input's range is fixed ahead of time, so a result never depends on the batch."""

    def __init__(self, linear: nn.Linear, low: float, high: float) -> None:
        super().__init__()
        step, steps = (high - low) / 255, linear.weight.abs().amax(1) / _WEIGHT_LEVELS
        self.register_buffer("step", torch.tensor(step))
        self.register_buffer("zero", torch.tensor(round(-low / step), dtype=torch.uint8))
        self.register_buffer(
            "weights", (linear.weight.T / steps).round().to(torch.int8).contiguous()
        )
        self.register_buffer("steps", steps)
        self.register_buffer("bias", linear.bias.detach())

    def forward(self, states: Tensor) -> Tensor:
        rounded = symbolic(
            "QuantizeLinear", (states, self.step, self.zero), dtype=torch.uint8, shape=states.shape
        )
        return symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (rounded, self.weights, self.step, self.steps, self.zero, None, self.bias),
            dtype=torch.float32,
            shape=(*states.shape[:-1], len(self.bias)),
            version=1,
        )


@torch.no_grad()
def export(
    network: JudgeNetwork,
    tokenizer: Tokenizer,
    pairs: Sequence[tuple[str, str]],
    sentences: Sequence[LabelledSentence],
    path: Path,
) -> None:
    """The examples give the range of each layer's input, and then check the file against torch."""
    network, seen = copy.deepcopy(network).eval(), {}
    linears = [
        (layer, name, module)
        for layer in network.layers
        for name, module in layer.named_children()
        if isinstance(module, nn.Linear)
    ]
    for _, _, linear in linears:
        seen[linear] = []
        linear.register_forward_pre_hook(lambda it, inputs: seen[it].append(inputs[0].aminmax()))
    pair_inputs = [pairs_input(np.array([tokenizer.encode(*texts).ids])) for texts in pairs]
    edit_inputs = [edits_input(tokenizer, text, list(labels)) for text, labels in sentences]
    relations = [network(*map(torch.from_numpy, each))[0] for each in pair_inputs]
    edits = [network(*map(torch.from_numpy, each))[1] for each in edit_inputs]
    for layer, name, linear in linears:
        lows, highs = torch.tensor(seen[linear]).T
        setattr(layer, name, IntegerLinear(linear, float(lows.min()), float(highs.max())))
    # Any size that is 1, or equal to another, would be fixed in the graph.
    free = pairs_input(np.ones((4, 9), np.int64))
    free = free._replace(pools=np.ones((4, 2 * POOLS, 3), np.float32), places=np.arange(3))
    example = tuple(map(torch.from_numpy, free))
    graph = torch.onnx.export(
        network,
        example,
        dynamic_shapes=[dict.fromkeys(range(each.ndim), torch.export.Dim.AUTO) for each in example],
        input_names=JudgeInput._fields,
        verbose=False,
    ).model_proto
    remove_metadata(graph)
    _halve_large_floats(graph.graph)
    onnx.helper.set_model_props(graph, {"tokenizer": tokenizer.to_str()})
    path.write_bytes(gzip.compress(graph.SerializeToString(), mtime=0))
    judge = Judge(path)
    for exact, rounded in [
        (relations, [judge.logits(pairs)]),
        (edits, [judge.edit_logits(text, list(labels)) for text, labels in sentences]),
    ]:
        error = np.abs(np.concatenate(exact) - np.concatenate(rounded)).mean()
        print(f"The exported network's logits differ by {error:.3f} on average.")
        assert error < _LARGEST_MEAN_ERROR


def _halve_large_floats(graph: onnx.GraphProto) -> None:
    """Stores them in 16 bits. ONNX Runtime widens them again as it loads the file."""
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.raw_data) > 50_000:
            name, halved = tensor.name, onnx.numpy_helper.to_array(tensor).astype("float16")
            tensor.CopyFrom(onnx.numpy_helper.from_array(halved, f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, widen)
