"""Decides, with no human translation to compare with, how far to trust each translation.

Nothing here depends on the translations' names or order.
"""

import math
from itertools import combinations

from streamer.repair.documents import Document
from streamer.repair.fluency import Fluency
from streamer.repair.ngrams import Bag, all_ngrams, bag
from streamer.repair.weights import Features, weigh
from streamer.text.tokens import EDGE

# A sentence or two say little about a translation, so in short documents votes are more equal.
_PRIOR_SENTENCES = 2
# Systems that are built alike share their mistakes, so twins share one vote. Independent systems
# agree mostly where they are right, which keeps them well below this likeness.
_TWIN_LIKENESS, _TWIN_SHARPNESS = 0.62, 6
# These keep the logarithms finite, and one stray word from counting for much.
_LEAST_LIKENESS, _LEAST_UNKNOWN = 0.001, 0.01

Likenesses = dict[str, dict[str, float]]
"""This maps each translation to its n-gram F-measure against each of the others."""


def trust_in(document: Document, fluency: Fluency) -> dict[str, float]:
    """Gives each translation its weight in a vote. The weights add up to 1."""
    if len(document.names) < 2:
        return dict.fromkeys(document.names, 1.0)
    size, likeness = sum(map(bool, document.rows)), likenesses(document)
    votes = {
        name: math.exp(weigh("translation", features) * size / (size + _PRIOR_SENTENCES))
        / (1 + math.fsum(map(_twinship, likeness[name].values())))
        for name, features in translation_features(document, likeness, fluency).items()
    }
    return {name: vote / math.fsum(votes.values()) for name, vote in votes.items()}


def translation_features(
    document: Document, likeness: Likenesses, fluency: Fluency
) -> dict[str, Features]:
    """Describes each translation to the linear model that predicts the log of its weight."""
    readings = fluency.of((EDGE, *each.forms, EDGE) for each in document.sentences())
    features = {}
    for name in document.names:
        own = [row[name].forms for row in document.rows if name in row]
        read, length = [readings[EDGE, *forms, EDGE] for forms in own], sum(map(len, own))
        features[name] = {
            "accuracy": _accuracy(name, likeness),
            "cohesion": sum(each.cohesion for each in read) / length,
            "unknown": math.log(_LEAST_UNKNOWN + sum(each.unknown for each in read) / length),
        }
    return features


def likenesses(document: Document) -> Likenesses:
    bags = [{name: bag(all_ngrams(s.forms)) for name, s in row.items()} for row in document.rows]
    found: Likenesses = {name: {} for name in document.names}
    for one, other in combinations(document.names, 2):
        pairs: list[tuple[Bag, Bag]] = [(r[one], r[other]) for r in bags if one in r and other in r]
        shared, total = sum(len(a & b) for a, b in pairs), sum(len(a) + len(b) for a, b in pairs)
        found[one][other] = found[other][one] = _LEAST_LIKENESS + 2 * shared / (total or 1)
    return found


def _twinship(likeness: float) -> float:
    return min(likeness / _TWIN_LIKENESS, 1) ** _TWIN_SHARPNESS


def _accuracy(name: str, likeness: Likenesses) -> float:
    """Estimates the log of a translation's likeness to the unknown right one.

    If translations err independently, the likeness of two is the product of their accuracies, so
    any two others reveal a third's. The most unlike trio comes nearest to being independent, and
    its estimate counts for less the more alike two of its members still are.
    """
    own = likeness[name]
    trios = [(own[one], own[other], likeness[one][other]) for one, other in combinations(own, 2)]
    with_one, with_other, between = trio = min(sorted(trios), key=math.prod, default=(1, 1, 1))
    return (1 - max(trio)) * math.log(with_one * with_other / between) / 2
