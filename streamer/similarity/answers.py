"""Answers the `phrase`, `similarity` and `vectors` requests."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, compress
from operator import itemgetter
from typing import cast

import numpy as np
from pydantic import TypeAdapter

from storage.blocks import blocks
from storage.phrases import Phrases
from storage.times import moment_of
from streamer.batches import grouped, one_by_one, together
from streamer.corpus import lookups
from streamer.corpus.contexts import LEFT, PLACES, RIGHT, ContextCounts
from streamer.errors import InputError, LimitError, StreamerError
from streamer.models.toolkit import Toolkit
from streamer.records import Period
from streamer.settings import STREAM_MODELS, Model
from streamer.similarity.evidence import Evidence
from streamer.similarity.protocol import PairTable
from streamer.similarity.request import (
    Context,
    PeriodCount,
    PhraseRequest,
    PhraseResult,
    SimilarityRequest,
    SimilarityResult,
    VectorsRequest,
    VectorsResult,
)
from streamer.text.limits import MAX_LOOKUP_TOKENS, MAX_RULE_TOKENS
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import Phrase, show_phrase, tokenize

_CONTEXTS_A_SIDE, _CONTEXT_SAMPLE, _EXAMPLES = 10, 1 << 16, 5
_MOST_PERIODS = 10_000
_SIMILARITY_RESULTS = TypeAdapter(list[SimilarityResult])


def phrase(
    requests: Sequence[PhraseRequest], evidence: Evidence, _: Toolkit
) -> list[PhraseResult | StreamerError]:
    phrases = [read_phrase(each.phrase, evidence, MAX_LOOKUP_TOKENS) for each in requests]
    found = {name: model.signatures(phrases) for name, model in evidence.lsh.items()}

    def answer(row: int) -> PhraseResult:
        phrase, period = phrases[row], requests[row].timeline
        bits = {model: each.bits[row] for model, each in found.items()}
        hexes = {model: each.tobytes().hex() for model, each in bits.items() if each.any()}
        return PhraseResult(
            phrase=show_phrase(phrase),
            count=int(found[Model.NGRAM].counts[row]),
            signature=hexes.get(Model.NGRAM),
            syntax_signature=hexes.get(Model.SYNTAX),
            contexts=list(_contexts(phrase, evidence)),
            examples=list(lookups.examples(evidence.corpus, phrase, _EXAMPLES)[:_EXAMPLES]),
            timeline=_timeline(phrase, period, evidence) if period else None,
        )

    return one_by_one(answer, range(len(requests)))


def similarity(
    requests: Sequence[SimilarityRequest], evidence: Evidence, _: Toolkit
) -> list[SimilarityResult | StreamerError]:
    def read(request: SimilarityRequest) -> tuple[SimilarityRequest, PhrasePair]:
        a = read_phrase(request.a, evidence, MAX_RULE_TOKENS)
        return request, (a, read_phrase(request.b, evidence, MAX_RULE_TOKENS))

    def compare(
        asked: list[tuple[SimilarityRequest, PhrasePair]],
    ) -> list[SimilarityResult | StreamerError]:
        return grouped(lambda each: each[0].model, partial(_compare, evidence), asked)

    evidence.prefetch((a, b) for it in requests for a in _readings(it.a) for b in _readings(it.b))
    return together(compare, one_by_one(read, requests))


def vectors(
    requests: Sequence[VectorsRequest], evidence: Evidence, _: Toolkit
) -> list[VectorsResult | StreamerError]:
    def read(request: VectorsRequest) -> tuple[Model, list[Phrase]]:
        model = evidence.chosen_model(request.model or evidence.best_stream_model)
        phrases = one_by_one(lambda t: read_phrase(t, evidence, MAX_RULE_TOKENS), request.phrases)
        for place, each in enumerate(phrases):
            if isinstance(each, StreamerError):
                raise type(each)(f"phrases.{place}: {each}")
        return model, cast(list[Phrase], phrases)

    def embed(asked: list[tuple[Model, list[Phrase]]]) -> Iterator[VectorsResult]:
        name, phrases = asked[0][0], [phrase for _, some in asked for phrase in some]
        model, counts, end = evidence.model(name), evidence.counts(phrases), 0
        found = np.concatenate([model.vectors_of(block) for block in blocks(phrases)])
        for _, some in asked:
            rows = slice(end, end := end + len(some))
            yield VectorsResult(
                model=name,
                space=model.space,
                phrases=list(map(show_phrase, some)),
                counts=counts[rows],
                vectors=found[rows],
            )

    return together(lambda asked: grouped(itemgetter(0), embed, asked), one_by_one(read, requests))


def read_phrase(text: str, evidence: Evidence, limit: int) -> Phrase:
    """Tokenises a query. An export's `climate_change` is two words, unless the stream has it."""
    if not (phrase := tokenize(text)):
        raise InputError("A phrase needs at least one token.")
    if "_" in text and 0 < len(parted := _parted(text)) <= limit:
        as_typed, as_parted = evidence.counts([phrase[:limit], parted])
        phrase = parted if as_parted and not as_typed else phrase
    if len(phrase) > limit:
        raise LimitError(f"The phrase has {len(phrase)} tokens; the limit is {limit}.")
    return phrase


