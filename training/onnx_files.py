"""What the exporters of networks share."""

import onnx


def remove_metadata(graph: onnx.ModelProto) -> None:
    """Removes stack traces, which hold local paths, and shapes, which loading infers."""
    del graph.graph.value_info[:]
    for part in (graph.graph, *graph.graph.node, *graph.graph.input, *graph.graph.output):
        del part.metadata_props[:]
