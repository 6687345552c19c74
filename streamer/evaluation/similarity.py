"""Measures how well each model's scores rank phrase pairs that people have rated."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from streamer.evaluation.rated_pairs import RatedPair, read_rated_pairs
from streamer.evaluation.statistics import Estimate, bootstrap
from streamer.records import Record
from streamer.settings import Model
from streamer.similarity.evidence import Evidence
from streamer.text.limits import MAX_LOOKUP_TOKENS

_FEWEST_PAIRS = 3


class Agreement(Record):
    pairs: int
    coverage: float
    spearman: Estimate | None


class SimilarityEvaluation(Record):
    file: str
    pairs: int
    min_count: int
    models: dict[Model, Agreement]


def evaluate_similarity(
    path: Path, evidence: Evidence, min_count: int, column: str | None = None
) -> SimilarityEvaluation:
    pairs = read_rated_pairs(path, column)
    chosen = frequent_pairs(pairs, evidence, min_count)
    scores = evidence.scores([(pair.first, pair.second) for pair in chosen], evidence.models)
    models = {}
    for model in evidence.models:
        rated = ((pair.rating, each.of(model)) for pair, each in zip(chosen, scores, strict=True))
        rows = np.array([row for row in rated if row[1] is not None])
        varied = len(rows) >= _FEWEST_PAIRS and np.ptp(rows, axis=0).all()
        estimate = bootstrap(rows, spearman) if varied else None
        models[model] = Agreement(
            pairs=len(rows), coverage=len(rows) / len(pairs), spearman=estimate
        )
    return SimilarityEvaluation(
        file=str(path), pairs=len(pairs), min_count=min_count, models=models
    )


def spearman(rows: NDArray[np.float64]) -> float:
    """Returns the rank correlation of the first two columns."""
    with np.errstate(invalid="ignore"):
        return float(np.corrcoef(rankdata(rows[:, :2], axis=0).T)[0, 1])


def frequent_pairs(
    pairs: Sequence[RatedPair], evidence: Evidence, min_count: int, model: Model = Model.NGRAM
) -> list[RatedPair]:
    phrases = {phrase for pair in pairs for phrase in (pair.first, pair.second)}
    short = [phrase for phrase in phrases if 0 < len(phrase) <= MAX_LOOKUP_TOKENS]
    counts = evidence.lsh[model].signatures(short).counts
    frequent = {phrase for phrase, count in zip(short, counts, strict=True) if count >= min_count}
    return [pair for pair in pairs if {pair.first, pair.second} <= frequent]
