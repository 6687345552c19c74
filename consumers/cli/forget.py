"""Implements `streamer forget`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from consumers.cli.flags import Only
from consumers.cli.output import AsJson, console, counted, print_outcome
from consumers.cli.results import time_text
from consumers.cli.target import TargetSettings

if TYPE_CHECKING:
    from streamer.corpus.request import ForgetRequest, ForgetResult

_FLAGS = Only({"store", "url", "token", "pipeline", "since", "until", "source"})


def forget(
    target: Annotated[TargetSettings, _FLAGS],
    containing: Annotated[
        list[str] | None, typer.Option(help="Only texts with this phrase, in any letter case.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say how much.")] = False,
    allow_partial: Annotated[
        bool, typer.Option("--allow-partial", help="Let a node that is down forget at its start.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Remove for good the texts of a period, of a source, or that contain a phrase.

    Example: streamer forget --source old-feed --until 2024-01-01 --store corpus
    """
    from streamer.corpus.request import ForgetRequest, ForgetResult

    if len(containing or ()) > 1:
        raise typer.BadParameter("Give one phrase at a time.", param_hint="--containing")
    view, phrase = target.view.view(), containing[0] if containing else None
    # A span such as 7d must not move while the user thinks.
    request = ForgetRequest(
        view=view and view.pinned(), containing=phrase, allow_partial=allow_partial
    )
    say = console(stderr=True).print
    with target.open() as streamer:
        if dry_run or not yes:
            found = cast(
                ForgetResult, streamer.reply(request.model_copy(update={"dry_run": True})).unwrap()
            )
            summary = f"This would forget {_amount(found)}{_criteria(request)}."
            if dry_run:
                print_outcome(summary, found, as_json)
                return
            say(summary)
            typer.confirm("It cannot be undone. Go on?", abort=True, err=True)
        with console(stderr=True).status("Forgetting"):
            reply = streamer.reply(request)
            streamer.close()
    result = cast(ForgetResult, reply.unwrap())
    print_outcome(f"Forgot {_amount(result)}.", result, as_json)
    if reply.missing_stores:
        say(f"These stores will forget when they next start: {', '.join(reply.missing_stores)}.")
    if not target.url and _has_read_kafka(target.embedded.store):
        say("Other stores on its topics keep their texts. Use a node's --url to reach them.")
    if result.expired_tokens:
        say(
            f"Retention had already dropped {counted(result.expired_tokens, 'token')}. "
            "They could not be searched, and still count in the sums of frequent phrases."
        )


def _has_read_kafka(folder: Path) -> bool:
    from storage.reader import Reader
    from streamer.ingest.coverage import Coverage

    with Reader(folder) as reader:
        return bool(Coverage.of(reader).spans)


def _amount(result: "ForgetResult") -> str:
    parts = counted(result.sentences, "sentence"), counted(result.tokens, "token")
    return f"{counted(result.texts, 'text')} ({', '.join(parts)})"


def _criteria(request: "ForgetRequest") -> str:
    from storage.scope import EVERYTHING
    from storage.times import moment_of
    from streamer.records import scope_of

    scope, said = scope_of(request.view), ""
    if scope.sources:
        said += f" from {' or '.join(scope.sources)}"
    if scope.since != EVERYTHING.since:
        said += f" since {time_text(moment_of(scope.since))} UTC"
    if scope.until != EVERYTHING.until:
        said += f" before {time_text(moment_of(scope.until))} UTC"
    return f'{said} with "{request.containing}"' if request.containing else said
