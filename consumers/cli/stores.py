"""Implements `streamer verify`, `backup`, `restore`, `merge` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from consumers.cli.output import AsJson, console, print_outcome
from consumers.cli.target import StoreSettings
from consumers.cli.views import ViewSettings


def verify(target: StoreSettings, as_json: AsJson = False) -> None:
    """Check a store's checksums, and its accumulators against its text.

    Example: streamer verify --store corpus
    """
    from storage.reader import Reader
    from streamer.corpus import verify

    with console(stderr=True).status("Verifying"), Reader(target.store) as reader:
        found = verify.verify(reader)
    summary = f"{target.store} is sound: {found.accumulators:,} accumulators were checked."
    print_outcome(summary, found, as_json)


def backup(
    folder: Annotated[Path, typer.Argument(help="A new folder for the copy.")],
    target: StoreSettings,
    as_json: AsJson = False,
) -> None:
    """Copy one committed state of a store, which may be running.

    Example: streamer backup backups/monday --store corpus
    """
    _copy(target.store, folder, as_json)


def restore(
    folder: Annotated[Path, typer.Argument(help="The backup.")],
    target: StoreSettings,
    as_json: AsJson = False,
) -> None:
    """Make a store from a backup. Served with its brokers, it replays what it has missed.

    Example: streamer restore backups/monday --store corpus
    """
    _copy(folder, target.store, as_json)


def merge(
    source: Annotated[Path, typer.Argument(help="The store to fold in.")],
    target: StoreSettings,
    again: Annotated[
        bool, typer.Option("--again", help="Merge although both have counted the same file.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Fold another store into this one, while neither is being written.

    Example: streamer merge node-3 --store node-1
    """
    from storage.writer import Writer
    from streamer.ingest.merge import merge_stores

    with (
        console(stderr=True).status("Merging"),
        Writer(source) as folded,
        Writer(target.store) as kept,
    ):
        merge_stores(folded, kept, again=again)
        tokens = kept.manifest.corpora["ngram"].tokens
    summary = f"Merged {source} into {target.store}, which now has {tokens:,} tokens."
    print_outcome(summary, {"tokens": tokens}, as_json)


def export(
    file: Annotated[
        Path,
        typer.Argument(
            help="Signatures go to a .parquet file; vectors to a .bin file, or as text."
        ),
    ],
    target: StoreSettings,
    view: ViewSettings,
    min_count: Annotated[int, typer.Option(help="Leave out rarer phrases.", min=1)] = 5,
    limit: Annotated[int, typer.Option(help="Keep this many of the commonest.", min=1)] = 200_000,
    words: Annotated[bool, typer.Option("--words", help="Single tokens only.")] = False,
    unfiltered: Annotated[
        bool, typer.Option("--unfiltered", help="Give fragments and padded phrases vectors too.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write vectors in word2vec's format, or signatures and counts as Parquet.

    Example: streamer export vectors.bin --words --store corpus
    """
    from storage.reader import Reader
    from streamer.similarity import export

    with console(stderr=True).status("Exporting"), Reader(target.store) as reader:
        count = export.export(
            reader,
            file,
            min_count=min_count,
            limit=limit,
            words_only=words,
            unfiltered=unfiltered,
            scope=view.scope(),
        )
    print_outcome(f"Wrote {count:,} phrases to {file}.", {"phrases": count}, as_json)


def _copy(source: Path, folder: Path, as_json: bool) -> None:
    from storage.copying import copy_store
    from storage.reader import Reader

    with console(stderr=True).status("Copying"), Reader(source) as reader:
        copy_store(reader, folder)
        store, tokens = reader.manifest.id, reader.manifest.corpora["ngram"].tokens
    summary = f"Copied the store {store} ({tokens:,} tokens) to {folder}."
    print_outcome(summary, {"store": store, "tokens": tokens}, as_json)
