"""`streamer repair` and `streamer summarize`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from consumers.cli.output import AsJson, console, print_json, table
from consumers.cli.target import TargetSettings
from streamer.errors import InputError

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
    from streamer.repair.request import RepairRequest

    names = _names(files)
    named = [
        name for name, file in names.items() if base and file.resolve() == Path(base).resolve()
    ]
    named += [name for name, file in names.items() if base in (name, file.name)]
    request = RepairRequest(translations=_read_translations(names), base=[*named, base][0])
    with target.open(store_needed=False) as streamer:
        result = streamer.ask(request)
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
    paragraphs: Annotated[bool, typer.Option("--paragraphs", help="Join wrapped lines.")] = False,
    as_json: AsJson = False,
) -> None:
    """Summarise reports of one event, in English or in machine translation.

    Example: streamer summarize first.txt second.txt third.txt --max-words 80
    """
    from streamer.repair.request import SummarizeRequest

    documents = [_read_document(file, paragraphs) for file in files]
    with target.open(store_needed=False) as streamer:
        result = streamer.ask(SummarizeRequest(documents=documents, max_words=max_words))
    if as_json:
        print_json(result)
        return
    for sentence in result.sentences:
        source = sentence.source
        where = Path(files[source.document], source.translation or "")
        console().print(sentence.text, end=" ")
        console().print(f"[{where}, sentence {source.sentence + 1}]", style="dim")
    _warn(result.warnings)


def _names(files: Sequence[Path]) -> dict[str, Path]:
    """A translation is named after its file's stem, or by its path where stems are shared."""
    if len({file.resolve() for file in files}) < len(files):
        raise InputError("A file is given twice, which would count its votes twice.")
    by_stem = {file.stem: file for file in files}
    return by_stem if len(by_stem) == len(files) else {str(file): file for file in files}


def _read_translations(files: dict[str, Path]) -> dict[str, list[str]]:
    """A blank line is an empty translation, unless blank lines are all that unsettles the files."""
    from streamer.text.files import read_lines

    lines = {name: [line.strip() for line in read_lines(file)] for name, file in files.items()}
    trimmed = {name: "\n".join(each).rstrip("\n").split("\n") for name, each in lines.items()}
    written = {name: list(filter(None, each)) for name, each in lines.items()}
    for reading in (trimmed, lines, written):
        if len({len(each) for each in reading.values() if any(each)}) <= 1:
            return reading
    return trimmed


def _read_document(path: Path, paragraphs: bool) -> str | dict[str, list[str]]:
    from streamer.text.files import read_lines

    if path.is_dir():
        files = [file for file in sorted(path.glob("[!.]*")) if file.is_file()]
        if not files:
            raise InputError(f"The folder {path} holds no translations.")
        return _read_translations({file.name: file for file in files})
    text = "\n".join(line.strip() for line in read_lines(path))
    return re.sub(r"(?<=.)\n(?=.)", " ", text) if paragraphs else text


def _print_sentences(result: "RepairResult") -> None:
    """A terminal shows the edits underlined; a pipe gets the bare sentences."""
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
