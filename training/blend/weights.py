"""Fits the weights of `blend`'s signals to people's ratings."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from streamer.evaluation.rated_pairs import RatedPair
from streamer.evaluation.repair_sets import Article
from streamer.similarity.blend.signals import WEIGHED
from streamer.similarity.evidence import Evidence
from streamer.similarity.protocol import PairTable
from streamer.text.limits import MAX_RULE_TOKENS
from streamer.text.tokens import tokenize
from training.logistic import fit_logistic

_EVEN_FROM = 800  # A larger set weighs no more in all than a set of this many pairs.
_SENTENCES = 300
_SIGNALS = {
    "words": WEIGHED[: WEIGHED.index("comparable")],
    "phrases": WEIGHED[: WEIGHED.index("encoder")],
    "encoded": WEIGHED,
}
# Random pairs weigh this much in each kind's scale, so that the kinds' scores rank well together.
_UNRELATED_EMPHASIS = {"words": 3, "phrases": 0.8, "encoded": 0.3}


Columns = dict[str, np.ndarray]


def fit_weights(
    rated_sets: Sequence[Sequence[RatedPair]], labelled: Sequence[RatedPair], evidence: Evidence
) -> dict[str, dict[str, float]]:
    """Fits weights that rank each set's pairs, and scales them so that random pairs score low.

    The labelled pairs are read without the stream, so only people's ratings say what that is worth.
    """
    tables, no_stream = defaultdict(list), Evidence()
    no_stream.blend.known = evidence.blend.known
    for rated in [*rated_sets, labelled, _unrelated([*rated_sets, labelled])]:
        ratings = np.array([pair.rating for pair in rated])
        ratings = (ratings - ratings.min()) / (np.ptp(ratings) or 1)
        pairs = PairTable.of([(pair.first, pair.second) for pair in rated])
        for kind, rows, signals in _signals(pairs, no_stream if rated is labelled else evidence):
            emphasis = np.full(len(rows), min(1, _EVEN_FROM / len(rows)))
            tables[kind].append((signals, ratings[rows], emphasis))
    return {kind: _fit(kind, *zip(*parts, strict=True)) for kind, parts in tables.items()}


def _signals(pairs: PairTable, evidence: Evidence) -> Iterator[tuple[str, np.ndarray, Columns]]:
    """Yields each kind of pair that there is, with its rows and the signals that it weighs."""
    sides = evidence.blend.sides(pairs)
    signals = evidence.blend.signals(*sides)
    evidence.blend.encode(signals, np.flatnonzero(~signals["are_entries"]), *sides)
    are_weighed = ~(signals["are_entries"] | signals["are_variants"] | signals["contradicts"])
    are_plain = are_weighed & ~signals["is_opaque"]
    kinds = {"words": signals["are_entries"], "phrases": are_plain, "encoded": are_weighed}
    for kind, names in _SIGNALS.items():
        if len(rows := np.flatnonzero(kinds[kind])):
            yield kind, rows, {name: signals[name][rows] for name in names}


def _fit(
    kind: str,
    sets: Sequence[Columns],
    set_ratings: Sequence[np.ndarray],
    set_emphasis: Sequence[np.ndarray],
) -> dict[str, float]:
    names = [name for name in sets[0] if name != "constant"]
    signals = np.vstack([np.column_stack([each[name] for name in names]) for each in sets])
    ratings, emphasis = np.concatenate(set_ratings), np.concatenate(set_emphasis)
    # Each set has its own idea of a high rating, so each gets its own constant here.
    in_set = np.repeat(np.eye(len(sets)), list(map(len, set_ratings)), axis=0)
    rated_only = emphasis * (1 - in_set[:, -1])
    weights = fit_logistic(np.hstack([signals, in_set]), ratings, rated_only)[: len(names)]
    ranked = np.column_stack([signals @ weights, np.ones(len(ratings))])
    unrelated_only = emphasis * in_set[:, -1] * _UNRELATED_EMPHASIS[kind]
    scale, constant = fit_logistic(ranked, ratings, rated_only + unrelated_only)
    scaled = np.round([constant, *(scale * weights)], 4).tolist()
    return dict(zip(["constant", *names], scaled, strict=True))


def sentence_pairs(articles: Sequence[Article]) -> list[RatedPair]:
    """Pairs a translated sentence with another translation of it, and with that of the next one.

    The rated sets have only short phrases, and words match better by chance in long ones. Stray
    stretches of the two sentences show that function words make no likeness.
    """
    chance, pairs = random.Random(0), []
    for article in chance.choices(articles, k=_SENTENCES):
        row, other = (
            chance.randrange(len(article.reference) - 1),
            chance.choice([*article.systems.values()]),
        )
        texts = article.reference[row], other[row], other[row + 1]
        sentence, same, following = (tokenize(text)[:MAX_RULE_TOKENS] for text in texts)
        if sentence and same and following:
            pairs += [RatedPair(sentence, same, 0.9), RatedPair(sentence, following, 0.1)]
            stretches = (each[chance.randrange(len(each)) :] for each in (sentence, following))
            first, second = (each[: chance.randint(1, 4)] for each in stretches)
            pairs.append(RatedPair(first, second, 0))
    return pairs


def _unrelated(rated_sets: Sequence[Sequence[RatedPair]]) -> list[RatedPair]:
    """Draws random pairs, to stand for the unrelated phrases that rated sets seldom have."""
    chance = random.Random(0)
    return [
        RatedPair(chance.choice(rated).first, chance.choice(rated).second, 0)
        for rated in rated_sets
        for _ in range(min(len(rated), 2 * _EVEN_FROM))
    ]
