"""Answers the `rule` request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from streamer.batches import grouped, one_by_one, together
from streamer.errors import InputError, LimitError, StreamerError
from streamer.models.toolkit import Toolkit
from streamer.records import Scores
from streamer.rules.lines import parse_typed
from streamer.rules.matching import match_anywhere
from streamer.rules.pairs import alignment_of, phrase_pairs
from streamer.rules.request import RuleRequest, RuleResult, ScoredPair
from streamer.rules.rule import Rule
from streamer.rules.scorer import CONTEXT_REACH, RuleScore, score_rules
from streamer.rules.trials import Trial, trial_alone, trial_at, trials_in
from streamer.settings import STREAM_MODELS, Model
from streamer.similarity.evidence import Evidence
from streamer.text.limits import MAX_CONTEXT_TOKENS, MAX_JUDGED_CHARACTERS
from streamer.text.tokens import Phrase, tokenize

_MOST_MATCHES = 1_000


@dataclass(frozen=True)
class _Question:
    rule: Rule
    model: Model
    use: Trial | None


def rule(
    requests: Sequence[RuleRequest], evidence: Evidence, toolkit: Toolkit
) -> list[RuleResult | StreamerError]:
    questions = one_by_one(partial(_read, toolkit=toolkit), requests)
    answer = partial(grouped, _kind, partial(_answer, evidence=evidence))
    return together(answer, questions)


def _read(request: RuleRequest, toolkit: Toolkit) -> _Question:
    rule = parse_typed(request.rule)
    model = Model(request.model or Model.BLEND)
    if request.context and model is not Model.BLEND:
        raise InputError(f"Only the blend model reads a context, and {model} does not.")
    use = _use_in(request.context, rule, toolkit) if request.context else None
    if model is Model.BLEND:
        _check_length(use.within(CONTEXT_REACH) if use else trial_alone(rule))
    return _Question(rule, model, use)


def _kind(question: _Question) -> tuple[Model, bool]:
    return question.model, question.use is None


def _answer(questions: Sequence[_Question], evidence: Evidence) -> list[RuleResult]:
    """Answers questions of one kind."""
    rules, uses = [each.rule for each in questions], [each.use for each in questions if each.use]
    scored = score_rules(rules, evidence, [*STREAM_MODELS, questions[0].model], uses or None)
    pairs = list({pair for rule in rules for pair in phrase_pairs(rule)})
    pair_scores = dict(zip(pairs, evidence.scores(pairs), strict=True))
    return [_result(*each, pair_scores, evidence) for each in zip(questions, scored, strict=True)]


def _result(
    question: _Question,
    scored: RuleScore,
    pair_scores: Mapping[tuple[Phrase, Phrase], Scores],
    evidence: Evidence,
) -> RuleResult:
    rule, model = question.rule, question.model
    pair_model = evidence.best_stream_model if model is Model.BLEND else model
    return RuleResult(
        model=model,
        score=scored.scores.of(model),
        scores=scored.scores,
        relation=scored.relation,
        contexts=list(scored.contexts),
        label=rule.label,
        source=list(map(str, rule.source)),
        target=list(map(str, rule.target)),
        alignment=list(alignment_of(rule)),
        alignment_given=rule.alignment is not None,
        pairs=[
            ScoredPair(
                source=" ".join(source),
                target=" ".join(target),
                scores=pair_scores[source, target],
                has_evidence=pair_scores[source, target].of(pair_model) is not None,
            )
            for source, target in phrase_pairs(rule)
        ],
    )


def _check_length(trial: Trial) -> None:
    """Refuses a long text, since the judge's time and memory grow with its length squared."""
    if (length := trial.characters) > MAX_JUDGED_CHARACTERS:
        raise LimitError(
            f"A side of the rule, with its gaps filled and the words around it, has {length:,} "
            f"characters; the judge takes {MAX_JUDGED_CHARACTERS:,}."
        )


def _use_in(context: str, rule: Rule, toolkit: Toolkit) -> Trial:
    """Applies the rule at the first place where its source fits the caller's sentence."""
    if len(tokens := tokenize(context)) > MAX_CONTEXT_TOKENS:
        raise LimitError(
            f"The context has {len(tokens)} tokens; the limit is {MAX_CONTEXT_TOKENS}."
        )
    if rule.source_phrase:
        if trial := next(trials_in(tokens, rule), None):
            return trial
        raise InputError("The context does not hold the rule's source.")
    from streamer.text.parsed import Sentence  # The parser loads slowly, and only gaps need it.

    with toolkit.parser.scope():
        sentence = Sentence(context, next(toolkit.parser.parse([context])))
        matches = list(islice(match_anywhere(sentence, rule.source), _MOST_MATCHES))
        # Of the matches that start first, the last has the longest gaps.
        if first := [each for each in matches if each[0].start == matches[0][0].start]:
            return trial_at(sentence.forms, rule, first[-1])
    raise InputError(
        "The context does not hold the rule's source, with gaps that fit their labels."
    )
