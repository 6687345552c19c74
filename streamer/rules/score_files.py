"""Adds similarity features to each line of a grammar, a batch at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

from storage.blocks import blocks
from streamer.records import Scores
from streamer.rules.lines import BARS, is_gap, number_gaps, parse_line, split_fields
from streamer.rules.rule import Rule, alignment_text
from streamer.rules.scorer import score_rules
from streamer.rules.trials import trial_alone
from streamer.rules.word_alignment import align_words, require_aligner
from streamer.settings import Model
from streamer.similarity.evidence import Evidence
from streamer.text.limits import MAX_JUDGED_CHARACTERS

_SCORED_AT_ONCE, _JUDGED_AT_ONCE = 20_000, 2_000
_ALIGNED_AT_ONCE = 250_000
_OLD_SCORE = {model: re.compile(rf"(?:^| )sim_{model}(?:_missing)?=\S*") for model in Model}


def score_grammar(
    rules: Iterable[Rule], evidence: Evidence, models: Sequence[Model], min_score: float = 0
) -> Iterator[str]:
    """Yields each rule's line with a `sim_MODEL` feature for each model.

    Rules whose `blend` probability is under `min_score` are left out. A rule that is too long for
    the judge has no such probability.
    """
    models = list(dict.fromkeys([*models, Model.BLEND] if min_score else models))
    for batch in blocks(rules, _JUDGED_AT_ONCE if Model.BLEND in models else _SCORED_AT_ONCE):
        for rule, scores in zip(batch, _score(batch, evidence, models), strict=True):
            if (scores.blend or 0) >= min_score:
                yield _with_scores(rule, scores, models)


def align_grammar(rules: Iterable[Rule]) -> Iterator[Rule]:
    """Aligns each rule that has no alignment, treating the rules' sides as a parallel corpus."""
    require_aligner()
    for batch in blocks(rules, _ALIGNED_AT_ONCE):
        if all(rule.alignment is not None for rule in batch):
            yield from batch
            continue
        sides = [[side.split() for side in _written_fields(rule)[1:3]] for rule in batch]
        # The aligner does not look at spelling, so it is shown that a word stands for itself.
        shared = {word for source, target in sides for word in set(source) & set(target)}
        sides += [[[word], [word]] for word in sorted(shared)]
        guesses = align_words((source for source, _ in sides), (target for _, target in sides))
        for rule, (source, target), links in zip(batch, sides, guesses, strict=False):
            if rule.alignment is not None:
                yield rule
                continue
            links = {(i, j) for i, j in links if not (is_gap(source[i]) or is_gap(target[j]))}
            gaps = {gap.upper(): j for j, gap in enumerate(target) if is_gap(gap)}
            links |= {(i, gaps[gap.upper()]) for i, gap in enumerate(source) if is_gap(gap)}
            fields = _written_fields(rule)
            fields[4] = alignment_text(sorted(links))
            yield parse_line(_join(fields))


def _score(rules: Sequence[Rule], evidence: Evidence, models: Sequence[Model]) -> list[Scores]:
    too_long = [Model.BLEND in models and _is_too_long_to_judge(rule) for rule in rules]
    judged = [rule for rule, is_long in zip(rules, too_long, strict=True) if not is_long]
    stream_models = [model for model in models if model is not Model.BLEND]
    usual = iter(score_rules(judged, evidence, models))
    long = iter(score_rules(list(compress(rules, too_long)), evidence, stream_models))
    return [next(long if is_long else usual).scores for is_long in too_long]


def _is_too_long_to_judge(rule: Rule) -> bool:
    return trial_alone(rule).characters > MAX_JUDGED_CHARACTERS


def _with_scores(rule: Rule, scores: Scores, models: Sequence[Model]) -> str:
    fields = _written_fields(rule)
    features = fields[3]
    for model in models:
        if "sim_" in features:
            features = _OLD_SCORE[model].sub("", features)
        score = scores.of(model)
        # Joshua reads only numbers, and PPDB also writes a missing similarity as 0.
        features += (
            f" sim_{model}=0 sim_{model}_missing=1"
            if score is None
            else f" sim_{model}={score:.5f}"
        )
    fields[3] = features.lstrip()
    return _join(fields)


def _written_fields(rule: Rule) -> list[str]:
    """Splits the rule's line into fields, and numbers its gaps, as a line with features needs."""
    fields = split_fields(rule.line)
    if not fields[3] and "[" in fields[1]:
        fields[1:3] = number_gaps(fields[1], fields[2])
    return fields


def _join(fields: list[str]) -> str:
    while len(fields) > 3 and not fields[-1]:
        fields.pop()
    return f" {BARS} ".join(fields)
