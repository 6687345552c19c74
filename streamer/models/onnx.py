"""Opens networks in ONNX Runtime."""

import os
from pathlib import Path

# ONNX Runtime reports its use to Microsoft unless this is set when it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from onnxruntime import InferenceSession, SessionOptions


def open_session(network: Path | bytes, *, without: tuple[str, ...] = ()) -> InferenceSession:
    """Loads a network to run on one core. `without` names optimisations that slow it down."""
    options = SessionOptions()
    options.intra_op_num_threads = 1  # One sentence is too little work for several threads.
    return InferenceSession(network, options, ["CPUExecutionProvider"], disabled_optimizers=without)
