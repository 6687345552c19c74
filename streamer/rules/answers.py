"""Answers the `rule` request."""

from streamer.models.toolkit import Toolkit
from streamer.records import Scores
from streamer.rules.lines import parse_typed
from streamer.rules.pairs import alignment_of, phrase_pairs
from streamer.rules.request import RuleRequest, RuleResult, ScoredPair
from streamer.settings import Model
from streamer.similarity.evidence import Evidence


def rule(request: RuleRequest, evidence: Evidence, _: Toolkit) -> RuleResult:
    rule = parse_typed(request.rule)
    model = Model(request.model or evidence.best_model)
    pairs = phrase_pairs(rule)
    pair_scores = evidence.scores(pairs)
    scores = Scores.mean(pair_scores)
    return RuleResult(
        model=model,
        score=scores.of(model),
        scores=scores,
        label=rule.label,
        source=list(map(str, rule.source)),
        target=list(map(str, rule.target)),
        alignment=list(alignment_of(rule)),
        alignment_given=rule.alignment is not None,
        pairs=[
            ScoredPair(
                source=" ".join(source),
                target=" ".join(target),
                scores=each,
                has_evidence=each.of(model) is not None,
            )
            for (source, target), each in zip(pairs, pair_scores, strict=True)
        ],
    )
