"""Answers the `compress` request."""

from streamer.compression.compressor import Compressor
from streamer.compression.request import CompressRequest, CompressResult
from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence


def compress(request: CompressRequest, evidence: Evidence, toolkit: Toolkit) -> CompressResult:
    with toolkit.parser.scope():
        return toolkit.shared(Compressor).compress(request, evidence)
