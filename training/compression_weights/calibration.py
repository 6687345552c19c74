"""Fits the weights that turn what is known of an edit into its two probabilities."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from streamer.compression.compressor import Compressor
from streamer.compression.judging import edit_signals
from streamer.compression.marking import Mark, mark_of
from streamer.compression.options import Features
from streamer.compression.style import Style
from streamer.models.judge import EditLabel
from streamer.similarity.evidence import Evidence
from training.judge.edit_labels import LabelledSentence
from training.logistic import fit_logistic

SIGNALS = ["constant", "judged_flawed", "judged_changed", "rule_odds", "cuts", "seams", "fluency"]
FLAWS = {EditLabel.MISLEADING, EditLabel.BROKEN}
# Outputs correct only these weights, since they hold no edit that the judge doubted.
CORRECTED = [SIGNALS.index("constant"), SIGNALS.index("cuts")]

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
    flawed = fit_logistic(table, np.array([label in FLAWS for _, label in found]), even)
    changed = fit_logistic(table, np.array([label != EditLabel.SAME for _, label in found]), even)
    fitted = {"flawed": _corrected(flawed, outputs, rows), "changed": changed}
    return {
        outcome: dict(zip(SIGNALS, weights.round(4).tolist(), strict=True))
        for outcome, weights in fitted.items()
    }


def _signal_rows(texts: set[str], compressor: Compressor, evidence: Evidence) -> Rows:
    rows: Rows = {}
    for problem in compressor.propose(compressor.parse(texts), Style.CONCISE, evidence):
        sentence, options = problem.sentence, problem.options
        rows[sentence.text] = {
            mark_of(sentence, option): [signals.get(name, 0.0) for name in SIGNALS]
            for option, signals in zip(options, edit_signals(sentence, options), strict=True)
        }
    return rows


def _corrected(weights: np.ndarray, outputs: Sequence[LabelledSentence], rows: Rows) -> np.ndarray:
    """Makes the joint risk of an output's edits match how often whole outputs are flawed.

    They are flawed more often than single edits suggest: the search favours the judge's errors.
    """
    whole = [each for each in outputs if each.labels.keys() <= rows[each.text].keys()]
    table = np.array([rows[text][mark] for text, labels in whole for mark in labels])
    owners = np.repeat(np.arange(len(whole)), [len(each.labels) for each in whole])
    is_flawed = np.array([not FLAWS.isdisjoint(each.labels.values()) for each in whole])

    def shifted(shifts: np.ndarray) -> np.ndarray:
        return weights + shifts @ np.eye(len(weights))[CORRECTED]

    def loss(shifts: np.ndarray) -> float:
        log_sound = -np.bincount(owners, np.logaddexp(0, table @ shifted(shifts)))
        return -np.where(is_flawed, np.log(-np.expm1(log_sound)), log_sound).sum()

    return shifted(minimize(loss, np.zeros(len(CORRECTED))).x)
