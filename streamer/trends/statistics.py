"""Tests whether something is commoner in one body of text than in another."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reals = NDArray[np.float64]


def log_likelihood_ratio(
    count: ArrayLike, other: ArrayLike, size: float, other_size: float
) -> Reals:
    """Returns Dunning's G² for counts in texts of two sizes. It is negative for a lower rate."""
    counts = np.array([count, other], float)
    expected = np.multiply.outer([size, other_size], counts.sum(axis=0)) / (size + other_size)
    ratios = np.divide(counts, expected, out=np.ones_like(counts), where=counts > 0)
    signed: Reals = 2 * (counts * np.log(ratios)).sum(axis=0) * np.sign(counts - expected)[0]
    return signed


def deviations_for(chance: float) -> float:
    """Returns how far above its mean a normal variable lies with this chance."""
    return -NormalDist().inv_cdf(chance)
