"""Prints results to standard output, as text or JSON, and shows progress on standard error."""

import json
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

if TYPE_CHECKING:
    from pydantic import BaseModel
    from rich.console import Console
    from rich.progress import Progress
    from rich.table import Table

Result = TypeVar("Result", bound="BaseModel")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]


@cache
def console(*, stderr: bool = False) -> "Console":
    """Returns a shared Rich console with markup off, so that users' text is printed unchanged."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_json(record: "BaseModel") -> None:
    print(record.model_dump_json(), flush=True)


def print_result(result: Result, for_people: Callable[[Result], None], as_json: bool) -> None:
    (print_json if as_json else for_people)(result)


def print_outcome(summary: str, facts: "dict[str, object] | BaseModel", as_json: bool) -> None:
    """Prints what a command did, as one sentence or as JSON."""
    if not as_json:
        print(summary)
    elif isinstance(facts, dict):
        print(json.dumps(facts))
    else:
        print_json(facts)


def table(*headings: str) -> "Table":
    from rich.table import Column, Table

    columns = [Column(heading, overflow="fold") for heading in headings]
    return Table(*columns, box=None, pad_edge=False, show_header=any(headings))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def score_text(score: float | None) -> str:
    return "-" if score is None else f"{score:.3f}"


def progress_bar() -> "Progress":
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not console(stderr=True).is_terminal,
    )
