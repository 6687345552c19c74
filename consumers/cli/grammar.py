"""Implements `streamer grammar extract` and `streamer grammar pack`."""

from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from consumers.cli.output import AsJson, console, print_json, progress_bar
from streamer.errors import InputError
from streamer.rules.extraction.settings import Bitext, PruningSettings

if TYPE_CHECKING:
    from rich.progress import TaskID


def extract(
    english: Annotated[
        list[Path], typer.Option(help="English sentences, one a line. Repeat for several files.")
    ],
    foreign: Annotated[list[Path], typer.Option(help="Their translations, line for line.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The grammar. A name in .gz or .xz compresses.")
    ],
    pruning: PruningSettings,
    alignment: Annotated[
        list[Path] | None,
        typer.Option(help="Your own links, like 0-0 1-2, English first. Default: run eflomal."),
    ] = None,
    pairs: Annotated[
        int | None,
        typer.Option(min=1, help="Stop reading soon after this many sentence pairs."),
    ] = None,
    work: Annotated[
        Path | None, typer.Option(help="Folder for finished stages. Default: OUTPUT.work")
    ] = None,
    pipeline: Annotated[
        str | None, typer.Option(envvar="STREAMER_PIPELINE", help="spaCy pipeline.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Learn a paraphrase grammar from sentences and their translations.

    A run that was stopped goes on from its last finished step, and so does one with other pruning.

    Example: streamer grammar extract --english talks.en --foreign talks.fr -o rules.gz
    """
    if len(foreign) != len(english) or len(alignment or english) != len(english):
        raise InputError("Give one --foreign for each --english, and one --alignment or none.")
    bitexts = [Bitext(*paths) for paths in zip_longest(english, foreign, alignment or [])]

    from streamer.rules.extraction.extract import extract_grammar
    from streamer.text.parser import Parser

    with progress_bar() as bar:
        stages: dict[str, TaskID] = {}

        def show(stage: str, done: int, total: int | None) -> None:
            if stage not in stages:
                for finished in stages.values():
                    bar.update(finished, visible=False)
                stages[stage] = bar.add_task(stage, total=total)
                console(stderr=True).print(stage)
            bar.update(stages[stage], completed=done)

        result = extract_grammar(
            bitexts,
            output,
            parser=Parser(pipeline),
            work=work or Path(f"{output}.work"),
            pruning=pruning,
            enough_pairs=pairs,
            progress=show,
        )
    if as_json:
        print_json(result)
    else:
        summary = f"{result.rules:,} rules from {result.sentence_pairs:,} sentence pairs: {output}"
        console(stderr=True).print(summary)


def pack(files: Annotated[list[Path], typer.Argument(help="Files of rules.")]) -> None:
    """Index large grammars now, instead of when --grammar first names them.

    Example: streamer grammar pack ppdb-2.0-s-all.gz
    """
    from streamer.rules.grammar import packed

    for file in files:
        console().print(str(packed.pack(file)))
