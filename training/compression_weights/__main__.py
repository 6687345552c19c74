"""Tunes compress's weights for each style. Run it after the models whose scores they weigh."""

from argparse import ArgumentParser
from pathlib import Path

from streamer.compression.compressor import Compressor
from streamer.compression.style import Style
from streamer.compression.weights import read_weights, write_weights
from streamer.evaluation.compression_settings import Objective
from streamer.evaluation.tuning import cases_for, tune
from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence
from training.command import read_command
from training.compression_data import CompressionSets
from training.deletion.labels import SHORTENINGS, read_labels

STARTING_WEIGHTS = Path(__file__).with_name("starting_weights.json")
OBJECTIVES = {Style.CONCISE: Objective.BOTH, Style.HEADLINE: Objective.F1}
ROUNDS = 2


def main() -> None:
    job = read_command("compression_weights", ArgumentParser(description=__doc__))
    sets = CompressionSets(job.input)
    compressor, evidence = Compressor(Toolkit()), Evidence()
    weights, (_, tuning) = read_weights(STARTING_WEIGHTS), sets.learning_and_tuning_pairs()
    labelled = read_labels(SHORTENINGS, sets.corpus_lines(), compressor.parse, tuning=True)
    tuning[Style.CONCISE] += [each.pair() for each in labelled]
    for style, pairs in tuning.items():
        cases = cases_for(compressor, pairs, style, OBJECTIVES[style], None, evidence)
        rounds = list(tune(cases, weights[style], compressor.language_model, evidence, ROUNDS))
        print(style, *(f"{each.quality:.4f}" for each in rounds), flush=True)
        weights[style] = rounds[-1].weights
    write_weights(job.output("weights.json"), weights)


if __name__ == "__main__":
    main()
