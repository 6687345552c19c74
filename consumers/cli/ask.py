"""`streamer query`, `phrase`, `similar`, `neighbors` and `info`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from consumers.cli.output import AsJson, console, counted, print_json, score_text, table
from consumers.cli.target import TargetSettings
from streamer.limits import MAX_MESSAGE_BYTES
from streamer.settings import Model

if TYPE_CHECKING:
    from streamer.similarity.request import NeighborsResult, PhraseResult, SimilarityResult

ModelOption = Annotated[
    Model | None, typer.Option(help="Default: the store's most accurate.", case_sensitive=False)
]
PhraseArgument = Annotated[str, typer.Argument(help="1 to 4 tokens.")]


def query(
    target: TargetSettings,
    file: Annotated[Path, typer.Argument(help="One request a line; - is standard input.")] = Path(
        "-"
    ),
    as_json: AsJson = False,
) -> None:
    """Answer requests, as JSON Lines in and out, in order. A refused request gets an error reply.

    Example: echo '{"op": "phrase", "phrase": "the union"}' | streamer query --store corpus
    """
    from streamer.requests import Reply, decode_request
    from streamer.text.files import read_raw_lines

    with target.open(store_needed=False) as streamer:
        for line in read_raw_lines(file, MAX_MESSAGE_BYTES):
            if line.removeprefix(b"\xef\xbb\xbf").strip():
                request = decode_request(line)
                print_json(request if isinstance(request, Reply) else streamer.reply(request))


def phrase(phrase: PhraseArgument, target: TargetSettings, as_json: AsJson = False) -> None:
    """Show a phrase's count, signature, commonest contexts and example sentences.

    Example: streamer phrase "the American people" --store corpus
    """
    with target.open() as streamer:
        result = streamer.phrase(phrase)
    print_json(result) if as_json else print_phrase(result)


def similar(
    a: Annotated[str, typer.Argument(help="A phrase.")],
    b: Annotated[str, typer.Argument(help="Another.")],
    target: TargetSettings,
    model: ModelOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show shared contexts.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score how alike two phrases are, from -1 to 1.

    Example: streamer similar "cut taxes" "reduce taxes" --explain --store corpus
    """
    with target.open() as streamer:
        result = streamer.similarity(a, b, model=model, explain=explain)
    print_json(result) if as_json else print_similarity(result)


def neighbors(
    phrase: PhraseArgument,
    target: TargetSettings,
    k: Annotated[int, typer.Option("-k", "--k", help="How many.")] = 10,
    model: ModelOption = None,
    min_count: Annotated[int, typer.Option(help="Leave out rarer phrases.")] = 1,
    unfiltered: Annotated[
        bool, typer.Option("--unfiltered", help="Keep extensions, fragments and padded phrases.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the phrases that are most like this one.

    Example: streamer neighbors liberty -k 5 --store corpus
    """
    with target.open() as streamer:
        result = streamer.neighbors(
            phrase, k=k, model=model, min_count=min_count, unfiltered=unfiltered
        )
    print_json(result) if as_json else print_neighbors(result)


def info(target: TargetSettings, as_json: AsJson = False) -> None:
    """Show what a store holds; with --url, also each node, its partitions and its lag.

    Example: streamer info --url http://127.0.0.1:8000
    """
    from rich.filesize import decimal

    from streamer.info import InfoRequest, InfoResult

    with target.open() as streamer:
        reply = streamer.reply(InfoRequest(allow_partial=True))
    result = cast(InfoResult, reply.unwrap())
    if as_json:
        print_json(result)
    else:
        facts = table("", "")
        for name in (
            "sentences",
            "tokens",
            "parsed_tokens",
            "retained_tokens",
            "accumulators",
            "segments",
        ):
            facts.add_row(name.replace("_", " "), f"{getattr(result, name):,}")
        facts.add_row("size", decimal(result.bytes))
        facts.add_row("models", ", ".join(result.models))
        facts.add_row(
            "format", f"{result.format} ({result.recipe.bits} bits, seed {result.recipe.seed})"
        )
        stores = table("store", "tokens", "address", "partitions", "lag")
        for store in result.stores:
            lag = f"{sum(store.lag.values()):,}" if store.lag else ""
            stores.add_row(store.id, f"{store.tokens:,}", store.url, " ".join(store.lag), lag)
        console().print(facts, "", stores)
    if reply.missing_stores:
        sys.exit(f"Error: the totals lack stores that are down: {', '.join(reply.missing_stores)}.")


def print_phrase(result: "PhraseResult") -> None:
    console().print(f"{result.phrase}: seen {counted(result.count, 'time')}", style="bold")
    if result.signature:
        console().print(f"signature {result.signature}")
    for side in ("left", "right"):
        if contexts := [each for each in result.contexts if each.side == side]:
            listed = (f"{each.word or '(edge)'} ({each.count:,})" for each in contexts)
            console().print(f"{side:9} {'  '.join(listed)}")
    for example in result.examples:
        console().print(f"- {example}", style="dim")


def print_similarity(result: "SimilarityResult") -> None:
    others = [
        f"{model} {score_text(result.scores.of(model))}"
        for model in Model
        if model != result.model and result.scores.of(model) is not None
    ]
    score = "no evidence" if result.score is None else score_text(result.score)
    console().print(f"{score} ({'; '.join([result.model, *others])})", style="bold")
    for text, count, composed in zip(
        (result.a, result.b), result.counts, result.composed, strict=True
    ):
        console().print(
            f"  {text}: seen {counted(count, 'time')}{', composed of its parts' * composed}"
        )
    if result.shared_contexts:
        listed = (f"{each.word or '(edge)'} ({each.side})" for each in result.shared_contexts)
        console().print(f"  shared contexts: {', '.join(listed)}")


def print_neighbors(result: "NeighborsResult") -> None:
    rows = table(result.model, "count", f"like {result.phrase}{' (composed)' * result.composed}")
    for each in result.neighbors:
        rows.add_row(score_text(each.score), f"{each.count:,}", each.phrase)
    nothing = f"No neighbours of {result.phrase}, seen {counted(result.count, 'time')}."
    console().print(rows if result.neighbors else nothing)
