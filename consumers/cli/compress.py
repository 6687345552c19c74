"""Implements `streamer compress`, which shortens text and can show the edits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from consumers.cli.output import AsJson, console, print_json
from consumers.cli.target import TargetSettings
from streamer.compression.style import Style
from streamer.errors import InputError

if TYPE_CHECKING:
    from rich.text import Text

    from streamer.compression.request import Compression, CompressResult

_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_ENDS_A_PASSAGE = re.compile(r"[.!?…]\W{0,4}$|\n")
_RUNS_ON = re.compile(r"[^a-z].*\n\s*[a-z]", re.DOTALL)
_MOST_WRAPPED_LINES = 50


def compress(
    target: TargetSettings,
    text: Annotated[
        str | None, typer.Argument(help="A sentence or a paragraph; `-` reads standard input.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(help="Compress this file instead. The length limit applies to each line."),
    ] = None,
    ratio: Annotated[
        float | None,
        typer.Option(
            help="At most this share of the words. Default: lose nothing; 0.5 for a headline."
        ),
    ] = None,
    max_words: Annotated[int | None, typer.Option(help="At most this many words.")] = None,
    max_chars: Annotated[int | None, typer.Option(help="At most this many characters.")] = None,
    lossless: Annotated[
        bool, typer.Option("--lossless", help="Never drop detail, even to meet a length.")
    ] = False,
    style: Annotated[
        Style, typer.Option(case_sensitive=False, help="Keep the meaning, or the main event.")
    ] = Style.CONCISE,
    keep: Annotated[
        list[str] | None, typer.Option(help="A word or phrase that must stay. Repeat for more.")
    ] = None,
    nbest: Annotated[int, typer.Option(help="How many outputs to give.")] = 1,
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="Take a file by paragraphs, and not by lines.")
    ] = False,
    diff: Annotated[
        bool | None, typer.Option(help="Show the edits. Default: only in a terminal.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Shorten text by paraphrase and deletion, sentence by sentence.

    Example: streamer compress "We met in order to talk about the new budget."
    """
    from streamer.compression.kept_phrases import missing_phrases, not_found
    from streamer.compression.length import count_words

    if (text is None) == (file is None):
        raise InputError("Give either a text or --file.")
    keep = keep or []
    diff = console().is_terminal if diff is None else diff
    with target.open(store_needed=False) as streamer:

        def answer(source: str, keep: Sequence[str], place: str = "") -> None:
            result = streamer.compress(
                source,
                ratio=ratio,
                max_words=max_words,
                max_chars=max_chars,
                lossless=lossless,
                keep=keep,
                nbest=nbest,
                style=style,
            )
            if as_json:
                print_json(result)
            else:
                _print_result(source, result, place, diff=diff)

        if text is not None and text != "-":
            answer(text, keep)
            return
        unseen = set(keep)
        for number, passage in _passages(file or Path("-"), paragraphs=paragraphs):
            missing = set(missing_phrases(passage, keep))
            unseen &= missing
            try:
                if count_words(passage):
                    answer(passage, [k for k in keep if k not in missing], f"Line {number}: ")
                elif not as_json:
                    print(passage)
            except InputError as error:
                raise type(error)(f"Line {number}: {error}") from None
        for phrase in sorted(filter(str.strip, unseen)):
            _warn(not_found(phrase))


def _passages(path: Path, *, paragraphs: bool) -> Iterator[tuple[int, str]]:
    """Yields each line or paragraph of a file, with the number of the line where it starts."""
    from streamer.text.files import read_lines

    lines = _with_whole_fences(line.rstrip("\r\n") for line in read_lines(path))
    for has_text, run in groupby(lines, lambda numbered: bool(numbered[1].strip())):
        if has_text and paragraphs:
            numbers, texts = zip(*run, strict=True)
            yield numbers[0], _joined(texts)
        elif has_text:
            yield from _with_whole_sentences(run)
        else:
            yield from run


def _with_whole_sentences(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Keeps lines together where a sentence plainly runs on. Any other line stays by itself."""
    from streamer.text.wrapping import unwrap

    remaining = iter(lines)
    for first in remaining:
        run = [first]
        while not _ENDS_A_PASSAGE.search(run[-1][1]) and len(run) < _MOST_WRAPPED_LINES:
            if not (line := next(remaining, None)):
                break
            run.append(line)
        text = "\n".join(line for _, line in run)
        if _RUNS_ON.match(text) and unwrap(text) != text:
            yield first[0], text
        else:
            yield from run


def _with_whole_fences(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Numbers the lines. A fenced block of code comes as one, or its lines would pass for prose."""
    numbered = enumerate(lines, start=1)
    for number, line in numbered:
        block = [line]
        if fence := _FENCE.match(line):
            for _, later in numbered:
                block.append(later)
                if later.lstrip().startswith(fence[1]) and not later.strip().strip(fence[1]):
                    break
        yield number, "\n".join(block)


def _joined(lines: Sequence[str]) -> str:
    """Joins the lines of plain prose. A list, a table or code keeps its line breaks."""
    from streamer.text.blocks import find_paragraphs

    text = "\n".join(lines)
    found = [line.text for line in next(find_paragraphs(text), ())]
    return " ".join(found) if found == list(map(str.strip, lines)) else text


def _warn(message: str) -> None:
    console(stderr=True).print(message, style="yellow")


def _print_result(source: str, result: "CompressResult", place: str, *, diff: bool) -> None:
    for output in (result, *result.alternatives):
        if diff:
            console().print(_diff(source, output))
            console().print(output.text, style="bold")
        else:
            print(output.text, flush=True)
    for message in [result.reason] if result.reason else result.notes:
        _warn(place + message)
    for edit in result.edits if diff else ():
        if edit.evidence:
            console().print(edit.evidence, style="dim")
    if diff and not result.lossless:
        console().print(
            f"Detail was dropped. The risk of a flaw is {result.risk:.0%}.", style="dim"
        )


def _diff(source: str, output: "Compression") -> "Text":
    """Marks the edits in the source text, in colour or else as `git diff --word-diff` does."""
    from rich.text import Text

    in_colour = console().color_system and not console().no_color
    removed, added = ("{}", "{}") if in_colour else ("[-{}-]", "{{+{}+}}")
    text, end = Text(), 0
    for edit in output.edits:
        words = edit.source.lstrip()
        text.append(source[end : edit.end - len(words)])
        if words:
            text.append(removed.format(words), "red strike")
        if edit.target:
            text.append(added.format(edit.target), "green")
        end = edit.end
    return text.append(source[end:])
