"""Implements `streamer score-rules`, which adds similarity features to a grammar."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from consumers.cli.output import progress_bar
from consumers.cli.target import EmbeddedSettings, StoreSettings
from consumers.cli.views import ViewSettings
from streamer.errors import InputError
from streamer.settings import Model


def score_rules(
    grammar: Annotated[
        Path, typer.Argument(help="PPDB lines or two columns, plain or compressed; - for stdin.")
    ],
    target: StoreSettings,
    view: ViewSettings,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The file to write. A .gz or .xz name compresses it."),
    ] = Path("-"),
    model: Annotated[
        list[Model] | None,
        typer.Option(help="A model to score with. Repeatable. Default: ngram, and syntax if any."),
    ] = None,
    min_score: Annotated[
        float, typer.Option(help="Keep only rules with at least this blend score.", min=0, max=1)
    ] = 0,
    align: Annotated[
        bool,
        typer.Option("--align", help="Align with eflomal the rules that have no alignment."),
    ] = False,
) -> None:
    """Score each rule in a file of any size, and optionally drop the doubtful ones.

    Example: streamer score-rules ppdb.gz --store corpus -o scored.gz
    """
    from streamer.rules.files import read_rules, write_lines
    from streamer.rules.score_files import align_grammar, score_grammar

    # Batches hold many small records and no cycles, and garbage collection would take a third of
    # the time.
    gc.set_threshold(1_000_000)
    needs_store = model != [Model.BLEND]
    with (
        EmbeddedSettings(store=target.store).open(store_needed=needs_store) as store,
        write_lines(output) as write,
        progress_bar() as bar,
    ):
        evidence = store.evidence().through(view.scope())
        recipe = evidence.corpus.recipe
        models = list(dict.fromkeys(model or recipe.lsh_models))
        if missing := [each for each in models if each not in [*recipe.models, Model.BLEND]]:
            raise InputError(f"The store {target.store} has no {missing[0]} model.")
        rules = align_grammar(read_rules(grammar)) if align else read_rules(grammar)
        task = bar.add_task("Scoring", total=None, visible=str(output) != "-")
        for done, line in enumerate(score_grammar(rules, evidence, models, min_score), 1):
            write(line)
            if done % 1_000 == 0:
                bar.update(task, description=f"{done:,} rules")
