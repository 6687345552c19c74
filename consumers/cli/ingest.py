"""Implements `streamer ingest` and `streamer produce`, which send files to a store or to Kafka."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from socket import gethostname
from threading import Event, Thread
from typing import TYPE_CHECKING, Annotated
from uuid import uuid4

import typer

from consumers.cli.flags import Only
from consumers.cli.output import AsJson, console, counted, print_outcome, progress_bar
from consumers.cli.target import EmbeddedSettings
from consumers.settings import KafkaSettings
from streamer.errors import InputError
from streamer.ingest.processes import keep_freed_memory
from streamer.settings import IngestSettings, Overlap, ReadingSettings

if TYPE_CHECKING:
    from streamer.ingest.files import Outcome
    from streamer.ingest.reading.inputs import Watch

Files = Annotated[
    list[Path],
    typer.Argument(help="Text, JSON, CSV, HTML, Avro, Parquet or archives; - is standard input."),
]
Again = Annotated[
    bool, typer.Option("--again", help="Count all of each file, even what was counted before.")
]
OverlapChoice = Annotated[
    Overlap,
    typer.Option(help="If a file resembles a counted one: skip the shared lines, or count them."),
]


def ingest(
    files: Files,
    target: Annotated[EmbeddedSettings, Only({"store", "pipeline"})],
    reading: ReadingSettings,
    settings: IngestSettings,
    again: Again = False,
    overlap: OverlapChoice = Overlap.ASK,
    replace: Annotated[
        bool, typer.Option("--replace", help="Forget each file's earlier version first.")
    ] = False,
    index: Annotated[
        bool, typer.Option("--index", help="Index neighbours now, not at their first search.")
    ] = False,
    counts: Annotated[
        bool, typer.Option("--counts", help="The files are n-gram counts, for a new store.")
    ] = False,
    min_count: Annotated[int, typer.Option(help="With --counts, skip rarer phrases.", min=1)] = 1,
    as_json: AsJson = False,
) -> None:
    """Add files to a store. What the store has already counted of a file is skipped.

    Example: streamer ingest speeches.txt.gz tweets.jsonl --store corpus
    """
    from streamer.ingest.files import ingest_files
    from streamer.ingest.learner import Learner
    from streamer.similarity.preparation import prepare_for_requests

    _require_files(files)
    if counts:
        _ingest_counts(files, target, settings, min_count, as_json)
        return
    keep_freed_memory()
    with Learner(target.store, settings, target.engine.pipeline) as learner:
        with _watching_files() as watch:
            outcome = ingest_files(
                learner, files, reading, again=again, replace=replace, overlap=overlap, watch=watch
            )
        with console(stderr=True).status("Finishing"):
            learner.finish()
            prepare_for_requests(learner.writer, index=index)
    sentences, tokens = learner.added_sentences, learner.added_tokens
    summary = (
        f"Added {counted(sentences, 'sentence')} ({counted(tokens, 'token')}) to {target.store}."
    )
    facts: dict[str, object] = {"sentences": sentences, "tokens": tokens}
    if replace:
        summary += f" Forgot {counted(outcome.replaced, 'text')} of earlier versions."
        facts["replaced"] = outcome.replaced
    _report(summary, facts, outcome, as_json)


def _ingest_counts(
    files: list[Path],
    target: EmbeddedSettings,
    settings: IngestSettings,
    min_count: int,
    as_json: bool,
) -> None:
    from storage.reader import Reader
    from streamer.ingest.counts import store_from_counts
    from streamer.signatures.recipe import Recipe
    from streamer.similarity.preparation import prepare_for_requests

    if settings.fixed.get("syntax_share") or Path("-") in files:
        raise InputError("Count files are read twice and never parsed: no --syntax, and no -.")
    with console(stderr=True).status("Reading counts"):
        store_from_counts(target.store, files, Recipe.model_validate(settings.fixed), min_count)
        with Reader(target.store) as reader:
            prepare_for_requests(reader, index=True)
    with target.open() as store:
        made = store.info()
    print_outcome(f"Made {made.accumulators:,} accumulators in {target.store}.", made, as_json)


def produce(
    files: Files,
    kafka: KafkaSettings,
    reading: ReadingSettings,
    again: Again = False,
    overlap: OverlapChoice = Overlap.ASK,
    as_json: AsJson = False,
) -> None:
    """Send files to the sentences topic. What was already sent of a file is skipped.

    Example: streamer produce speeches.txt.gz --brokers 127.0.0.1:9092
    """
    from consumers.kafka.clients import SENTENCES
    from consumers.kafka.sentence_producer import open_sentence_producer
    from streamer.ingest.bookmarks.notes import digest
    from streamer.ingest.files import ingest_files

    _require_files(files)
    # A second run on the same files stops the first, while any number of pipes may send at once.
    paths = [gethostname(), *map(os.path.realpath, files)]
    name = digest(paths) if all(map(Path.is_file, files)) else uuid4().hex
    with open_sentence_producer(kafka, name) as producer, _watching_files() as watch:
        outcome = ingest_files(producer, files, reading, again=again, overlap=overlap, watch=watch)
    topic = kafka.topic(SENTENCES)
    summary = f"Sent {counted(producer.messages, 'message')} to {topic}."
    _report(summary, {"messages": producer.messages, "topic": topic}, outcome, as_json)


def _report(summary: str, facts: dict[str, object], outcome: "Outcome", as_json: bool) -> None:
    """Prints what was added, with all that was skipped, left out or doubted."""
    if outcome.skipped:
        summary += (
            f" Skipped {counted(outcome.skipped, 'text')} counted before; --again counts all."
        )
    warnings = outcome.problems.describe()
    facts |= {"skipped": outcome.skipped}
    if warnings:
        facts |= {"problems": outcome.problems.counts, "warnings": warnings}
    print_outcome("\n".join([summary, *warnings]), facts, as_json)


def _require_files(files: list[Path]) -> None:
    for path in files:
        if str(path) != "-" and (path.is_dir() or not path.exists()):
            cause = "it is a folder" if path.is_dir() else "there is no such file"
            raise InputError(f"Cannot read {path}: {cause}.")


@contextmanager
def _watching_files() -> Iterator["Watch"]:
    """Shows a progress bar that polls the open file's position, so that reading is not slowed."""
    done, descriptors = Event(), [-1]

    def watch(path: Path, descriptor: int) -> None:
        descriptors[0] = descriptor
        bar.reset(task, description=path.name, total=os.fstat(descriptor).st_size or None)

    def follow() -> None:
        while not done.wait(0.2):
            with suppress(OSError):  # A pipe or a closed file has no position.
                bar.update(task, completed=os.lseek(descriptors[0], 0, os.SEEK_CUR))

    with progress_bar() as bar:
        task = bar.add_task("", total=None)
        Thread(target=follow, daemon=True).start()
        try:
            yield watch
        finally:
            done.set()
