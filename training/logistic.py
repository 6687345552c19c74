"""Logistic regression on targets from 0 to 1."""

import numpy as np

_PENALTY, _STEPS = 0.1, 25


def fit_logistic(signals: np.ndarray, targets: np.ndarray, emphasis: np.ndarray) -> np.ndarray:
    """Finds the weights by Newton's method, with a slight pull towards zero."""
    weights = np.zeros(signals.shape[1])
    for _ in range(_STEPS):
        predicted = 1 / (1 + np.exp(-signals @ weights))
        gradient = signals.T @ (emphasis * (predicted - targets)) + _PENALTY * weights
        curvature = (signals.T * (emphasis * predicted * (1 - predicted))) @ signals
        weights -= np.linalg.solve(curvature + _PENALTY * np.eye(len(weights)), gradient)
    return weights
