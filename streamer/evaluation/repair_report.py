"""What `evaluate repair` finds."""

from streamer.evaluation.statistics import Estimate
from streamer.records import Record


class Point(Record):
    """The mean F for n = 1 to 4, over the sets with at least this many mentions or options."""

    redundancy: int
    sets: int
    f: list[float]


class Method(Record):
    name: str
    scores: dict[str, Estimate]
    over_base1: dict[str, Estimate]
    by_redundancy: list[Point]


class Task(Record):
    sets: int
    methods: list[Method]


class Translation(Record):
    """Corpus BLEU."""

    name: str
    before: Estimate
    after: Estimate
    gain: Estimate


class RepairReport(Record):
    documents: int
    digest: str
    noun_phrases: Task
    people: Task
    systems: list[Translation]
    without_base: Translation
    """`before` is the best system's."""
