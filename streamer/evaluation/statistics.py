"""Computes repeatable bootstrap confidence intervals, and the sign test."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest

from streamer.records import Record


class Estimate(Record):
    """Holds a measured value with its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def bootstrap(
    rows: ArrayLike,
    statistic: Callable[[NDArray[np.float64]], float] = lambda rows: float(rows.mean()),
    *,
    draws: int = 1000,
) -> Estimate:
    """Estimates a statistic and its 95% confidence interval by resampling whole rows.

    For a paired interval, put both systems' figures in each row.
    """
    data = np.asarray(rows, np.float64)
    random = np.random.default_rng(0)
    values = [statistic(data[random.integers(len(data), size=len(data))]) for _ in range(draws)]
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Estimate(value=statistic(data), low=low, high=high)


def sign_test(wins: int, losses: int) -> float:
    """Returns the two-sided p-value for wins and losses being equally likely. Ties do not count."""
    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
