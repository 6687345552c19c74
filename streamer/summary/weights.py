"""Loads the summariser's logistic models, which `training/summary/` fits."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from storage.arrays import Floats

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


@cache
def shipped_weights() -> dict[str, dict[str, Any]]:
    weights: dict[str, dict[str, Any]] = json.loads(SHIPPED_WEIGHTS.read_text("utf-8"))
    return weights


def probabilities(model: str, signals: Mapping[str, Floats | float]) -> Floats:
    """Runs a model on one case or on a column of cases. A vector has a weight for each part."""
    weights = shipped_weights()[model]
    total = weights["bias"] + sum(np.dot(value, weights[name]) for name, value in signals.items())
    return np.asarray(expit(total))


def probability(model: str, signals: Mapping[str, Floats | float]) -> float:
    return float(probabilities(model, signals))
