"""Fits the weights that turn what is known of an edit into its two probabilities."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from streamer.compression.compressor import Compressor
from streamer.compression.judging import edit_signals
from streamer.compression.marking import mark_of
from streamer.compression.options import Features
from streamer.compression.style import Style
from streamer.models.judge import EditLabel
from streamer.models.judge_input import Mark
from streamer.similarity.evidence import Evidence
from training.judge.edit_labels import LabelledSentence
from training.logistic import fit_logistic

SIGNALS = ["constant", "judged_flawed", "judged_changed", "cuts", "seams", "editors"]
OUTCOMES = {
    "flawed": {EditLabel.MISLEADING, EditLabel.BROKEN},
    "changed": set(EditLabel) - {EditLabel.SAME},
}
# Outputs correct only these weights, since they hold no edit that the judge doubted.
CORRECTED = [SIGNALS.index(name) for name in ("constant", "cuts", "editors")]

Rows = dict[str, dict[Mark, list[float]]]


def calibrate(
    edits: Sequence[LabelledSentence],
    outputs: Sequence[LabelledSentence],
    compressor: Compressor,
    evidence: Evidence,
) -> dict[str, Features]:
    """The sentences must not have trained the judge."""
    rows = _signal_rows({each.text for each in [*edits, *outputs]}, compressor, evidence)
    found = [
        (rows[text][mark], label)
        for text, labels in edits
        for mark, label in labels.items()
        if mark in rows[text]
    ]
    table, even = np.array([row for row, _ in found]), np.ones(len(found))
    fitted = {}
    for outcome, bad in OUTCOMES.items():
        weights = fit_logistic(table, np.array([label in bad for _, label in found]), even)
        fitted[outcome] = _corrected(weights, bad, outputs, rows)
    return {
        outcome: dict(zip(SIGNALS, weights.round(4).tolist(), strict=True))
        for outcome, weights in fitted.items()
    }


def _signal_rows(texts: set[str], compressor: Compressor, evidence: Evidence) -> Rows:
    rows: Rows = {}
    for problem in compressor.propose(compressor.parse(texts), Style.CONCISE, evidence):
        sentence, options = problem.sentence, problem.options
        marks = {option: mark_of(sentence, option) for option in options}
        rows[sentence.text] = {}
        for option, signals in zip(options, edit_signals(sentence, marks), strict=True):
            row = [signals.get(name, 0.0) for name in SIGNALS]
            rows[sentence.text].setdefault(marks[option], row)
    return rows


def _corrected(
    weights: np.ndarray, bad: set[EditLabel], outputs: Sequence[LabelledSentence], rows: Rows
) -> np.ndarray:
    """Makes the joint chance of an output's edits match how often whole outputs get a bad label.

    They get one more often than single edits suggest: the search favours the judge's errors.
    """
    whole = [each for each in outputs if each.labels.keys() <= rows[each.text].keys()]
    table = np.array([rows[text][mark] for text, labels in whole for mark in labels])
    owners = np.repeat(np.arange(len(whole)), [len(each.labels) for each in whole])
    is_bad = np.array([not bad.isdisjoint(each.labels.values()) for each in whole])

    def shifted(shifts: np.ndarray) -> np.ndarray:
        return weights + shifts @ np.eye(len(weights))[CORRECTED]

    def loss(shifts: np.ndarray) -> float:
        log_sound = -np.bincount(owners, np.logaddexp(0, table @ shifted(shifts)))
        return -np.where(is_bad, np.log(-np.expm1(log_sound)), log_sound).sum()

    return shifted(minimize(loss, np.zeros(len(CORRECTED))).x)
