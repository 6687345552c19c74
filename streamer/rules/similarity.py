"""A rule's similarity: the mean over those of its phrase pairs that have evidence."""

from collections.abc import Sequence
from itertools import chain

from streamer.errors import LimitError
from streamer.evidence import Evidence
from streamer.limits import MAX_RULE_TOKENS
from streamer.records import Scores
from streamer.rules.pairs import phrase_pairs
from streamer.rules.rule import ANY, Rule
from streamer.settings import Model
from streamer.text.tokens import Phrase


def score_rules(
    rules: Sequence[Rule], evidence: Evidence, models: Sequence[Model] = tuple(Model)
) -> list[Scores]:
    """Asks the evidence once, for all the rules' distinct pairs."""
    decomposed = list(map(phrase_pairs, rules))
    distinct = list(dict.fromkeys(chain.from_iterable(decomposed)))
    scores = dict(zip(distinct, evidence.scores(distinct, tuple(models)), strict=True))
    return [mean_scores([scores[pair] for pair in pairs], models) for pairs in decomposed]


def compare_phrases(
    a: Phrase, b: Phrase, evidence: Evidence, models: Sequence[Model] = tuple(Model)
) -> Scores:
    """The similarity of phrases that are too long to have signatures."""
    if max(len(a), len(b)) > MAX_RULE_TOKENS:
        raise LimitError(f"A phrase may hold {MAX_RULE_TOKENS} tokens at most.")
    return score_rules([Rule(ANY, a, b)], evidence, models)[0]


def mean_scores(scores: Sequence[Scores], models: Sequence[Model] = tuple(Model)) -> Scores:
    if len(scores) == 1:
        return scores[0]
    means: dict[str, float] = {}
    for model in models:
        if known := [score for each in scores if (score := getattr(each, model)) is not None]:
            means[model] = sum(known) / len(known)
    return Scores(**means)
