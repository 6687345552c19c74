"""Fine-tunes the judge, exports it, and calibrates it. It needs the `train` extra."""

import json
import random
from argparse import ArgumentParser

from streamer.evaluation.rated_pairs import RatedPair, read_rated_pairs
from streamer.models.judge import Judge
from streamer.rules.rule import ANY, Rule
from training.command import read_command
from training.judge.calibration import calibrate
from training.judge.edit_labels import read_edits, training_edits
from training.judge.export import export
from training.judge.fine_tuning import Pass, fine_tune
from training.judge.labels import LabelledRule, rule_table, stems, training_rules
from training.judge.lessons import draw_lessons
from training.judge.network import pretrained
from training.judge.sources import source_sentences

PASSES = 3
REHEARSED_PAIRS, REHEARSED_SENTENCES, LAST_PACE = 8_000, 2_000, 0.3
CALIBRATION_PAIRS = 1_000
EXPORT_SAMPLES = 400


def usable_rules(rated: list[RatedPair]) -> tuple[list[LabelledRule], list[RatedPair]]:
    """Leaves out what shares a content word with the test rules, or repeats a calibration rule."""
    held_out = set().union(*(stems(each.rule) for each in rule_table("test")))
    rules = [each for each in training_rules() if held_out.isdisjoint(stems(each.rule))]
    calibrating = {frozenset(stems(each.rule)) for each in rule_table("calibration")} - {
        frozenset()
    }
    rules = [each for each in rules if stems(each.rule) not in calibrating]
    rated = [p for p in rated if held_out.isdisjoint(stems(Rule(ANY, p.first, p.second)))]
    return rules, rated


def main() -> None:
    job, chance = read_command("judge", ArgumentParser(description=__doc__)), random.Random(0)
    # The even lines are reported on.
    rated = read_rated_pairs(job.input("similarity/pavlick2015-ppdb-sample.tsv"))[::2]
    sentences = [text for _, text in source_sentences(job.input)]
    edits, outputs = training_edits(sentences), read_edits("training-outputs", sentences)
    rules, pairs = usable_rules(rated[CALIBRATION_PAIRS:])
    # Each pass leaves out another third of the sentences, since a third reading gains nothing.
    passes = [
        Pass(
            list(draw_lessons(rules, pairs, chance)),
            [each for row, each in enumerate(edits) if row % PASSES != number],
        )
        for number in range(PASSES)
    ]
    network, tokenizer = pretrained()
    fine_tune(network, tokenizer, passes)
    # Whole outputs come last, since their labels catch faults that those of single edits miss.
    rehearsed = chance.sample(passes[0].pairs, REHEARSED_PAIRS)
    last = Pass(rehearsed, chance.sample(edits, REHEARSED_SENTENCES), outputs)
    fine_tune(network, tokenizer, [last], LAST_PACE)
    texts = [lesson.texts for lesson in chance.sample(passes[0].pairs, EXPORT_SAMPLES)]
    path = job.output("judge.onnx.gz")
    export(network, tokenizer, texts, chance.sample(edits, EXPORT_SAMPLES), path)
    weights = calibrate(Judge(path), rule_table("calibration"), rated[:CALIBRATION_PAIRS])
    job.output("calibration.json").write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
