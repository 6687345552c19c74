"""Decides, with no human translation to compare with, how far to trust each translation.

Nothing here depends on the translations' names or order.
"""

import math
from itertools import combinations
from statistics import fmean

from streamer.repair.documents import Document, Row
from streamer.repair.fluency import Fluency, soundness
from streamer.repair.ngrams import Bag, all_ngrams, bag
from streamer.repair.weights import Features, weigh
from streamer.text.tokens import EDGE

# A translation's weight in a vote is its predicted quality to this power.
_POWER = 6
# A sentence or two say little about a translation, so in short documents votes are more equal.
_PRIOR_SENTENCES = 2
# Systems that are built alike share their mistakes. A twin divides a translation's vote by up to 4.
_TWIN_DISCOUNT = 3
_JUDGED_SENTENCES = 4


def trust_in(document: Document, fluency: Fluency) -> dict[str, float]:
    """Gives each translation its weight in a vote. The weights add up to 1."""
    if len(document.names) < 2:
        return dict.fromkeys(document.names, 1.0)
    size = sum(map(bool, document.rows))
    power = _POWER * size / (size + _PRIOR_SENTENCES)
    likeness = likenesses(document)
    votes = {
        name: math.exp(power * weigh("translation", features))
        / (1 + _TWIN_DISCOUNT * sum(each**2 for each in likeness[name]))
        for name, features in translation_features(document, likeness, fluency).items()
    }
    return {name: vote / sum(votes.values()) for name, vote in votes.items()}


def translation_features(
    document: Document, likeness: dict[str, list[float]], fluency: Fluency
) -> dict[str, Features]:
    """Describes each translation to the linear model that predicts the log of its quality."""
    readings = fluency.of((EDGE, *each.forms, EDGE) for each in document.sentences())
    sample = _sample(document)
    judged = {each: soundness(each) for each in {s for row in sample for s in row.values()}}
    features = {}
    for name in document.names:
        own = [row[name].forms for row in document.rows if name in row]
        read = [readings[EDGE, *forms, EDGE] for forms in own]
        length = sum(map(len, own))
        # A sentence that is missing counts as the worst version of it.
        sound = [
            judged[r[name]] if name in r else min(map(judged.__getitem__, r.values()))
            for r in sample
        ]
        features[name] = {
            "agreement": fmean(likeness[name]),
            "nearest": max(likeness[name]),
            "cohesion": sum(each.cohesion for each in read) / length,
            "unknown": sum(each.unknown for each in read) / length,
            "soundness": fmean(sound or [0]),
        }
    return features


def likenesses(document: Document) -> dict[str, list[float]]:
    """Lists each translation's n-gram F-measure against each of the others."""
    bags = [{name: bag(all_ngrams(s.forms)) for name, s in row.items()} for row in document.rows]
    found: dict[str, list[float]] = {name: [] for name in document.names}
    for one, other in combinations(document.names, 2):
        pairs: list[tuple[Bag, Bag]] = [(r[one], r[other]) for r in bags if one in r and other in r]
        shared, total = sum(len(a & b) for a, b in pairs), sum(len(a) + len(b) for a, b in pairs)
        for name in (one, other):
            found[name].append(2 * shared / (total or 1))
    return found


def _sample(document: Document) -> list[Row]:
    """Takes a few evenly spread rows whose versions differ, since the judge is slow."""
    disputed = [row for row in document.rows if len({each.forms for each in row.values()}) > 1]
    step = math.ceil(len(disputed) / _JUDGED_SENTENCES) or 1
    return disputed[step // 2 :: step]
