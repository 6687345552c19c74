"""Writes the network as an ONNX file with 8-bit weights, and checks that file against torch."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch

from benchmarks.deletion_model.network import Learner
from streamer.compression.deletion.features import encode, source_reading
from streamer.compression.deletion.network import Network
from streamer.compression.style import Style
from streamer.text.parsed import Sentence

INTEGER_ARITHMETIC = 4


def export(network: Learner, sample: Sentence, path: Path) -> None:
    reading = source_reading(sample, Style.HEADLINE, 0.5)
    encoded = encode(reading, network.vocabulary, network.columns)
    inputs = {name: torch.tensor(array)[None] for name, array in encoded.items()}
    pieces, pairs = {1: torch.export.Dim.DYNAMIC}, {1: torch.export.Dim.DYNAMIC}
    sizes = {"pieces": pieces, "features": pieces, "firsts": pairs, "seconds": pairs}
    graph = torch.onnx.export(
        network,
        kwargs=inputs,
        dynamic_shapes={name: sizes.get(name) for name in inputs},
        output_names=["words", "seams", "flaws"],
    ).model_proto
    _strip(graph)
    names = {"pieces": network.vocabulary, "features": network.columns}
    onnx.helper.set_model_props(graph, {key: "\n".join(each) for key, each in names.items()})
    with TemporaryDirectory() as folder, torch.no_grad():
        onnx.save(_quantized(graph), draft := Path(folder, path.name))
        for found, exact in zip(Network(draft).read(reading), network(**inputs), strict=True):
            assert (torch.tensor(found).sigmoid() - exact[0].sigmoid()).abs().mean() < 0.02
        shutil.move(draft, path)


def _strip(graph: onnx.ModelProto) -> None:
    """Of stack traces, which name this machine's files, and of shapes, which loading infers."""
    del graph.graph.value_info[:]
    for part in (graph.graph, *graph.graph.node, *graph.graph.input, *graph.graph.output):
        del part.metadata_props[:]


def _quantized(graph: onnx.ModelProto) -> onnx.ModelProto:
    """In blocks: one scale for all of a layer's inputs triples the error."""
    # Not before the network's module has turned ONNX Runtime's telemetry off.
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    large = {each.name for each in graph.graph.initializer if len(each.raw_data) > 400_000}
    small = [node.name for node in graph.graph.node if large.isdisjoint(node.input)]
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        quantize_dynamic(graph, path, ["Gather"], nodes_to_exclude=small)
        products = MatMulNBitsQuantizer(
            onnx.load(path),
            bits=8,
            block_size=128,
            is_symmetric=True,
            accuracy_level=INTEGER_ARITHMETIC,
            nodes_to_exclude=small,
        )
    products.process()
    return products.model.model
