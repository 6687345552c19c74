"""Answers the `phrase`, `similarity` and `neighbors` requests."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, compress, islice

import numpy as np

from storage.blocks import blocks
from storage.phrases import Phrases
from storage.scope import EVERYTHING
from storage.times import moment_of
from streamer.corpus import lookups
from streamer.corpus.contexts import LEFT, PLACES, RIGHT, ContextCounts
from streamer.errors import InputError, LimitError
from streamer.models.toolkit import Toolkit
from streamer.records import Period
from streamer.settings import STREAM_MODELS, Model
from streamer.similarity.candidates import floor_for
from streamer.similarity.evidence import Evidence
from streamer.similarity.index import Index
from streamer.similarity.request import (
    Context,
    Neighbor,
    NeighborsRequest,
    NeighborsResult,
    PeriodCount,
    PhraseRequest,
    PhraseResult,
    SimilarityRequest,
    SimilarityResult,
)
from streamer.similarity.shapes import is_alternative
from streamer.similarity.terms import are_free
from streamer.text.limits import MAX_LOOKUP_TOKENS, MAX_RULE_TOKENS
from streamer.text.tokens import Phrase, show_phrase, tokenize

_CONTEXTS_A_SIDE, _CONTEXT_SAMPLE, _EXAMPLES = 10, 1 << 16, 5
_MOST_PERIODS = 10_000
_ROWS_COUNTED_AT_ONCE = 256


def phrase(request: PhraseRequest, evidence: Evidence, _: Toolkit) -> PhraseResult:
    phrase = read_phrase(request.phrase, evidence, MAX_LOOKUP_TOKENS)
    found = {name: model.signatures([phrase]) for name, model in evidence.lsh.items()}
    hexes = {model: each.bits.tobytes().hex() for model, each in found.items() if each.bits.any()}
    return PhraseResult(
        phrase=show_phrase(phrase),
        count=int(found[Model.NGRAM].counts[0]),
        signature=hexes.get(Model.NGRAM),
        syntax_signature=hexes.get(Model.SYNTAX),
        contexts=list(_contexts(phrase, evidence)),
        examples=list(lookups.examples(evidence.corpus, phrase, _EXAMPLES)[:_EXAMPLES]),
        timeline=_timeline(phrase, request.timeline, evidence) if request.timeline else None,
    )


def similarity(request: SimilarityRequest, evidence: Evidence, _: Toolkit) -> SimilarityResult:
    a, b = (read_phrase(text, evidence, MAX_RULE_TOKENS) for text in (request.a, request.b))
    model = Model(request.model or evidence.best_model)
    [scores] = evidence.scores([(a, b)], [*STREAM_MODELS, model])
    count_a, count_b = _counts([a, b], evidence)
    scored = scores.of(model) is not None
    explained = request.explain and Model.PPMI in evidence.models
    unseen = [phrase for phrase, count in ((a, count_a), (b, count_b)) if not count]
    words = list(dict.fromkeys(chain(*unseen)))
    word_counts = _counts([(word,) for word in words], evidence) if words else []
    return SimilarityResult(
        a=show_phrase(a),
        b=show_phrase(b),
        model=model,
        score=scores.of(model),
        scores=scores,
        counts=(count_a, count_b),
        composed=(scored and not count_a, scored and not count_b),
        unknown=[word for word, count in zip(words, word_counts, strict=True) if not count],
        shared_contexts=evidence.ppmi.shared_contexts(a, b) if explained else None,
    )


def neighbors(request: NeighborsRequest, evidence: Evidence, _: Toolkit) -> NeighborsResult:
    phrase = read_phrase(request.phrase, evidence, MAX_LOOKUP_TOKENS)
    if (model := Model(request.model or evidence.best_model)) not in evidence.models:
        raise InputError(f"This store has no {model} model, only {', '.join(evidence.models)}.")
    index, least = evidence.index(), request.min_count
    if evidence.corpus.scope != EVERYTHING:
        least = max(least, floor_for(evidence.corpus))
    shortlist = list(dict.fromkeys(_shortlist(request, phrase, model, index, evidence, least)))
    scores = evidence.scores([(phrase, other) for other in shortlist], [model])
    count, *counts = _counts([phrase, *shortlist], evidence)
    neighbors = [
        Neighbor(phrase=show_phrase(other), score=score, count=other_count)
        for other, each, other_count in zip(shortlist, scores, counts, strict=True)
        if (score := each.of(model)) is not None
    ]
    return NeighborsResult(
        phrase=show_phrase(phrase),
        model=model,
        count=count,
        composed=bool(neighbors) and not count,
        min_count=max(request.min_count, index.floor),
        neighbors=sorted(neighbors, key=lambda each: (-each.score, -each.count))[: request.k],
    )


def read_phrase(text: str, evidence: Evidence, limit: int) -> Phrase:
    """Tokenises a query. An export's `climate_change` is two words, unless the stream has it."""
    if not (phrase := tokenize(text)):
        raise InputError("A phrase needs at least one token.")
    if "_" in text and 0 < len(parted := tokenize(text.replace("_", " "))) <= limit:
        as_typed, as_parted = _counts([phrase[:limit], parted], evidence)
        phrase = parted if as_parted and not as_typed else phrase
    if len(phrase) > limit:
        raise LimitError(f"The phrase has {len(phrase)} tokens; the limit is {limit}.")
    return phrase


