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
    features = np.array([verdict.features for verdict in judge_trials(trials, judge)])
    weights = fit_logistic(features, np.array(targets, float), np.ones(len(targets)))
    return dict(zip(["same", "rating", "constant"], weights.round(4).tolist(), strict=True))
