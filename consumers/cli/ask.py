"""Implements `streamer phrase`, `similar`, `neighbors`, `vectors`, `rule` and `info`."""

import sys
from typing import Annotated, Literal, cast

import typer

from consumers.cli.flags import Only
from consumers.cli.output import AsJson, print_result
from consumers.cli.results import (
    print_info,
    print_neighbors,
    print_phrase,
    print_rule,
    print_similarity,
    print_vectors,
)
from consumers.cli.target import TargetSettings
from streamer.settings import STREAM_MODELS, Model

ModelOption = Annotated[
    Model | None, typer.Option(help="The model that scores. Default: blend.", case_sensitive=False)
]
PhraseArgument = Annotated[str, typer.Argument(help="A phrase of 1 to 12 tokens.")]
StoreOrService = Annotated[
    TargetSettings,
    Only(
        {"store", "url", "token", "encoder", "pipeline", "no_examples", "since", "until", "source"}
    ),
]


def phrase(
    phrase: PhraseArgument,
    target: StoreOrService,
    timeline: Annotated[
        Literal["hour", "day", "week", "month", "year"] | None,
        typer.Option(help="Also count the phrase in each period of this length."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a phrase's count, signature, commonest contexts and example sentences.

    Example: streamer phrase "the American people" --store corpus
    """
    with target.open() as streamer:
        result = streamer.phrase(phrase, timeline=timeline)
    print_result(result, print_phrase, as_json)


def similar(
    a: Annotated[str, typer.Argument(help="A phrase.")],
    b: Annotated[str, typer.Argument(help="The phrase to compare it with.")],
    target: StoreOrService,
    model: ModelOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show shared contexts.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score how alike two phrases are, from 0 to 1.

    Example: streamer similar "cut taxes" "reduce taxes" --explain --store corpus
    """
    with target.open(store_needed=model in STREAM_MODELS) as streamer:
        result = streamer.similarity(a, b, model=model, explain=explain)
    print_result(result, print_similarity, as_json)


def neighbors(
    phrase: PhraseArgument,
    target: StoreOrService,
    k: Annotated[int, typer.Option("-k", "--k", help="How many to list.")] = 10,
    model: ModelOption = None,
    min_count: Annotated[int, typer.Option(help="Leave out rarer phrases.")] = 1,
    unfiltered: Annotated[
        bool, typer.Option("--unfiltered", help="Also list phrases that are no whole terms.")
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
    print_result(result, print_neighbors, as_json)


def vectors(
    phrases: Annotated[list[str], typer.Argument(help="One or more phrases.")],
    target: StoreOrService,
    model: Annotated[
        Model | None,
        typer.Option(help="The model that gives the vectors. Default: ppmi.", case_sensitive=False),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print each phrase's vector in word2vec's text format. An unknown phrase gets zeros.

    Example: streamer vectors liberty "human rights" --store corpus
    """
    with target.open() as streamer:
        result = streamer.vectors(phrases, model=model)
    print_result(result, print_vectors, as_json)


def rule(
    rule: Annotated[str, typer.Argument(help="A PPDB line, or SOURCE -> TARGET.")],
    target: StoreOrService,
    model: ModelOption = None,
    context: Annotated[
        str | None, typer.Option(help="Judge the rule in this sentence, which holds its source.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Judge whether a rule's target can replace its source, and show the paper's scores.

    Example: streamer rule "one JJ instance of NP -> a JJ case of NP" --store corpus
    """
    with target.open(store_needed=model in STREAM_MODELS) as streamer:
        result = streamer.rule(rule, model=model, context=context)
    print_result(result, print_rule, as_json)


def info(target: StoreOrService, as_json: AsJson = False) -> None:
    """Show what a store holds; with --url, also each node, its partitions and its lag.

    Example: streamer info --url http://127.0.0.1:8000
    """
    from streamer.corpus.request import InfoRequest, InfoResult

    with target.open() as streamer:
        reply = streamer.reply(InfoRequest(allow_partial=True))
    print_result(cast(InfoResult, reply.unwrap()), print_info, as_json)
    if reply.missing_stores:
        sys.exit(f"Error: the totals lack stores that are down: {', '.join(reply.missing_stores)}.")
