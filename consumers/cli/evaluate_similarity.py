"""Implements `streamer evaluate similarity`, which compares scores with a user's ratings."""

from pathlib import Path
from typing import Annotated

import typer

from consumers.cli.flags import Only
from consumers.cli.output import AsJson, console, print_json, table
from consumers.cli.target import EmbeddedSettings
from consumers.cli.views import ViewSettings


def evaluate_similarity(
    files: Annotated[list[Path], typer.Argument(help="Rows of two phrases and a rating.")],
    target: Annotated[EmbeddedSettings, Only({"store", "encoder"})],
    view: ViewSettings,
    min_count: Annotated[int, typer.Option(help="Skip pairs with a rarer phrase.", min=0)] = 5,
    column: Annotated[
        str | None, typer.Option(help="The heading of the column of ratings.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Correlate each model's scores with your own ratings, with 95% intervals.

    Example: streamer evaluate similarity rated-pairs.tsv --store corpus
    """
    from streamer.evaluation import similarity

    with target.open() as store:
        evidence = store.evidence().through(view.scope())
        reports = [
            similarity.evaluate_similarity(file, evidence, min_count, column) for file in files
        ]
    rows = table("file", "model", "pairs", "coverage", "Spearman")
    for file, report in zip(files, reports, strict=True):
        if as_json:
            print_json(report)
        for model, found in report.models.items():
            spearman = f"{found.spearman}" if found.spearman else "-"
            rows.add_row(file.name, model, f"{found.pairs:,}", f"{found.coverage:.0%}", spearman)
    if not as_json:
        console().print(rows)
