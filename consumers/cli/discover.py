"""Implements `streamer paraphrases` and `streamer discover`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from consumers.cli.ask import PhraseArgument
from consumers.cli.flags import Only
from consumers.cli.output import (
    AsJson,
    console,
    counted,
    print_outcome,
    print_result,
    progress_bar,
    score_text,
)
from consumers.cli.target import EmbeddedSettings, TargetSettings
from consumers.cli.views import ViewSettings
from consumers.settings import ConsumerSettings, HttpSettings, ServiceSettings

if TYPE_CHECKING:
    from streamer.rules.discovery.pairs import Pair
    from streamer.rules.discovery.request import ParaphrasesResult
    from streamer.similarity.evidence import Evidence

_SAVE_SECONDS = 10  # An interrupted run loses this much work at most.
_STORE_FLAGS = {"store", "no_examples", "reject"}


def paraphrases(
    phrase: PhraseArgument,
    target: Annotated[
        TargetSettings, Only({*_STORE_FLAGS, "url", "token", "since", "until", "source"})
    ],
    k: Annotated[int, typer.Option("-k", "--k", help="The most to list.")] = 10,
    as_json: AsJson = False,
) -> None:
    """List the abbreviations, spellings and synonyms that the stream supports for a term.

    Example: streamer paraphrases "International Monetary Fund" --store corpus
    """
    with target.open() as streamer:
        result = streamer.paraphrases(phrase, k=k)
    print_result(result, print_paraphrases, as_json)


def discover(
    output: Annotated[Path, typer.Option(help="The file to write; - is standard output.")],
    target: Annotated[EmbeddedSettings, Only(_STORE_FLAGS)],
    view: ViewSettings,
    http: Annotated[HttpSettings, Only({"token"})],
    file_format: Annotated[
        Literal["solr", "ppdb", "tsv"],
        typer.Option("--format", help="A synonym file, PPDB lines, or a table to review."),
    ] = "tsv",
    as_json: AsJson = False,
) -> None:
    """Write all the paraphrases that the stream supports.

    Given the store of a cluster's node, it asks the other nodes too, so they must be running.

    Example: streamer discover --output synonyms.txt --format solr --store corpus
    """
    from streamer.errors import InputError
    from streamer.rules.discovery import formats
    from streamer.rules.discovery.rejections import Rejections
    from streamer.rules.files import write_lines

    if (reject := target.engine.reject) and reject.resolve() == output.resolve():
        raise InputError(f"{output} holds the rejected pairs. Write to another file.")
    rejections = Rejections(reject)
    with _whole_stream(target, http) as whole, write_lines(output) as write:
        evidence = whole.through(view.scope())
        pairs = rejections.allowed(_find_all(evidence))
        lines = {
            "solr": formats.solr_lines(pairs),
            "ppdb": formats.ppdb_lines(pairs),
            "tsv": formats.table_lines(pairs, evidence.corpus),
        }
        written = 0
        for line in lines[file_format]:
            write(line)
            written += 1
    if output != Path("-"):
        summary = f"Found {counted(len(pairs), 'pair')}, and wrote {output}."
        if file_format == "solr" and (left_out := len(pairs) - written):
            summary += f' Left out {left_out:,} whose abbreviation spells a word, as "WHO" does.'
        print_outcome(summary, {"pairs": len(pairs)}, as_json)


@contextmanager
def _whole_stream(target: EmbeddedSettings, http: HttpSettings) -> "Iterator[Evidence]":
    from consumers.cluster.peers import Peers
    from consumers.cluster.roster import cluster_of
    from streamer.engine import Engine

    consumer = ConsumerSettings(cluster=cluster_of(target.store))
    with (
        closing(Peers(ServiceSettings(http=http, consumer=consumer), background=True)) as peers,
        closing(Engine(target.store, target.engine, join=peers.join)) as engine,
    ):
        yield engine.evidence()


def _find_all(evidence: "Evidence") -> "list[Pair]":
    from streamer.rules.discovery.search import all_pairs, update_table
    from streamer.rules.discovery.table import Table

    with progress_bar() as progress:
        task = progress.add_task("Judging pairs", total=None)
        table = update_table(evidence, Table.of(evidence), 0)
        total = table.pending
        while table.pending:
            progress.update(task, total=total, completed=total - table.pending)
            table = update_table(evidence, table, _SAVE_SECONDS)
    return all_pairs(evidence, table)


def print_paraphrases(result: "ParaphrasesResult") -> None:
    if not result.paraphrases:
        console().print(f"No paraphrases of {result.phrase}, seen {counted(result.count, 'time')}.")
    for each in result.paraphrases:
        facts = f"{each.kind}, seen {counted(each.count, 'time')}"
        console().print(f"{score_text(each.score)}  {each.phrase} ({facts})", style="bold")
        for example in each.examples:
            console().print(f"  - {example}", style="dim")
