"""Answers the `compress` request."""

from collections.abc import Sequence
from functools import partial

from streamer.batches import one_by_one, together
from streamer.compression.compressor import Compressor
from streamer.compression.request import CompressRequest, CompressResult
from streamer.compression.task import Task
from streamer.errors import StreamerError
from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence


def compress(
    requests: Sequence[CompressRequest], evidence: Evidence, toolkit: Toolkit
) -> list[CompressResult | StreamerError]:
    answer = partial(toolkit.shared(Compressor).compress_all, evidence=evidence)
    with toolkit.parser.scope():
        return together(answer, one_by_one(Task, requests))
