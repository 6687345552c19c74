"""Answers the `phrase`, `similarity` and `neighbors` requests."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from storage.phrases import MAX_PHRASE_TOKENS, Phrases
from streamer.errors import InputError, LimitError
from streamer.evidence import Evidence
from streamer.ppmi.contexts import PLACES
from streamer.rules.similarity import compare_phrases
from streamer.settings import Model
from streamer.similarity.index import Index, encode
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
from streamer.text.tokens import Phrase, tokenize

_CONTEXTS_A_SIDE, _CONTEXT_SAMPLE, _EXAMPLES = 10, 1 << 16, 5
# Spare candidates, for the index's rounding and staleness. Signatures tie more, and cost less.
_SPARE_CANDIDATES = {Model.PPMI: 10, Model.NGRAM: 100, Model.SYNTAX: 100}


def answer_phrase(request: PhraseRequest, evidence: Evidence) -> PhraseResult:
    phrase = _short_phrase(request.phrase)
    found = {
        model: evidence.signatures(model, [phrase]) for model in evidence.source.recipe.lsh_models
    }
    hexes = {model: each.bits.tobytes().hex() for model, each in found.items() if each.bits.any()}
    return PhraseResult(
        phrase=" ".join(phrase),
        count=int(found[Model.NGRAM].counts[0]),
        signature=hexes.get(Model.NGRAM),
        syntax_signature=hexes.get(Model.SYNTAX),
        contexts=list(_contexts(phrase, evidence)),
        examples=evidence.source.examples(phrase, _EXAMPLES),
    )


def answer_similarity(request: SimilarityRequest, evidence: Evidence) -> SimilarityResult:
    a, b = _phrase(request.a), _phrase(request.b)
    model = request.model or evidence.best_model
    short = max(len(a), len(b)) <= MAX_PHRASE_TOKENS
    scores = evidence.scores([(a, b)])[0] if short else compare_phrases(a, b, evidence)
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
        shared_contexts=evidence.space.shared_contexts(a, b) if explained else None,
    )


def answer_neighbors(
    request: NeighborsRequest, evidence: Evidence, index_of: Callable[[Evidence], Index]
) -> NeighborsResult:
    phrase = _short_phrase(request.phrase)
    if (model := request.model or evidence.best_model) not in evidence.models:
        raise InputError(f"This store has no {model} model, only {' and '.join(evidence.models)}.")
    index, [code] = index_of(evidence), encode(evidence, model, [phrase])
    nearest = index.nearest(model, code, request.min_count) if code.any() else ()
    wanted = (
        other
        for other in nearest
        if other != phrase and (request.unfiltered or is_alternative(phrase, other))
    )
    shortlist = list(islice(wanted, request.k + request.k // 4 + _SPARE_CANDIDATES[model]))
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
    counts = dict(zip(short, evidence.signatures(Model.NGRAM, short).counts.tolist(), strict=True))
    return [
        counts[each] if each in counts else evidence.source.count_long(each) for each in phrases
    ]


def _contexts(phrase: Phrase, evidence: Evidence) -> Iterator[Context]:
    windows = evidence.source.windows(Phrases.of([phrase]), _CONTEXT_SAMPLE, reach=1)
    for side, place in enumerate(PLACES[:2]):
        words, rows = np.unique(windows.words[:, side, 0], return_inverse=True)
        counts = np.bincount(rows, windows.weights)
        best = np.argsort(-counts, kind="stable")[:_CONTEXTS_A_SIDE]
        for word, count in zip(evidence.source.spell(words[best]), counts[best], strict=True):
            yield Context(side=place, word=word or "", count=round(count))
