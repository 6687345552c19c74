"""Defines the report that `streamer evaluate repair` prints."""

from streamer.evaluation.statistics import Estimate
from streamer.records import Record


class RedundancyPoint(Record):
    """Gives the mean F for n = 1 to 4, over sets with at least `redundancy` mentions or options."""

    redundancy: int
    sets: int
    f: list[float]


class MethodScores(Record):
    name: str
    scores: dict[str, Estimate]
    over_base1: dict[str, Estimate]
    by_redundancy: list[RedundancyPoint]


class TaskScores(Record):
    sets: int
    methods: list[MethodScores]


class RepairGain(Record):
    """Gives one translation system's corpus BLEU before and after repair."""

    name: str
    before: Estimate
    after: Estimate
    gain: Estimate


class RepairReport(Record):
    documents: int
    digest: str
    noun_phrases: TaskScores
    people: TaskScores
    systems: list[RepairGain]
    without_base: RepairGain
    """This scores repair with no base translation. Its `before` is the best system's BLEU."""
