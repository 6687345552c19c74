"""Implements `streamer trending` and `drift`, which compare one view with another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from consumers.cli.ask import StoreOrService
from consumers.cli.output import AsJson, console, print_result, score_text, table
from consumers.cli.views import ViewSettings
from streamer.settings import Settings, setting

if TYPE_CHECKING:
    from streamer.records import View
    from streamer.trends.request import ChangedContext, Drift, DriftResult, TrendingResult

HowMany = Annotated[int, typer.Option("-k", "--k", help="List at most this many.")]

_EMPTY_VIEW = "Nothing to compare."
_PLACED = {"left": "{} _", "right": "_ {}", "near": "{}"}


@dataclass(frozen=True, kw_only=True)
class AgainstSettings(Settings):
    """Without any of these, a view is compared with all the text outside it."""

    against_since: str | None = setting(None, "Compare with text from this time on.", envvar=None)
    against_until: str | None = setting(None, "Compare with text before this time.", envvar=None)
    against_source: tuple[str, ...] = setting(
        (), "Compare with text from this source. Repeatable.", envvar=None
    )

    def view(self) -> "View | None":
        since, until, source = self.against_since, self.against_until, self.against_source
        return ViewSettings(since=since, until=until, source=source).view()


def trending(
    target: StoreOrService, against: AgainstSettings, k: HowMany = 20, as_json: AsJson = False
) -> None:
    """List the terms that are unusually frequent in a period or a source.

    Example: streamer trending --since 7d --store corpus
    """
    with target.open() as streamer:
        result = streamer.trending(against=against.view(), k=k)
    print_result(result, print_trending, as_json)


def drift(
    target: StoreOrService,
    against: AgainstSettings,
    phrase: Annotated[str | None, typer.Argument(help="Measure only this phrase.")] = None,
    k: HowMany = 20,
    as_json: AsJson = False,
) -> None:
    """List the phrases that a period or a source uses in a way of its own.

    Example: streamer drift --since 1946 --against-until 1900 --store corpus
    """
    with target.open() as streamer:
        result = streamer.drift(phrase, against=against.view(), k=k)
    print_result(result, print_drift, as_json)


def print_trending(result: "TrendingResult") -> None:
    rows = table("score", "count", "expected", "term")
    for each in result.phrases:
        rows.add_row(f"{each.score:,.1f}", f"{each.count:,}", f"{each.expected:,.1f}", each.phrase)
    nothing = "No term is more frequent than chance explains." if result.tokens else _EMPTY_VIEW
    console().print(rows if result.phrases else nothing)


def print_drift(result: "DriftResult") -> None:
    for each in result.phrases:
        _print_change(each)
    if not result.tokens:
        console().print(_EMPTY_VIEW)
    elif not result.phrases:
        console().print("No phrase's use differs by more than chance and style explain.")


def _print_change(drift: "Drift") -> None:
    counts = f"seen {drift.count:,} against {drift.against_count:,} times"
    console().print(f"{score_text(drift.score)} {drift.phrase} ({counts})", style="bold")
    if drift.score is None:
        console().print("  Too few different uses to tell.")
    elif not drift.score:
        console().print("  No change beyond chance and style.")
    lines = {
        "gained": _described(drift.gained_neighbors, drift.gained_contexts),
        "lost": _described(drift.lost_neighbors, drift.lost_contexts),
    }
    for name, line in lines.items():
        if line:
            console().print(f"  {name:7}{line}")


def _described(neighbors: Sequence[str], contexts: "Sequence[ChangedContext]") -> str:
    placed = [_PLACED[each.side].format(each.word) for each in contexts]
    parts = {"like": neighbors, "with": placed}
    return "; ".join(f"{name} {', '.join(words)}" for name, words in parts.items() if words)
