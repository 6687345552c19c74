"""Writes the network as an ONNX file with 8-bit weights, and checks that file against torch."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch

from streamer.compression.deletion.features import encode, source_input
from streamer.compression.deletion.network import OnnxNetwork
from streamer.compression.style import Style
from streamer.text.parsed import Sentence
from training.deletion.network import TorchNetwork
from training.onnx_files import remove_metadata

# At this accuracy level, ONNX Runtime multiplies in 8-bit integers.
INTEGER_ARITHMETIC = 4


def export(network: TorchNetwork, sample: Sentence, path: Path) -> None:
    network_input = source_input(sample, Style.HEADLINE, 0.5)
    encoded = encode(network_input, network.tokenizer, network.columns)
    inputs = {name: torch.tensor(array)[None] for name, array in encoded.items()}
    pieces, pairs = {1: torch.export.Dim.DYNAMIC}, {1: torch.export.Dim.DYNAMIC}
    sizes = {"pieces": pieces, "features": pieces, "firsts": pairs, "seconds": pairs}
    graph = torch.onnx.export(
        network,
        kwargs=inputs,
        dynamic_shapes={name: sizes.get(name) for name in inputs},
        output_names=["words", "seams", "flaws"],
    ).model_proto
    remove_metadata(graph)
    names = {"pieces": network.vocabulary, "features": network.columns}
    onnx.helper.set_model_props(graph, {key: "\n".join(each) for key, each in names.items()})
    with TemporaryDirectory() as folder, torch.no_grad():
        onnx.save(_quantized(graph), draft := Path(folder, path.name))
        for found, exact in zip(
            OnnxNetwork(draft).run(network_input), network(**inputs), strict=True
        ):
            assert (torch.tensor(found).sigmoid() - exact[0].sigmoid()).abs().mean() < 0.02
        shutil.move(draft, path)


def _quantized(graph: onnx.ModelProto) -> onnx.ModelProto:
    """Rounds large weights to 8 bits in blocks, as one scale for a layer triples the error."""
    # These imports must follow the one that turns ONNX Runtime's telemetry off.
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
