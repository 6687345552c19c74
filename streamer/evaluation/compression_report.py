"""The result of comparing compressors."""

from streamer.compression.style import Style
from streamer.evaluation.compression_settings import System
from streamer.evaluation.statistics import Estimate
from streamer.records import Record


class Row(Record):
    system: System
    scores: dict[str, Estimate]
    """Means over the sentences."""
    outputs: list[str]


class Comparison(Record):
    system: System
    rival: System
    measure: str
    gain: Estimate
    wins: int
    ties: int
    losses: int
    p: float
    """From the sign test."""


class CompressionReport(Record):
    sentences: int
    ratio: float | None
    style: Style
    rows: list[Row]
    comparisons: list[Comparison]
