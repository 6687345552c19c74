"""Gives the probabilities that one sentence supports another, and that two sentences conflict."""

import math
from dataclasses import dataclass
from functools import cache

from scipy.special import expit

from streamer.models.entailment import EntailmentModel
from streamer.summary.agreement.signals import (
    Rivals,
    by_length,
    detail_signals,
    fact_signals,
    rivals_of,
    share_a_topic,
    support_signals,
)
from streamer.summary.statements import Reports, Statement
from streamer.summary.weights import Signals, probability

LIKELY = 0.5

_SHORT_REPORT = 5


@dataclass(frozen=True)
class Conflict:
    probability: float
    rivals: Rivals | None = None
    """These are the two numbers or names at issue. A conflict on a fact has none."""


class Comparer:
    """Compares the sentences of one request, each pair once."""

    def __init__(self, model: EntailmentModel, reports: Reports) -> None:
        self._model, self._reports = model, reports
        self.support, self.conflicts = cache(self._support), cache(self._conflicts)

    def conflict(self, first: Statement, second: Statement) -> float:
        return max((each.probability for each in self.conflicts(first, second)), default=0.0)

    def fit(self, claim: Statement, witness: Statement) -> float:
        """Scores from -1 to 1 how well a sentence bears out a claim, with just one question."""
        answer = self._model.infer(witness.sentence.text, claim.sentence.text)
        return float(expit(answer.entails) - expit(answer.contradicts))

    def _support(self, claim: Statement, witness: Statement) -> float:
        if claim.sentence.forms == witness.sentence.forms:
            return 1.0
        return _test("support", support_signals(claim, witness, self._model))

    def _conflicts(self, first: Statement, second: Statement) -> list[Conflict]:
        """Tests the details, and then the fact unless a detail explains the difference."""
        if first.sentence.forms == second.sentence.forms:
            return []
        # Long reports tell of other events too, and give many more pairs that only look alike.
        prior = min(1, _SHORT_REPORT / math.sqrt(len(first.report) * len(second.report)))
        found = []
        for rivals in rivals_of(first, second):
            signals = detail_signals(first, second, rivals, self._model, self._reports)
            found.append(Conflict(_test("detail", signals, prior), rivals))
        if all(each.probability < LIKELY for each in found) and share_a_topic(first, second):
            signals = fact_signals(first, second, self._model)
            found.append(Conflict(_test("fact", signals, prior)))
        return sorted(found, key=lambda each: -each.probability)


def _test(model: str, signals: Signals, prior: float = 1) -> float:
    """Runs a model, and multiplies the odds that it gives by `prior`."""
    found = probability(model, by_length(signals))
    return prior * found / (prior * found + 1 - found)
