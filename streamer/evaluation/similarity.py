"""How well each model's scores rank phrase pairs that people have rated."""

import csv
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from storage.phrases import MAX_PHRASE_TOKENS
from streamer.errors import InputError
from streamer.evaluation.statistics import Estimate, bootstrap
from streamer.evidence import Evidence
from streamer.records import Record
from streamer.settings import Model
from streamer.text.files import read_lines
from streamer.text.tokens import Phrase, tokenize

_RATING_NAMES = ("score", "rating", "similarity")
_HEADER_LINES = 30
_FEWEST_PAIRS = 3


@dataclass(frozen=True)
class RatedPair:
    first: Phrase
    second: Phrase
    rating: float


class Agreement(Record):
    pairs: int
    coverage: float
    spearman: Estimate | None


class SimilarityEvaluation(Record):
    file: str
    pairs: int
    min_count: int
    models: dict[Model, Agreement]


def evaluate_similarity(path: Path, evidence: Evidence, min_count: int) -> SimilarityEvaluation:
    pairs = read_rated_pairs(path)
    chosen = frequent_pairs(pairs, evidence, min_count)
    scores = evidence.scores([(pair.first, pair.second) for pair in chosen])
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
    """Between the first two columns."""
    with np.errstate(invalid="ignore"):
        return float(np.corrcoef(rankdata(rows[:, :2], axis=0).T)[0, 1])


def frequent_pairs(
    pairs: Sequence[RatedPair], evidence: Evidence, min_count: int, model: Model = Model.NGRAM
) -> list[RatedPair]:
    phrases = {phrase for pair in pairs for phrase in (pair.first, pair.second)}
    short = [phrase for phrase in phrases if 0 < len(phrase) <= MAX_PHRASE_TOKENS]
    counts = evidence.signatures(model, short).counts
    frequent = {phrase for phrase, count in zip(short, counts, strict=True) if count >= min_count}
    return [pair for pair in pairs if {pair.first, pair.second} <= frequent]


def read_rated_pairs(path: Path) -> list[RatedPair]:
    """Two phrases, then a rating: in the third column, or the one that a header names so."""
    lines = list(read_lines(path))
    for separator in "\t;,| ":
        rows = list(_rows(lines, separator))
        column = 2
        for start, (_, cells) in enumerate(rows[:_HEADER_LINES]):
            names = [cell.strip().casefold() for cell in cells]
            if _rating(cells, column) is not None:
                return [_pair(path, number, cells, column) for number, cells in rows[start:]]
            column = next((names.index(name) for name in _RATING_NAMES if name in names), column)
    raise InputError(f"{path}: found no rows of two phrases and a rating.")


def _rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, 1):
        if line.replace(separator, "").strip():
            plain = separator == "\t" and not line.startswith('"') and '\t"' not in line
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            yield number, line.split(separator) if plain or len(cells) < 3 else cells


def _rating(cells: list[str], column: int) -> float | None:
    try:
        rating = float(cells[column].replace(",", "."))
    except (IndexError, ValueError):
        return None
    return rating if math.isfinite(rating) and len(cells) > 2 else None


def _pair(path: Path, number: int, cells: list[str], column: int) -> RatedPair:
    if (rating := _rating(cells, column)) is None:
        raise InputError(f"{path}, line {number}: column {column + 1} holds no rating.")
    first, second = [*cells[:column], *cells[column + 1 :]][:2]
    return RatedPair(tokenize(first), tokenize(second), rating)
