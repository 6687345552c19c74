"""Asks the judge about each trial in both directions, and calibrates what it says."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from storage.arrays import Floats
from streamer.models.judge import Judge, JudgeLabel, shipped_judge
from streamer.rules.request import Relation
from streamer.rules.trials import Trial

SHIPPED_CALIBRATION = Path(__file__).with_name("calibration.json")

_LABELS = list(JudgeLabel)
_MIRRORED = [*(_LABELS.index(label.mirrored) for label in _LABELS), len(_LABELS)]
_SAME, _DIFFERENT, _FORM = (
    _LABELS.index(JudgeLabel(name)) for name in ("same", "different", "form")
)


@dataclass(frozen=True)
class Verdict:
    logits: Floats  # the judge's, as the mean of the two directions
    contexts: tuple[str, ...] = ()
    is_identity: bool = False

    @property
    def features(self) -> list[float]:
        """The log odds of `same`, the logit of the rating, and a constant."""
        others = np.logaddexp.reduce(np.delete(self.logits[:-1], _SAME))
        return [float(self.logits[_SAME] - others), float(self.logits[-1]), 1.0]

    @cached_property
    def probability(self) -> float:
        """How likely it is that the target can replace the source with the meaning kept."""
        if self.is_identity:
            return 1.0
        return round(float(1 / (1 + np.exp(-np.dot(self.features, _calibration())))), 4)

    @property
    def relation(self) -> Relation:
        if self.probability >= 0.5:
            return Relation.SAME
        odds = np.exp(self.logits[:-1])
        odds[_DIFFERENT] += odds[_FORM]
        odds[[_SAME, _FORM]] = 0
        return Relation(_LABELS[odds.argmax()])

    def averaged_with(self, other: "Verdict") -> "Verdict":
        return Verdict((self.logits + other.logits) / 2, self.contexts + other.contexts)


def judge_trials(trials: Sequence[Trial], judge: Judge | None = None) -> list[Verdict]:
    if not trials:
        return []
    texts = [trial.texts() for trial in trials]
    rows = {pair: row for row, pair in enumerate({*texts, *(pair[::-1] for pair in texts)})}
    logits = (judge or shipped_judge()).logits(list(rows))
    return [
        Verdict(
            (logits[rows[pair]] + logits[rows[pair[::-1]]][_MIRRORED]) / 2,
            pair[:1] if trial.left or trial.right else (),
            is_identity=trial.source == trial.target,
        )
        for trial, pair in zip(trials, texts, strict=True)
    ]


@cache
def _calibration() -> list[float]:
    return list(json.loads(SHIPPED_CALIBRATION.read_text()).values())
