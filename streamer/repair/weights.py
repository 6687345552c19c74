"""Loads the weights of repair's linear models, as training/repair_weights.py fitted them."""

import json
from functools import cache

from streamer.repair.lexicon import DATA

Features = dict[str, float]


@cache
def shipped_weights() -> dict[str, Features]:
    weights: dict[str, Features] = json.loads((DATA / "weights.json").read_text("utf-8"))
    return weights


def weigh(model: str, features: Features) -> float:
    return sum(weight * features[name] for name, weight in shipped_weights()[model].items())
