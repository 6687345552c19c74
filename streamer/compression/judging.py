"""Asks the judge what each edit would do to its sentence, and calibrates what it says."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from math import exp, log, prod
from pathlib import Path

from scipy.special import expit, logit, softmax

from streamer.compression.options import EditOption, EditVerdict, Features, weigh
from streamer.models.judge import EditLabel, shipped_judge
from streamer.models.judge_input import Mark
from streamer.text.parsed import Sentence

SHIPPED_CALIBRATION = Path(__file__).with_name("calibration.json")

_SURE = 1e-5  # no probability comes closer than this to 0 or 1
_MOST_USE = 0.99  # the grammar rounds higher shares to 1


def judge_edits(sentence: Sentence, marks: Mapping[EditOption, Mark]) -> list[EditVerdict]:
    weights = _calibration()
    return [
        EditVerdict(
            risk=_probability(signals, weights["flawed"]),
            change=_probability(signals, weights["changed"]),
            importance=signals["importance"],
        )
        for signals in edit_signals(sentence, marks)
    ]


def edit_signals(sentence: Sentence, marks: Mapping[EditOption, Mark]) -> list[Features]:
    """Each option's features, with the judge's log odds of a flaw and of a changed meaning."""
    distinct = sorted(set(marks.values()))
    logits = shipped_judge().edit_logits(sentence.text, distinct)
    chances = dict(zip(distinct, softmax(logits, axis=1).tolist(), strict=True))
    signals = []
    for option, mark in marks.items():
        chance = dict(zip(EditLabel, chances[mark], strict=True))
        flawed = chance[EditLabel.MISLEADING] + chance[EditLabel.BROKEN]
        signals.append(
            option.features
            | {
                "constant": 1.0,
                "judged_flawed": _log_odds(flawed),
                "judged_changed": _log_odds(1 - chance[EditLabel.SAME]),
                "editors": _editors_odds(option.features),
                "importance": chance[EditLabel.IMPORTANT_LOST] + flawed,
            }
        )
    return signals


def verdict_features(verdict: EditVerdict) -> Features:
    return {
        "risk": -log(1 - verdict.risk),
        "change": verdict.change,
        "importance": verdict.importance,
    }


def joint_risk(options: Iterable[EditOption]) -> float:
    """The chance that at least one of these edits is flawed."""
    return 1 - prod(1 - option.verdict.risk for option in options)


def _editors_odds(features: Features) -> float:
    """Gives the log odds that an editor uses a concision rule where it matches, or else 0."""
    if "concision_rules" not in features:
        return 0.0
    return _log_odds(min(exp(features["forward"]), _MOST_USE))


def _probability(signals: Features, weights: Features) -> float:
    return _unsure(float(expit(weigh(signals, weights))))


def _log_odds(probability: float) -> float:
    return float(logit(_unsure(probability)))


def _unsure(probability: float) -> float:
    return min(max(probability, _SURE), 1 - _SURE)


@cache
def _calibration() -> dict[str, Features]:
    return dict(json.loads(SHIPPED_CALIBRATION.read_text()))
