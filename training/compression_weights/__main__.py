"""Calibrates the risk of edits, and tunes compress's weights. Run it after the other models."""

import json
from argparse import ArgumentParser
from pathlib import Path

from streamer import Store
from streamer.compression.compressor import Compressor
from streamer.compression.style import Style
from streamer.compression.weights import read_weights, write_weights
from streamer.evaluation.compression_settings import Objective
from streamer.evaluation.tuning import cases_for, tune
from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence
from training.command import TrainingJob, read_command
from training.compression_data import CompressionSets
from training.compression_weights.calibration import calibrate
from training.deletion.labels import SHORTENINGS, read_labels
from training.judge.edit_labels import read_edits
from training.judge.sources import source_sentences

STARTING_WEIGHTS = Path(__file__).with_name("starting_weights.json")
OBJECTIVES = {Style.CONCISE: Objective.BOTH, Style.HEADLINE: Objective.F1}
ROUNDS = 2


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, help="A store of the standard corpus.", required=True)
    job = read_command("compression_weights", parser)
    with Store(job.arguments.store) as store:
        compressor = Compressor(Toolkit())
        write_calibration(job, compressor, store.evidence())
        write_tuned_weights(job, compressor, store.evidence())


def write_calibration(job: TrainingJob, compressor: Compressor, evidence: Evidence) -> None:
    # Traps are far rarer in real text than among the labels.
    texts = [text for genre, text in source_sentences(job.input) if genre not in ("trap", "claim")]
    edits, outputs = read_edits("calibration", texts), read_edits("outputs", texts)
    weights = calibrate(edits, outputs, compressor, evidence)
    job.output("calibration.json").write_text(json.dumps(weights, indent=2) + "\n")


def write_tuned_weights(job: TrainingJob, compressor: Compressor, evidence: Evidence) -> None:
    sets = CompressionSets(job.input)
    weights, (_, tuning) = read_weights(STARTING_WEIGHTS), sets.learning_and_tuning_pairs()
    labelled = read_labels(SHORTENINGS, sets.corpus_lines(), compressor.parse, tuning=True)
    tuning[Style.CONCISE] += [each.pair() for each in labelled]
    for style, pairs in tuning.items():
        cases = cases_for(compressor, pairs, style, OBJECTIVES[style], None, evidence)
        rounds = list(tune(cases, weights[style], ROUNDS))
        print(style, *(f"{each.quality:.4f}" for each in rounds), flush=True)
        weights[style] = rounds[-1].weights
    write_weights(job.output("weights.json"), weights)


if __name__ == "__main__":
    main()
