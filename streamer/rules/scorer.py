"""A rule's similarity is the mean over those of its phrase pairs that have evidence."""

from collections.abc import Sequence

from streamer.records import Scores
from streamer.rules.pairs import phrase_pairs
from streamer.rules.rule import Rule
from streamer.settings import Model
from streamer.similarity.evidence import Evidence


def score_rules(
    rules: Sequence[Rule], evidence: Evidence, models: Sequence[Model] = tuple(Model)
) -> list[Scores]:
    return evidence.mean_scores(list(map(phrase_pairs, rules)), models)
