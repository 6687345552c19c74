"""Implements `streamer evaluate repair`, which scores `repair` against human translations."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from consumers.cli.output import AsJson, console, print_result, progress_bar, table
from consumers.cli.target import EmbeddedSettings

if TYPE_CHECKING:
    from streamer.evaluation.repair_report import RepairReport, TaskScores


def evaluate_repair(
    file: Annotated[
        Path, typer.Argument(help="JSON Lines: a document's `systems` and `reference` on each.")
    ],
    target: EmbeddedSettings,
    translations: Annotated[
        int | None, typer.Option(min=2, help="Draw this many systems for each document.")
    ] = None,
    documents: Annotated[
        int | None, typer.Option(min=1, help="Use only this many documents, from the start.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed for shuffling and drawing the systems.")] = 0,
    plot: Annotated[
        Path | None, typer.Option(help="Plot quality against redundancy in this SVG, PNG or PDF.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure repair against human translations and the paper's two baselines.

    Example: streamer evaluate repair wmt.jsonl --translations 2 --plot redundancy.svg
    """
    from streamer.evaluation import repair
    from streamer.evaluation.repair_plot import plot_redundancy
    from streamer.evaluation.repair_sets import build_case, read_articles
    from streamer.models.toolkit import Toolkit
    from streamer.repair.repairer import Repairer

    articles = read_articles(file)[:documents]
    toolkit = Toolkit(target.engine)
    parser, repairer = toolkit.parser, Repairer(toolkit)
    with target.open(store_needed=False) as store, progress_bar() as progress:
        building = progress.track(articles, description="Building the sets")
        cases = [build_case(article, parser, translations, seed) for article in building]
        advance = partial(progress.advance, progress.add_task("Repairing", total=len(cases)))
        report = repair.evaluate_repair(cases, repairer, store.evidence(), advance)
    print_result(report, _print_report, as_json)
    if plot:
        plot_redundancy(report, plot)


def _print_report(report: "RepairReport") -> None:
    console().print(f"{report.documents} documents; sets {report.digest}; 95% intervals.")
    _print_task("Noun phrases", report.noun_phrases)
    _print_task("People", report.people)
    systems = table("base", "BLEU", "repaired", "gain")
    rows = [(each.name, each) for each in report.systems]
    for name, each in [*rows, (f"none, against {report.without_base.name}", report.without_base)]:
        systems.add_row(name, f"{each.before.value:.2f}", f"{each.after:.2f}", f"{each.gain:+.2f}")
    console().print("\nSentences", style="bold")
    console().print(systems)


def _print_task(title: str, task: "TaskScores") -> None:
    console().print(f"\n{title}: {task.sets:,} sets", style="bold")
    if not task.methods:
        return
    ours = task.methods[0]
    scores = table("", *(method.name for method in task.methods), f"{ours.name} - Base1")
    for measure, gain in ours.over_base1.items():
        values = [f"{method.scores[measure].value:.3f}" for method in task.methods]
        scores.add_row(measure, *values, f"{gain:+.3f}")
    console().print(scores)
