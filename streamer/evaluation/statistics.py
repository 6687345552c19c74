"""Seeded bootstrap intervals, and the sign test."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest

from streamer.records import Record


class Estimate(Record):
    """A value with its 95% interval."""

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
    """Resamples whole rows. For a paired interval, put both systems' figures in each row."""
    data = np.asarray(rows, np.float64)
    random = np.random.default_rng(0)
    values = [statistic(data[random.integers(len(data), size=len(data))]) for _ in range(draws)]
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Estimate(value=statistic(data), low=low, high=high)


def sign_test(wins: int, losses: int) -> float:
    """The two-sided p-value; leave ties out."""
    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
