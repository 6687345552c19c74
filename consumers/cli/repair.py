"""Implements `streamer repair` and `streamer summarize`, which read several texts on one topic."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from consumers.cli.output import AsJson, console, counted, print_json, table
from consumers.cli.target import TargetSettings

if TYPE_CHECKING:
    from streamer.repair.request import RepairResult


def repair(
    files: Annotated[list[Path], typer.Argument(help="One translation each, a sentence a line.")],
    target: TargetSettings,
    base: Annotated[
        str | None,
        typer.Option(help="The file to rewrite. Default: the best version of each sentence."),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="List the edits and people.")] = False,
    as_json: AsJson = False,
) -> None:
    """Mend a machine translation from other translations of the same text.

    Example: streamer repair a.txt b.txt c.txt --base a.txt
    """
    from streamer.repair.files import name_files, name_of, read_translations

    named = name_files(files)
    translations = read_translations(named)
    with target.open(store_needed=False) as streamer:
        result = streamer.repair(translations, base=base and name_of(base, named))
    if as_json:
        print_json(result)
        return
    _print_sentences(result)
    if explain:
        _explain(result)
    _warn(result.warnings)


def summarize(
    files: Annotated[
        list[Path],
        typer.Argument(help="One document each: a text file, or a folder of its translations."),
    ],
    target: TargetSettings,
    max_words: Annotated[int, typer.Option(min=1, help="At most this many words.")] = 100,
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="Join hard-wrapped lines.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Summarise reports of one event, in English or in machine translation.

    Example: streamer summarize first.txt second.txt third.txt --max-words 80
    """
    from streamer.repair.files import read_document, refuse_repeats

    refuse_repeats(files)
    documents = [read_document(file, paragraphs=paragraphs) for file in files]
    with target.open(store_needed=False) as streamer:
        result = streamer.summarize(documents, max_words=max_words)
    if as_json:
        print_json(result)
        return
    for sentence in result.sentences:
        source = sentence.source
        where = Path(files[source.document], source.translation or "")
        support = f"{sentence.support} of {counted(len(files), 'report')}"
        console().print(sentence.text, end=" ")
        console().print(f"[{where}, sentence {source.sentence + 1}; {support}]", style="dim")
    for disagreement in result.disagreements:
        outcome = "The majority comes first" if disagreement.majority else "There is no majority"
        console().print(f"\nThe reports disagree on a {disagreement.kind}. {outcome}:")
        for side in disagreement.sides:
            console().print(f"  {side.text}", end=" ")
            console().print(f"[{', '.join(str(files[at]) for at in side.documents)}]", style="dim")
    _warn(result.warnings)


def _print_sentences(result: "RepairResult") -> None:
    """Prints the repaired sentences, with the edits underlined if the output is a terminal."""
    from rich.text import Text

    lines = [Text(sentence) for sentence in result.sentences]
    for edit in result.edits:
        lines[edit.sentence].stylize("underline", edit.start, edit.end)
    console().print(Text("\n").join(lines))


def _explain(result: "RepairResult") -> None:
    edits = table("line", "before", "after", "alternatives (support)")
    for edit in result.edits:
        alternatives = "; ".join(f"{each.text} ({each.support})" for each in edit.alternatives)
        edits.add_row(str(edit.sentence + 1), edit.before, edit.after, alternatives)
    people = table("person", "mentions", "spellings")
    for person in result.people:
        people.add_row(person.reference, str(person.mentions), "; ".join(person.spellings))
    for each in (edits, people):
        if each.row_count:
            console().print()
            console().print(each)


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        console(stderr=True).print(f"Warning: {warning}")
