"""Fits the weights that turn the judge's logits into a probability."""

from collections.abc import Sequence

import numpy as np

from streamer.evaluation.rated_pairs import RatedPair
from streamer.models.judge import Judge
from streamer.rules.trials import Trial, trial_alone, trials_in
from streamer.rules.verdicts import judge_trials
from streamer.text.tokens import tokenize
from training.judge.labels import LabelledRule
from training.logistic import fit_logistic

_RATED_EMPHASIS = 0.35  # ratings measure likeness, which only comes near to what a rule needs


def calibrate(
    judge: Judge, rules: Sequence[LabelledRule], rated: Sequence[RatedPair]
) -> dict[str, float]:
    """Neither the rules nor the pairs may have trained the network."""
    trials = [
        next(trials_in(tokenize(each.context), each.rule))
        if each.context
        else trial_alone(each.rule)
        for each in rules
    ]
    trials += [Trial(pair.first, pair.second) for pair in rated]
    # People rate from 1 to 5, and a pair at 3 or less is no paraphrase.
    targets = [each.label == "same" for each in rules] + [
        np.clip((p.rating - 3) / 1.5, 0, 1) for p in rated
    ]
    signals = [verdict.signals for verdict in judge_trials(trials, judge)]
    names = sorted({name for each in signals for name in each})
    table = np.array([[each.get(name, 0.0) for name in names] for each in signals])
    emphasis = np.array([1.0] * len(rules) + [_RATED_EMPHASIS] * len(rated))
    weights = fit_logistic(table, np.array(targets, float), emphasis)
    return dict(zip(names, weights.round(4).tolist(), strict=True))
