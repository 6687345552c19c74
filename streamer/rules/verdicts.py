"""Asks the judge about each trial in both directions, and calibrates what it says."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from storage.arrays import Floats
from streamer.models.judge import Judge, JudgeLabel, shipped_judge
from streamer.rules.lexical_signals import lexical_signals
from streamer.rules.request import Relation
from streamer.rules.trials import Trial, as_text

SHIPPED_CALIBRATION = Path(__file__).with_name("calibration.json")

_LABELS = list(JudgeLabel)
_MIRRORED = [*(_LABELS.index(label.mirrored) for label in _LABELS), len(_LABELS)]
_SAME, _DIFFERENT, _FORM = (
    _LABELS.index(JudgeLabel(name)) for name in ("same", "different", "form")
)


@dataclass(frozen=True)
class Verdict:
    trial: Trial
    logits: Floats  # the judge's, as the mean of the two directions
    contexts: tuple[str, ...] = ()
    is_readable: bool = True

    @property
    def signals(self) -> dict[str, float]:
        """These are weighed into the probability. `same` and `rating` are the judge's log odds."""
        others = np.logaddexp.reduce(np.delete(self.logits[:-1], _SAME))
        judged = {"same": float(self.logits[_SAME] - others), "rating": float(self.logits[-1])}
        return {"constant": 1.0} | judged | lexical_signals(self.trial)

    @cached_property
    def probability(self) -> float:
        """This is how likely it is that the target can replace the source with the meaning kept."""
        if self.trial.source == self.trial.target:
            return 1.0
        if not self.is_readable:
            return 0.0
        weights = _calibration()
        odds = sum(value * weights.get(name, 0.0) for name, value in self.signals.items())
        return round(float(1 / (1 + np.exp(-odds))), 4)

    @property
    def relation(self) -> Relation:
        if self.probability >= 0.5:
            return Relation.SAME
        if not self.is_readable:
            return Relation.DIFFERENT
        odds = np.exp(self.logits[:-1])
        odds[_DIFFERENT] += odds[_FORM]
        odds[[_SAME, _FORM]] = 0
        return Relation(_LABELS[odds.argmax()])

    def averaged_with(self, other: "Verdict") -> "Verdict":
        logits, contexts = (self.logits + other.logits) / 2, self.contexts + other.contexts
        return replace(self, logits=logits, contexts=contexts)


def judge_trials(trials: Sequence[Trial], judge: Judge | None = None) -> list[Verdict]:
    if not trials:
        return []
    texts = [trial.texts() for trial in trials]
    rows = {pair: row for row, pair in enumerate({*texts, *(pair[::-1] for pair in texts)})}
    judge = judge or shipped_judge()
    logits = judge.logits(list(rows))
    return [
        Verdict(
            trial,
            (logits[rows[pair]] + logits[rows[pair[::-1]]][_MIRRORED]) / 2,
            (as_text(trial.left + trial.source + trial.right),)
            if trial.left or trial.right
            else (),
            is_readable=judge.knows(set(trial.source) ^ set(trial.target)),
        )
        for trial, pair in zip(trials, texts, strict=True)
    ]


@cache
def _calibration() -> dict[str, float]:
    return dict(json.loads(SHIPPED_CALIBRATION.read_text()))
