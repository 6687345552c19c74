"""Fine-tunes the judge, exports it, and calibrates it. It needs the `train` extra."""

import json
import random
from argparse import ArgumentParser

from tokenizers import Tokenizer

from streamer.evaluation.rated_pairs import RatedPair, read_rated_pairs
from streamer.models.judge import Judge
from streamer.rules.rule import ANY, Rule
from training.command import TrainingJob, read_command
from training.judge.calibration import calibrate
from training.judge.export import export
from training.judge.fine_tuning import fine_tune
from training.judge.labels import rule_table, stems, training_rules
from training.judge.lessons import Lesson, draw_lessons
from training.judge.network import JudgeNetwork, pretrained

PASSES = 2
CALIBRATION_PAIRS = 1_000
EXPORT_SAMPLES = 200


def draw_passes(rated: list[RatedPair]) -> list[list[Lesson]]:
    """Leaves out every rule and pair that shares a content word with the test rules."""
    held_out = set().union(*(stems(each.rule) for each in rule_table("test")))
    rules = [each for each in training_rules() if held_out.isdisjoint(stems(each.rule))]
    rated = [p for p in rated if held_out.isdisjoint(stems(Rule(ANY, p.first, p.second)))]
    chance = random.Random(0)
    return [list(draw_lessons(rules, rated, chance)) for _ in range(PASSES)]


def ship(
    job: TrainingJob,
    network: JudgeNetwork,
    tokenizer: Tokenizer,
    lessons: list[Lesson],
    rated: list[RatedPair],
) -> None:
    samples = [lesson.texts for lesson in random.Random(0).sample(lessons, EXPORT_SAMPLES)]
    export(network, tokenizer, samples, path := job.output("judge.onnx.gz"))
    weights = calibrate(Judge(path), rule_table("calibration"), rated)
    job.output("calibration.json").write_text(json.dumps(weights, indent=2) + "\n")


def main() -> None:
    job = read_command("judge", ArgumentParser(description=__doc__))
    # The even lines are reported on.
    rated = read_rated_pairs(job.input("similarity/pavlick2015-ppdb-sample.tsv"))[::2]
    passes = draw_passes(rated[CALIBRATION_PAIRS:])
    network, tokenizer = pretrained()
    fine_tune(network, tokenizer, passes)
    ship(job, network, tokenizer, passes[0], rated[:CALIBRATION_PAIRS])


if __name__ == "__main__":
    main()