def _shortlist(
    request: NeighborsRequest,
    phrase: Phrase,
    model: Model,
    index: Index,
    evidence: Evidence,
    least: int,
) -> Iterator[Phrase]:
    """Yields the nearest phrases in the index, and a few more, since its distances are rough."""
    common = np.count_nonzero(index.counts >= least)
    corpus = evidence.corpus
    knows_other_text = corpus.scope != EVERYTHING or index.forgets < corpus.totals.forgets

    @cache
    def is_bound() -> bool:
        return not are_free(corpus, [phrase])[0]

    def is_wanted(row: int) -> bool:
        if (other := index.phrase(row)) == phrase or request.unfiltered:
            return other != phrase
        # In repetitive text, a query that is bound to one word has neighbours that are bound too.
        is_whole = index.are_terms[row] or (len(other) == 1 and is_bound())
        return is_whole and is_alternative(phrase, other)

    for name, spare in evidence.model(model).shortlists.items():
        [code] = evidence.model(name).codes([phrase])
        if code.any():
            distances = evidence.model(name).distances(index.codes[name][:common], code)
            wanted = (index.phrase(row) for row in index.nearest(distances) if is_wanted(row))
            seen = _seen(wanted, least, evidence) if knows_other_text else wanted
            yield from islice(seen, request.k + request.k // 4 + spare)


def _seen(phrases: Iterator[Phrase], least: int, evidence: Evidence) -> Iterator[Phrase]:
    """Keeps the phrases that the corpus has often enough, for an index that knows other text."""
    for block in blocks(phrases, _ROWS_COUNTED_AT_ONCE):
        yield from compress(block, (count >= least for count in evidence.corpus.counts(block)))


def _timeline(phrase: Phrase, period: Period, evidence: Evidence) -> list[PeriodCount]:
    if evidence.corpus.recipe.from_counts:
        raise InputError("A store made from counts has no times, so gives no timeline.")
    tally = lookups.timeline(evidence.corpus, phrase, period)
    if len(tally.keys) > _MOST_PERIODS:
        raise LimitError(
            f"The timeline has {len(tally.keys):,} periods; the limit is {_MOST_PERIODS:,}. "
            "Ask for longer ones, or for a view."
        )
    rows = zip(tally.keys.tolist(), tally.counts.tolist(), tally.tokens.tolist(), strict=True)
    return [
        PeriodCount(start=moment_of(start), count=count, tokens=tokens)
        for start, count, tokens in rows
    ]


def _counts(phrases: list[Phrase], evidence: Evidence) -> list[int]:
    """Reads each phrase's count from the accumulators, which outlast the text that is dropped."""
    distinct = list(dict.fromkeys(phrases))
    found = evidence.lsh[Model.NGRAM].signatures(distinct).counts.tolist()
    counts = dict(zip(distinct, found, strict=True))
    return [counts[phrase] for phrase in phrases]


def _contexts(phrase: Phrase, evidence: Evidence) -> Iterator[Context]:
    if not (parts := lookups.contexts(evidence.corpus, Phrases.of([phrase]), _CONTEXT_SAMPLE)):
        return
    counted = ContextCounts.concatenate(list(parts))
    for side in (LEFT, RIGHT):
        beside = counted.counts[:, side] > 0
        words, rows = np.unique(counted.words[beside], return_inverse=True)
        counts = np.bincount(rows, counted.counts[beside, side])
        best = np.argsort(-counts, kind="stable")[:_CONTEXTS_A_SIDE]
        spelled = lookups.spell(evidence.corpus, words[best])
        for word, count in zip(spelled, counts[best], strict=True):
            yield Context(side=PLACES[side], word=word, count=round(count))
