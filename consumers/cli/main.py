"""Builds the `streamer` command from its subcommands, and prints a user's error as one message."""

import logging
import os
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from consumers import garbage_collection
from consumers.cli import (
    ask,
    compress,
    dead_letters,
    demo,
    discover,
    evaluate_compression,
    evaluate_repair,
    evaluate_similarity,
    forget,
    frames,
    grammar,
    ingest,
    models,
    query,
    repair,
    score_rules,
    serve,
    stores,
    trends,
    tune,
)
from consumers.cli.flags import with_settings
from consumers.service.logs import set_levels
from streamer.errors import StreamerError, explain
from streamer.ingest.processes import ONE_THREAD

Command = Callable[..., None]


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _hide_switch_types(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _hide_switch_types(super().get_params(ctx))


def _hide_switch_types(parameters: list[Any]) -> list[Any]:
    """Stops Typer's help from showing `--json <bool>`, as though a switch took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


app = typer.Typer(
    cls=_Group,
    help="Learns what phrases mean from a live stream of text. Start with `streamer demo`.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"streamer {version('phrase-streamer')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Show the version and exit.", is_eager=True, callback=_print_version
        ),
    ] = False,
) -> None:
    pass


def _add_commands(panel: str, *commands: Command) -> None:
    for command in commands:
        app.command(cls=_Command, rich_help_panel=panel)(with_settings(command))


def _add_group(panel: str, name: str, description: str, **commands: Command) -> None:
    group = typer.Typer(cls=_Group, help=description, no_args_is_help=True)
    for command_name, command in commands.items():
        group.command(command_name, cls=_Command)(with_settings(command))
    app.add_typer(group, name=name, rich_help_panel=panel)


_add_commands("Learn", demo.demo, ingest.ingest, serve.serve, ingest.produce)
_add_commands(
    "Ask", ask.phrase, ask.similar, ask.neighbors, ask.vectors, ask.rule, compress.compress
)
_add_commands("Ask", discover.paraphrases, trends.trending, trends.drift)
_add_commands("Ask", repair.repair, repair.summarize, query.query)
_add_commands(
    "Operate", ask.info, stores.verify, stores.backup, stores.restore, stores.merge, stores.export
)
_add_commands("Operate", forget.forget)
_add_group(
    "Operate",
    "dead-letters",
    "List and replay refused messages.",
    list=dead_letters.list_letters,
    replay=dead_letters.replay,
)
_add_group("Operate", "models", "Manage the pretrained models.", fetch=models.fetch)
_add_commands("Adapt", discover.discover, score_rules.score_rules, tune.tune)
_add_group(
    "Adapt",
    "grammar",
    "Learn and index paraphrase grammars.",
    extract=grammar.extract,
    pack=grammar.pack,
)
_add_group("Adapt", "frames", "Learn how news refers to people.", learn=frames.learn)
_add_group(
    "Adapt",
    "evaluate",
    "Measure quality on your own data.",
    similarity=evaluate_similarity.evaluate_similarity,
    compression=evaluate_compression.evaluate_compression,
    repair=evaluate_repair.evaluate_repair,
)


def main() -> None:
    garbage_collection.tune_for_short_run()
    # The matrices here are small, so more BLAS threads would only burn CPU while they wait.
    os.environ.update(ONE_THREAD | dict(os.environ))
    logging.basicConfig(format="%(message)s")
    set_levels()
    try:
        app()
    except (StreamerError, OSError) as error:
        sys.exit(f"Error: {error}")
    except ValueError as error:
        from pydantic import ValidationError

        if not isinstance(error, ValidationError):
            raise
        sys.exit(f"Error: {explain(error)}")