def _parted(text: str) -> Phrase:
    return tokenize(text.replace("_", " "))


def _readings(text: str) -> list[Phrase]:
    """Lists the phrases that `read_phrase` may take a text for."""
    phrases = [tokenize(text), _parted(text)] if "_" in text else [tokenize(text)]
    return [phrase for phrase in phrases if 0 < len(phrase) <= MAX_RULE_TOKENS]


def _compare(
    evidence: Evidence, asked: list[tuple[SimilarityRequest, PhrasePair]]
) -> list[SimilarityResult]:
    """Answers requests for one model. The paper's models cost far less without `ppmi` beside."""
    model = Model(asked[0][0].model or evidence.best_model)
    models = list(evidence.lsh) if model in evidence.lsh else [*STREAM_MODELS, model]
    table = PairTable.of([pair for _, pair in asked])
    counts = evidence.lsh[Model.NGRAM].signatures(table.phrases).counts.tolist()
    scores, shown = evidence.score_fields(table, models), list(map(show_phrase, table.phrases))
    unknown = _unknown_words(table.phrases, counts, evidence)
    name, explains = model.value, Model.PPMI in evidence.models
    rows = zip(asked, table.firsts.tolist(), table.seconds.tolist(), scores, strict=True)
    return _SIMILARITY_RESULTS.validate_python(
        {
            "a": shown[first],
            "b": shown[second],
            "model": model,
            "score": fields.get(name),
            "scores": fields,
            "counts": (counts[first], counts[second]),
            "composed": (
                name in fields and not counts[first],
                name in fields and not counts[second],
            ),
            "unknown": list(dict.fromkeys(unknown[first] + unknown[second])),
            "shared_contexts": evidence.ppmi.shared_contexts(a, b)
            if request.explain and explains
            else None,
        }
        for (request, (a, b)), first, second, fields in rows
    )


def _unknown_words(phrases: list[Phrase], counts: list[int], evidence: Evidence) -> list[Phrase]:
    """Lists each phrase's words that the stream has not seen."""
    unseen = [() if count else phrase for phrase, count in zip(phrases, counts, strict=True)]
    if not (words := list(dict.fromkeys(chain(*unseen)))):
        return unseen
    seen = set(compress(words, evidence.counts([(word,) for word in words])))
    return [phrase and tuple([word for word in phrase if word not in seen]) for phrase in unseen]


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


def _contexts(phrase: Phrase, evidence: Evidence) -> Iterator[Context]:
    parts = lookups.contexts(evidence.corpus, Phrases.of([phrase]), _CONTEXT_SAMPLE)
    counted = ContextCounts.concatenate(parts)
    for side in (LEFT, RIGHT):
        beside = counted.counts[:, side] > 0
        words, rows = np.unique(counted.words[beside], return_inverse=True)
        counts = np.bincount(rows, counted.counts[beside, side])
        best = np.argsort(-counts, kind="stable")[:_CONTEXTS_A_SIDE]
        spelled = lookups.spell(evidence.corpus, words[best])
        for word, count in zip(spelled, counts[best], strict=True):
            yield Context(side=PLACES[side], word=word, count=round(count))
