"""What `evaluate repair` finds, and its plot of quality against redundancy."""

from pathlib import Path

from streamer.errors import InputError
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


def plot(report: RepairReport, path: Path) -> None:
    """The paper's Figure 1, for people and for noun phrases. The suffix chooses the format."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError("Plots need matplotlib: pip install 'phrase-streamer[plot]'.") from None

    figure = Figure(figsize=(12, 5.5), layout="constrained")
    tasks = [
        ("People", "mentions", report.people),
        ("Noun phrases", "options", report.noun_phrases),
    ]
    for (title, unit, task), row in zip(tasks, figure.subplots(2, 4), strict=True):
        for order, axes in enumerate(row):
            for method in task.methods:
                points = method.by_redundancy
                x, y = [each.redundancy for each in points], [each.f[order] for each in points]
                axes.plot(x, y, "--" if method.name.startswith("Base") else "-", label=method.name)
            axes.set(title=f"{title}: {order + 1}-gram F", xlabel=f"at least this many {unit}")
        if task.methods:
            row[0].legend(fontsize="small")
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot write the plot {path}: {error}") from None
