"""Answers the `phrase`, `similarity`, `neighbors` and `info` requests."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from storage.manifest import FORMAT
from storage.phrases import MAX_PHRASE_TOKENS, Phrases
from streamer.corpus import lookups
from streamer.corpus.request import Holdings, InfoRequest, InfoResult
from streamer.errors import InputError, LimitError
from streamer.models.toolkit import Toolkit
from streamer.records import Scores
from streamer.settings import Model
from streamer.similarity.evidence import Evidence
from streamer.similarity.ppmi.contexts import PLACES
from streamer.similarity.request import (
    Context,
    Neighbor,
    NeighborsRequest,
    NeighborsResult,
    PhraseRequest,
    PhraseResult,
    SimilarityRequest,
    SimilarityResult,
)
from streamer.similarity.shapes import is_alternative
from streamer.text.alignment import align
from streamer.text.limits import MAX_RULE_TOKENS
from streamer.text.phrase_pairs import consistent_pairs
from streamer.text.tokens import Phrase, tokenize

_CONTEXTS_A_SIDE, _CONTEXT_SAMPLE, _EXAMPLES = 10, 1 << 16, 5


def phrase(request: PhraseRequest, evidence: Evidence, _: Toolkit) -> PhraseResult:
    phrase = _short_phrase(request.phrase)
    found = {name: model.signatures([phrase]) for name, model in evidence.lsh.items()}
    hexes = {model: each.bits.tobytes().hex() for model, each in found.items() if each.bits.any()}
    return PhraseResult(
        phrase=" ".join(phrase),
        count=int(found[Model.NGRAM].counts[0]),
        signature=hexes.get(Model.NGRAM),
        syntax_signature=hexes.get(Model.SYNTAX),
        contexts=list(_contexts(phrase, evidence)),
        examples=list(lookups.examples(evidence.corpus, phrase, _EXAMPLES)[:_EXAMPLES]),
    )


def similarity(request: SimilarityRequest, evidence: Evidence, _: Toolkit) -> SimilarityResult:
    a, b = _phrase(request.a), _phrase(request.b)
    model = Model(request.model or evidence.best_model)
    short = max(len(a), len(b)) <= MAX_PHRASE_TOKENS
    scores = evidence.scores([(a, b)])[0] if short else _compare_long(a, b, evidence)
    count_a, count_b = _counts([a, b], evidence)
    scored = scores.of(model) is not None
    explained = request.explain and short and Model.PPMI in evidence.models
    return SimilarityResult(
        a=" ".join(a),
        b=" ".join(b),
        model=model,
        score=scores.of(model),
        scores=scores,
        counts=(count_a, count_b),
        composed=(scored and not count_a, scored and not count_b),
        shared_contexts=evidence.ppmi.shared_contexts(a, b) if explained else None,
    )


def neighbors(request: NeighborsRequest, evidence: Evidence, _: Toolkit) -> NeighborsResult:
    phrase = _short_phrase(request.phrase)
    if (model := Model(request.model or evidence.best_model)) not in evidence.models:
        raise InputError(f"This store has no {model} model, only {' and '.join(evidence.models)}.")
    index, measure = evidence.index(), evidence.model(model)
    [code], codes = measure.codes([phrase]), index.codes[model]
    common = codes[: np.count_nonzero(index.counts >= request.min_count)]
    nearest = index.nearest(measure.distances(common, code)) if code.any() else ()
    wanted = (
        other
        for other in nearest
        if other != phrase and (request.unfiltered or is_alternative(phrase, other))
    )
    shortlist = list(islice(wanted, request.k + request.k // 4 + measure.spare_candidates))
    scores = evidence.scores([(phrase, other) for other in shortlist], [model])
    count, *counts = _counts([phrase, *shortlist], evidence)
    neighbors = [
        Neighbor(phrase=" ".join(other), score=score, count=other_count)
        for other, each, other_count in zip(shortlist, scores, counts, strict=True)
        if (score := each.of(model)) is not None
    ]
    return NeighborsResult(
        phrase=" ".join(phrase),
        model=model,
        count=count,
        composed=bool(code.any()) and not count,
        min_count=max(request.min_count, index.floor),
        neighbors=sorted(neighbors, key=lambda each: (-each.score, -each.count))[: request.k],
    )


def info(request: InfoRequest, evidence: Evidence, _: Toolkit) -> InfoResult:
    stores, recipe = list(lookups.stores(evidence.corpus)), evidence.corpus.recipe
    totals = {name: sum(getattr(store, name) for store in stores) for name in Holdings.model_fields}
    return InfoResult(**totals, format=FORMAT, recipe=recipe, models=evidence.models, stores=stores)


def _compare_long(a: Phrase, b: Phrase, evidence: Evidence) -> Scores:
    """Scores phrases that are too long to have signatures as the two sides of a rule."""
    if max(len(a), len(b)) > MAX_RULE_TOKENS:
        raise LimitError(f"A phrase may hold {MAX_RULE_TOKENS} tokens at most.")
    return evidence.mean_scores([consistent_pairs(a, b, align(a, b))])[0]


def _phrase(text: str) -> Phrase:
    if not (phrase := tokenize(text)):
        raise InputError("A phrase needs at least one token.")
    return phrase


def _short_phrase(text: str) -> Phrase:
    if len(phrase := _phrase(text)) > MAX_PHRASE_TOKENS:
        raise LimitError(f"The phrase has {len(phrase)} tokens; the limit is {MAX_PHRASE_TOKENS}.")
    return phrase


def _counts(phrases: list[Phrase], evidence: Evidence) -> list[int]:
    short = [phrase for phrase in dict.fromkeys(phrases) if len(phrase) <= MAX_PHRASE_TOKENS]
    counts = dict(
        zip(short, evidence.lsh[Model.NGRAM].signatures(short).counts.tolist(), strict=True)
    )
    return [
        counts[each] if each in counts else lookups.count_long(evidence.corpus, each)
        for each in phrases
    ]


def _contexts(phrase: Phrase, evidence: Evidence) -> Iterator[Context]:
    windows = lookups.windows(evidence.corpus, Phrases.of([phrase]), _CONTEXT_SAMPLE, 1)
    for side, place in enumerate(PLACES[:2]):
        words, rows = np.unique(windows.words[:, side, 0], return_inverse=True)
        counts = np.bincount(rows, windows.weights)
        best = np.argsort(-counts, kind="stable")[:_CONTEXTS_A_SIDE]
        for word, count in zip(
            lookups.spell(evidence.corpus, words[best]), counts[best], strict=True
        ):
            yield Context(side=place, word=word, count=round(count))
