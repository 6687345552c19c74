"""Implements `streamer tune`, which fits the weights of `compress` to a user's examples."""

import json
from pathlib import Path
from typing import Annotated

import typer

from consumers.cli.output import AsJson, console, progress_bar
from consumers.cli.target import EmbeddedSettings
from streamer.compression.style import Style
from streamer.evaluation.compression_settings import Objective

PairsFile = Annotated[
    Path,
    typer.Argument(
        help="JSON Lines with `source` and `references`, or with several `translations`; "
        "or a sentence, a tab and its shortening on each line."
    ),
]
Ratio = Annotated[
    float | None,
    typer.Option(min=0.01, max=1, help="The length to reach. Default: each reference's."),
]


def tune(
    file: PairsFile,
    embedded: EmbeddedSettings,
    output: Annotated[Path, typer.Option(help="Where to write the weights.")] = Path(
        "weights.json"
    ),
    style: Annotated[
        Style, typer.Option(case_sensitive=False, help="The style to tune.")
    ] = Style.CONCISE,
    ratio: Ratio = None,
    objective: Annotated[
        Objective, typer.Option(case_sensitive=False, help="PRECIS, token F1, or their mean.")
    ] = Objective.BOTH,
    rounds: Annotated[int, typer.Option(min=1, help="Rounds of decoding and fitting.")] = 4,
    as_json: AsJson = False,
) -> None:
    """Fit the weights of compress to your own examples, by pairwise ranking (PRO).

    Example: streamer tune pairs.jsonl --output weights.json
    """
    from streamer.compression.compressor import Compressor
    from streamer.compression.weights import read_weights, write_weights
    from streamer.evaluation import tuning
    from streamer.evaluation.shortenings import read_pairs
    from streamer.models.toolkit import Toolkit

    pairs = read_pairs(file)
    tables = read_weights(output) if output.exists() else {}
    compressor = Compressor(Toolkit(embedded.engine))
    with embedded.open(store_needed=False) as store, progress_bar() as progress:
        task = progress.add_task("Tuning", total=rounds + 1)
        evidence, start = store.evidence(), compressor.weights[style]
        cases = tuning.cases_for(compressor, pairs, style, objective, ratio, evidence)
        tuned = tuning.tune(cases, start, rounds)
        history = list(progress.track(tuned, total=rounds + 1, task_id=task))
    best = max(history, key=lambda each: each.quality)
    write_weights(output, tables | {style: best.weights})
    if as_json:
        qualities = [each.quality for each in history]
        print(json.dumps({"pairs": len(pairs), "objective": qualities, "weights": str(output)}))
    else:
        console().print(
            f"On these {len(pairs):,} pairs the objective went from {history[0].quality:.3f} to "
            f"{best.quality:.3f}. Use the weights with --weights {output}."
        )
