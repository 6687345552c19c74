"""`streamer rule`."""

from typing import Annotated

import typer

from consumers.cli.output import AsJson, console, print_json, score_text, table
from consumers.cli.target import TargetSettings
from streamer.settings import Model


def rule(
    rule: Annotated[str, typer.Argument(help="A PPDB line, or SOURCE -> TARGET.")],
    target: TargetSettings,
    model: Annotated[Model | None, typer.Option(help="Default: the most accurate.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score a paraphrase rule, and show the phrase pairs behind the score.

    Example: streamer rule "one JJ instance of NP -> a JJ case of NP" --store corpus
    """
    from streamer.rules.request import RuleRequest

    with target.open() as streamer:
        result = streamer.ask(RuleRequest(rule=rule, model=model))
    if as_json:
        print_json(result)
        return
    pairs = table("source", "target", *Model, "")
    for pair in result.pairs:
        scores = [score_text(pair.scores.of(each)) for each in Model]
        pairs.add_row(pair.source, pair.target, *scores, "" if pair.has_evidence else "no evidence")
    pairs.add_row("mean", "", *[score_text(result.scores.of(each)) for each in Model], style="bold")
    console().print(f"{score_text(result.score)} ({result.model})\n")
    console().print(pairs if result.pairs else "The rule has no pair of aligned phrases.")
