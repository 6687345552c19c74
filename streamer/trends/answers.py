"""Answers the `trending` and `drift` requests."""

from collections.abc import Iterator, Sequence
from math import isnan

from storage.scope import EVERYTHING
from streamer.errors import InputError
from streamer.models.toolkit import Toolkit
from streamer.records import scope_of
from streamer.similarity.answers import read_phrase
from streamer.similarity.evidence import Evidence
from streamer.text.limits import MAX_LOOKUP_TOKENS
from streamer.text.tokens import Phrase, show_phrase
from streamer.trends.drifting import Comparison
from streamer.trends.explanation import Side
from streamer.trends.profiles import UseSpace
from streamer.trends.request import (
    ChangedContext,
    ComparingRequest,
    Drift,
    DriftRequest,
    DriftResult,
    Trend,
    TrendingRequest,
    TrendingResult,
)
from streamer.trends.rising import rising_terms


def trending(request: TrendingRequest, evidence: Evidence, _: Toolkit) -> TrendingResult:
    view, against = evidence.corpus, _against(request, evidence).corpus
    rises = rising_terms(view, against, request.k) if view.tokens else []
    spellings = view.spellings([rise.phrase for rise in rises])
    trends = [
        Trend(
            phrase=_shown(written),
            count=rise.count,
            expected=round(rise.expected, 4),
            score=round(rise.score, 2),
        )
        for rise, written in zip(rises, spellings, strict=True)
    ]
    return TrendingResult(tokens=view.tokens, against_tokens=against.tokens, phrases=trends)


def drift(request: DriftRequest, evidence: Evidence, _: Toolkit) -> DriftResult:
    other = _against(request, evidence)
    view, against = evidence.corpus, other.corpus
    space = UseSpace.of(evidence.through(EVERYTHING).ppmi.basis)
    comparison = Comparison(view, against, space)
    if request.phrase is None:
        scores = comparison.most_changed(request.k)
    else:
        phrase = read_phrase(request.phrase, evidence, MAX_LOOKUP_TOKENS)
        scores = {phrase: float(comparison.changes([phrase]).scores[0])}
    ours, theirs = (Side(each, list(scores), space) for each in (evidence, other))
    drifts = list(_explained(scores, ours, theirs))
    return DriftResult(tokens=view.tokens, against_tokens=against.tokens, phrases=drifts)


def _against(request: ComparingRequest, evidence: Evidence) -> Evidence:
    if evidence.corpus.recipe.from_counts:
        raise InputError("A store made from counts has no times or sources to compare.")
    if request.against is None and evidence.corpus.scope == EVERYTHING:
        raise InputError("Name a period or a source, as the view to compare with the other text.")
    scope = ~evidence.corpus.scope if request.against is None else scope_of(request.against)
    if not (other := evidence.through(scope)).corpus.tokens:
        where = "outside the view" if request.against is None else "in `against`"
        raise InputError(f"There is no text {where}, so nothing to compare the view with.")
    return other


def _explained(scores: dict[Phrase, float], ours: Side, theirs: Side) -> Iterator[Drift]:
    phrases, view = list(scores), ours.evidence.corpus
    counts = view.counts(phrases), theirs.evidence.corpus.counts(phrases)
    rows = zip(view.spellings(phrases), scores.values(), *counts, strict=True)
    for row, (written, score, count, against_count) in enumerate(rows):
        changed = score > 0  # Any differences of an unchanged phrase are only chance and style.
        yield Drift(
            phrase=_shown(written),
            score=None if isnan(score) else round(score, 6),
            count=count,
            against_count=against_count,
            gained_neighbors=ours.gained_neighbors(row, theirs) if changed else [],
            lost_neighbors=theirs.gained_neighbors(row, ours) if changed else [],
            gained_contexts=ours.gained_contexts(row, theirs) if changed else [],
            lost_contexts=_swapped(theirs.gained_contexts(row, ours)) if changed else [],
        )


def _swapped(contexts: Sequence[ChangedContext]) -> list[ChangedContext]:
    return [
        each.model_copy(update={"share": each.against_share, "against_share": each.share})
        for each in contexts
    ]


def _shown(written: Phrase) -> str:
    return show_phrase(written).replace(" 's", "'s")
