"""Implements `streamer evaluate compression`, which compares `compress` with other systems."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from consumers.cli.output import AsJson, console, print_json, progress_bar, table
from consumers.cli.target import EmbeddedSettings
from consumers.cli.tune import PairsFile, Ratio
from streamer.compression.style import Style
from streamer.evaluation.compression_settings import System

if TYPE_CHECKING:
    from streamer.evaluation.compression_report import CompressionReport


def evaluate_compression(
    file: PairsFile,
    embedded: EmbeddedSettings,
    ratio: Ratio = None,
    style: Annotated[
        Style,
        typer.Option(
            case_sensitive=False, help="The style of the `default` and `deletion` systems."
        ),
    ] = Style.CONCISE,
    system: Annotated[
        list[System] | None,
        typer.Option(case_sensitive=False, help="Repeat for several. Default: all."),
    ] = None,
    sentences: Annotated[
        int | None, typer.Option(min=1, help="Use a repeatable sample of this many sentences.")
    ] = None,
    judges: Annotated[
        bool, typer.Option("--judges", help="Add the entailment model and GPT-2 (an extra; slow).")
    ] = False,
    paper_grammar: Annotated[
        Path | None, typer.Option(help="The PP systems' grammar. Default: that of compress.")
    ] = None,
    tune_on: Annotated[
        Path | None, typer.Option(help="Other pairs, to tune the PP systems on.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare compress with the paper's systems and baselines, at matched length.

    Example: streamer evaluate compression pairs.jsonl --ratio 0.8 --sentences 200
    """
    from random import Random

    from streamer.compression.compressor import Compressor
    from streamer.evaluation import compression
    from streamer.evaluation.compression_judges import Judges
    from streamer.evaluation.shortenings import read_pairs
    from streamer.models.toolkit import Toolkit
    from streamer.rules.grammar.grammar import Grammar

    pairs = read_pairs(file)
    if sentences and sentences < len(pairs):
        pairs = Random(0).sample(pairs, sentences)
    panel = Judges() if judges else None
    with embedded.open(store_needed=False) as store, progress_bar() as progress:
        experiment = compression.Experiment(
            Compressor(Toolkit(embedded.engine)),
            store.evidence(),
            pairs,
            ratio,
            style,
            Grammar.open([paper_grammar], default=False) if paper_grammar else None,
            read_pairs(tune_on) if tune_on else (),
        )
        task = progress.add_task("Parsing", total=None)
        report = compression.evaluate_compression(
            experiment,
            list(dict.fromkeys(system or System)),
            panel,
            lambda each: progress.update(task, description=each),
        )
    if as_json:
        print_json(report)
    else:
        print_report(report)


def print_report(report: "CompressionReport") -> None:
    length = f"ratio {report.ratio}" if report.ratio else "the references' lengths"
    console().print(f"{report.sentences:,} sentences at {length}; 95% intervals.")
    names = list(report.rows[0].scores)
    scores = table("system", *names)
    for row in report.rows:
        estimates = row.scores.values()
        cells = (f"{each.value:.3f} ±{(each.high - each.low) / 2:.3f}" for each in estimates)
        scores.add_row(row.system, *cells)
    console().print(scores)
    if not report.comparisons:
        return
    console().print("\nWhere two outputs are within 10% in length:")
    rivals = table("system", "against", "measure", "gain", "won-tied-lost", "sign test p")
    for each in report.comparisons:
        counts = f"{each.wins}-{each.ties}-{each.losses}"
        rivals.add_row(
            each.system, each.rival, each.measure, f"{each.gain:+.3f}", counts, f"{each.p:.2g}"
        )
    console().print(rivals)
