"""Defines the report that `streamer evaluate compression` prints."""

from streamer.compression.style import Style
from streamer.evaluation.compression_settings import System
from streamer.evaluation.statistics import Estimate
from streamer.records import Record


class SystemScores(Record):
    system: System
    scores: dict[str, Estimate]
    """Each measure's score is its mean over the sentences."""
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
    """This is the two-sided p-value of the sign test on the wins and losses."""


class CompressionReport(Record):
    sentences: int
    ratio: float | None
    style: Style
    rows: list[SystemScores]
    comparisons: list[Comparison]
