"""Implements `streamer frames learn`, which collects the ways that texts introduce people."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from consumers.cli.flags import Only
from consumers.cli.output import console, progress_bar
from streamer.errors import InputError
from streamer.settings import EngineSettings

_SENTENCES_A_SCOPE = 5_000


def learn(
    files: Annotated[list[Path], typer.Argument(help="English text; - is standard input.")],
    engine: Annotated[EngineSettings, Only({"pipeline"})],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file of frames. Default: standard output."),
    ] = None,
    min_count: Annotated[int, typer.Option(min=1, help="Drop frames seen less often.")] = 1,
) -> None:
    """Learn how your texts introduce people, for `--frames` in repair and summarize.

    Example: streamer frames learn news.txt --output frames.tsv
    """
    from streamer.repair.people.frames import Frames
    from streamer.text.files import read_lines
    from streamer.text.parser import Parser
    from streamer.text.sentences import split_sentences

    if output and (not output.parent.is_dir() or output.resolve() in map(Path.resolve, files)):
        raise InputError(f"Cannot write {output}: it is an input, or its folder does not exist.")
    parser, frames = Parser(engine.pipeline), Frames()
    sentences = (s for file in files for line in read_lines(file) for s in split_sentences(line))
    with progress_bar() as progress:
        progress.add_task("Learning frames", total=None)
        while batch := list(islice(sentences, _SENTENCES_A_SCOPE)):
            with parser.scope():
                frames.learn(batch, parser)
    lines = list(frames.lines(min_count))
    if not lines[1:]:
        raise InputError("Found no frames: too few names here have a role and an affiliation.")
    if output is None:
        print(*lines, sep="\n")
        return
    try:
        output.write_text("\n".join(lines) + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from None
    console(stderr=True).print(f"Wrote {len(lines) - 1:,} frames to {output}.")
