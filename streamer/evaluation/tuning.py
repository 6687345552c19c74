"""Tunes compression's weights by pairwise ranking optimisation (Hopkins and May 2011)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from streamer.compression.compressor import Compressor
from streamer.compression.decoder import Decoder, Problem
from streamer.compression.options import Features, Weights
from streamer.compression.style import Style
from streamer.evaluation import compression_metrics as metrics
from streamer.evaluation.compression_settings import Objective
from streamer.evaluation.shortenings import Pair
from streamer.similarity.evidence import Evidence

Matrix = NDArray[np.float64]

# Pairs of outputs are sampled with the settings of the Joshua decoder.
_DRAWS, _WIDEST, _LEAST_GAP = 8_000, 50, 0.05
_NBEST = 30
_STEP = 0.5
# This L2 penalty keeps each weight near its starting value, because references seldom show what a
# safety feature is for.
_PULL = 100.0


@dataclass
class TuningCase:
    """Holds a sentence to tune on, with the features and quality of each output seen so far."""

    problem: Problem
    allowance: int
    quality: Callable[[str], float]
    outputs: dict[str, tuple[Features, float]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, problem: Problem, pair: Pair, objective: Objective, ratio: float | None
    ) -> "TuningCase":
        allowance = pair.allowance(ratio)
        target = ratio or pair.share(ratio)

        def quality(output: str) -> float:
            scores = []
            if objective is not Objective.F1:
                scores.append(metrics.precis(pair.source, output, pair.references, target))
            if objective is not Objective.PRECIS:
                scores.append(metrics.token_f1(output, pair.references))
            return sum(scores) / len(scores)

        return cls(problem.at_share(problem.share_for(allowance)), allowance, quality)


def cases_for(
    compressor: Compressor,
    pairs: Sequence[Pair],
    style: Style,
    objective: Objective,
    ratio: float | None,
    evidence: Evidence,
) -> list[TuningCase]:
    sentences = compressor.parse(pair.source for pair in pairs)
    problems = compressor.prepare(sentences, style, evidence)
    return [TuningCase.of(*each, objective, ratio) for each in zip(problems, pairs, strict=True)]


@dataclass(frozen=True)
class Round:
    weights: Features
    quality: float
    """This is the mean objective of the outputs that these weights rank first."""


def tune(cases: Sequence[TuningCase], start: Weights, rounds: int) -> Iterator[Round]:
    """Yields the starting weights and then those after each round, each with its quality."""
    weights, random = dict(start), np.random.default_rng(0)
    for number in range(rounds + 1):
        lists = [Decoder(case.problem, weights).within(case.allowance, _NBEST) for case in cases]
        for case, candidates in zip(cases, lists, strict=True):
            for each in candidates:
                if each.text not in case.outputs:
                    case.outputs[each.text] = each.features, case.quality(each.text)
        best = [case.outputs[top.text][1] for case, (top, *_) in zip(cases, lists, strict=True)]
        yield Round(weights, float(np.mean(best)))
        if number < rounds:
            fitted = _fit(cases, start, random)
            weights = {
                name: _STEP * weight + (1 - _STEP) * weights.get(name, 0)
                for name, weight in fitted.items()
            }


def _fit(cases: Sequence[TuningCase], start: Weights, random: np.random.Generator) -> Features:
    """Fits weights by logistic regression on feature differences of better and worse outputs."""
    seen = {name for case in cases for features, _ in case.outputs.values() for name in features}
    names = sorted(seen | start.keys())
    differences = np.concatenate([_ranked_differences(case, names, random) for case in cases])
    prior = np.array([start.get(name, 0.0) for name in names])

    # An empty store has no similarities at all, so it cannot teach the weight of a missing one.
    differences[:, [name.startswith("no_") and name[3:] not in seen for name in names]] = 0

    def loss(weights: Matrix) -> tuple[float, Matrix]:
        margins, drift = differences @ weights, weights - prior
        value = np.logaddexp(0, -margins).sum() + _PULL * drift @ drift / 2
        return value, _PULL * drift - differences.T @ expit(-margins)

    return dict(
        zip(names, minimize(loss, prior, jac=True, method="L-BFGS-B").x.tolist(), strict=True)
    )


def _ranked_differences(
    case: TuningCase, names: Sequence[str], random: np.random.Generator
) -> Matrix:
    outputs = case.outputs.values()
    rows = np.array([[features.get(name, 0.0) for name in names] for features, _ in outputs])
    qualities = np.array([quality for _, quality in outputs])
    better, worse = np.divmod(np.unique(random.integers(len(rows) ** 2, size=_DRAWS)), len(rows))
    gaps = qualities[better] - qualities[worse]
    widest = np.argsort(-gaps, kind="stable")[: min(_WIDEST, np.count_nonzero(gaps > _LEAST_GAP))]
    differences: Matrix = rows[better[widest]] - rows[worse[widest]]
    return differences
