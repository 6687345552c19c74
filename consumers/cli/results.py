"""Formats the results of the quick requests for people to read."""

from datetime import datetime
from typing import TYPE_CHECKING

from consumers.cli.output import console, counted, score_text, table
from streamer.settings import STREAM_MODELS, Model

if TYPE_CHECKING:
    from streamer.corpus.request import InfoResult
    from streamer.rules.request import RuleResult
    from streamer.similarity.request import (
        NeighborsResult,
        PeriodCount,
        PhraseResult,
        SimilarityResult,
        VectorsResult,
    )

_RELATIONS = {
    "same": "same meaning",
    "narrower": "narrower, so the target says more",
    "broader": "broader, so the target says less",
    "opposite": "opposite meaning",
    "different": "different meaning or form",
}
_TOTALS = ("sentences", "tokens", "parsed_tokens", "retained_tokens", "accumulators", "segments")
_SOURCES_SHOWN, _BAR_WIDTH = 20, 30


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
    if result.timeline:
        _print_timeline(result.timeline)


def _print_timeline(periods: "list[PeriodCount]") -> None:
    rows = table("from (UTC)", "count", "per million tokens", "")
    rates = [1e6 * each.count / each.tokens for each in periods]
    highest = max(rates) or 1
    for each, rate in zip(periods, rates, strict=True):
        bar = "#" * round(_BAR_WIDTH * rate / highest)
        rows.add_row(time_text(each.start), f"{each.count:,}", f"{rate:,.1f}", bar)
    console().print("", rows)


def time_text(time: datetime) -> str:
    """Writes a time in UTC to the second, and one at midnight as a date."""
    return time.isoformat(" ", "seconds").removesuffix("+00:00").removesuffix(" 00:00:00")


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
        note = ", composed of its parts" * (composed and " " in text)
        console().print(f"  {text}: seen {counted(count, 'time')}{note}")
    if result.unknown:
        console().print(f"  not in the stream: {', '.join(result.unknown)}")
    if result.shared_contexts:
        listed = (f"{each.word or '(edge)'} ({each.side})" for each in result.shared_contexts)
        console().print(f"  shared contexts: {', '.join(listed)}")


def print_neighbors(result: "NeighborsResult") -> None:
    rows = table(result.model, "count", f"like {result.phrase}{' (composed)' * result.composed}")
    for each in result.neighbors:
        rows.add_row(score_text(each.score), f"{each.count:,}", each.phrase)
    nothing = f"No neighbours of {result.phrase}, seen {counted(result.count, 'time')}."
    console().print(rows if result.neighbors else nothing)


def print_vectors(result: "VectorsResult") -> None:
    print(*result.vectors.shape)
    for phrase, vector in zip(result.phrases, result.vectors.tolist(), strict=True):
        print(phrase.replace(" ", "_"), *(f"{value:.6f}" for value in vector))


def print_rule(result: "RuleResult") -> None:
    verdict = f": {_RELATIONS[result.relation]}" if result.relation else ""
    console().print(f"{score_text(result.score)} ({result.model}){verdict}", style="bold")
    for context in result.contexts:
        console().print(f"  tested in: {context}", style="dim")
    models = [model for model in STREAM_MODELS if result.scores.of(model) is not None]
    if not models:
        if not result.relation:
            console().print("The stream has no evidence for any pair of aligned phrases.")
        return
    pairs = table("source", "target", *models, "")
    for pair in result.pairs:
        scores = [score_text(pair.scores.of(each)) for each in models]
        pairs.add_row(pair.source, pair.target, *scores, "" if pair.has_evidence else "no evidence")
    pairs.add_row(
        "mean", "", *[score_text(result.scores.of(each)) for each in models], style="bold"
    )
    console().print("", pairs)


def print_info(result: "InfoResult") -> None:
    from rich.filesize import decimal

    facts, recipe = table("", ""), result.recipe
    for name in _TOTALS:
        facts.add_row(name.replace("_", " "), f"{getattr(result, name):,}")
    if result.earliest and result.latest:
        facts.add_row("time (UTC)", f"{time_text(result.earliest)} to {time_text(result.latest)}")
    facts.add_row("size", decimal(result.bytes))
    facts.add_row("models", ", ".join(result.models))
    facts.add_row("format", f"{result.format} ({recipe.bits} bits, seed {recipe.seed})")
    stores = table("store", "tokens", "address", "partitions", "lag")
    for store in result.stores:
        lag = f"{sum(store.lag.values()):,}" if store.lag else ""
        stores.add_row(store.id, f"{store.tokens:,}", store.url, " ".join(store.lag), lag)
    console().print(facts, "", stores)
    if result.sources:
        _print_sources(result)


def _print_sources(result: "InfoResult") -> None:
    rows = table("source", "tokens", "from", "to")
    for each in result.sources[:_SOURCES_SHOWN]:
        times = time_text(each.earliest), time_text(each.latest)
        rows.add_row(each.name or "(none)", f"{each.tokens:,}", *times)
    console().print("", rows)
    if (more := result.source_count - _SOURCES_SHOWN) > 0:
        console().print(f"and {counted(more, 'smaller source')}")
