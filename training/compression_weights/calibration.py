"""Fits the weights that turn what is known of an edit into its two probabilities."""

from collections.abc import Sequence

import numpy as np

from streamer.compression.compressor import Compressor
from streamer.compression.judging import edit_signals
from streamer.compression.marking import mark_of
from streamer.compression.options import Features
from streamer.compression.style import Style
from streamer.models.judge import EditLabel
from streamer.similarity.evidence import Evidence
from training.judge.edit_labels import LabelledSentence
from training.logistic import fit_logistic

SIGNALS = ["constant", "judged_flawed", "judged_changed", "rule_odds", "cuts", "seams", "fluency"]
OUTCOMES = {
    "flawed": {EditLabel.MISLEADING, EditLabel.BROKEN},
    "changed": set(EditLabel) - {EditLabel.SAME},
}

Example = tuple[Features, EditLabel]


def examples_of(
    labelled: Sequence[LabelledSentence], compressor: Compressor, evidence: Evidence
) -> list[Example]:
    """The sentences must not have trained the judge."""
    sentences = compressor.parse(each.text for each in labelled)
    problems = compressor.propose(sentences, Style.CONCISE, evidence)
    return [
        (signals, label)
        for each, problem in zip(labelled, problems, strict=True)
        for option, signals in zip(
            problem.options, edit_signals(problem.sentence, problem.options), strict=True
        )
        if (label := each.labels.get(mark_of(problem.sentence, option)))
    ]


def calibrate(examples: Sequence[Example]) -> dict[str, Features]:
    table = np.array([[signals.get(name, 0.0) for name in SIGNALS] for signals, _ in examples])
    fitted = {}
    for outcome, labels in OUTCOMES.items():
        targets = np.array([label in labels for _, label in examples], float)
        weights = fit_logistic(table, targets, np.ones(len(targets)))
        fitted[outcome] = dict(zip(SIGNALS, weights.round(4).tolist(), strict=True))
    return fitted
