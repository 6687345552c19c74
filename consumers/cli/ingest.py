"""Implements `streamer ingest` and `streamer produce`, which send files to a store or to Kafka."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from consumers.cli.flags import Only
from consumers.cli.output import AsJson, console, counted, print_outcome, progress_bar
from consumers.cli.target import EmbeddedSettings
from consumers.settings import KafkaSettings
from streamer.errors import InputError
from streamer.ingest.formats import FileSettings
from streamer.settings import IngestSettings

if TYPE_CHECKING:
    from streamer.ingest.files import Watch

Files = Annotated[
    list[Path],
    typer.Argument(help="Text, JSON Lines, CSV or TSV, perhaps compressed; - is standard input."),
]


def ingest(
    files: Files,
    target: Annotated[EmbeddedSettings, Only({"store", "pipeline"})],
    reading: FileSettings,
    settings: IngestSettings,
    again: Annotated[bool, typer.Option("--again", help="Count what was counted before.")] = False,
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
    with Learner(target.store, settings, target.engine.pipeline) as learner:
        before = learner.writer.manifest.corpora["ngram"]
        with _watching_files() as watch:
            skipped = ingest_files(learner, files, reading, again=again, watch=watch)
        with console(stderr=True).status("Finishing"):
            learner.finish()
            prepare_for_requests(learner.writer, index=index)
        after = learner.writer.manifest.corpora["ngram"]
    sentences, tokens = after.sentences - before.sentences, after.tokens - before.tokens
    summary = (
        f"Added {counted(sentences, 'sentence')} ({counted(tokens, 'token')}) to {target.store}."
    )
    if skipped:
        summary += f" Skipped {counted(skipped, 'text')} counted before; --again counts all."
    print_outcome(summary, {"sentences": sentences, "tokens": tokens, "skipped": skipped}, as_json)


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
    files: Files, kafka: KafkaSettings, reading: FileSettings, as_json: AsJson = False
) -> None:
    """Send files to the sentences topic, many lines to a message.

    Example: streamer produce speeches.txt.gz --brokers 127.0.0.1:9092
    """
    from contextlib import closing

    from consumers.kafka.clients import SENTENCES
    from consumers.kafka.sentence_producer import SentenceProducer, pack
    from streamer.ingest.files import file_texts

    _require_files(files)
    with closing(SentenceProducer(kafka)) as producer, _watching_files() as watch:
        # Read the files once to find errors before sending, since a send cannot be resumed.
        for path in files:
            if path.is_file():
                for _ in file_texts(path, reading, watch):
                    pass
        texts = (text for path in files for text in file_texts(path, reading, watch))
        # A pipe may be slow, and its lines should not wait for others.
        count = producer.send_all(pack(texts) if all(map(Path.is_file, files)) else texts)
    topic = kafka.topic(SENTENCES)
    summary = f"Sent {counted(count, 'message')} to {topic}."
    print_outcome(summary, {"messages": count, "topic": topic}, as_json)


def _require_files(files: list[Path]) -> None:
    for path in files:
        if str(path) != "-" and (path.is_dir() or not path.exists()):
            cause = "it is a folder" if path.is_dir() else "there is no such file"
            raise InputError(f"Cannot read {path}: {cause}.")


@contextmanager
def _watching_files() -> Iterator["Watch"]:
    """Shows a progress bar that polls the open file's position, so that reading is not slowed."""
    done, descriptors = Event(), [-1]

    def watch(path: Path, file: BinaryIO) -> None:
        descriptors[0] = file.fileno()
        bar.reset(task, description=path.name, total=os.fstat(file.fileno()).st_size or None)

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
