"""Plots the quality of repair against the number of alternatives that it could choose from."""

from pathlib import Path

from streamer.errors import InputError
from streamer.evaluation.repair_report import RepairReport


def plot_redundancy(report: RepairReport, path: Path) -> None:
    """Draws the paper's Figure 1 for people and noun phrases, in the format of the file suffix."""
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
