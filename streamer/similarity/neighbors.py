"""Answers the `neighbors` request: an index shortlists phrases, and these are scored exactly."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import isnan
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from storage.arrays import Ints
from storage.blocks import slices
from storage.phrases import Phrases
from streamer.batches import grouped, one_by_one, together
from streamer.errors import StreamerError
from streamer.models.toolkit import Toolkit
from streamer.settings import Model
from streamer.similarity.answers import read_phrase
from streamer.similarity.candidates import floor_for
from streamer.similarity.evidence import Evidence
from streamer.similarity.index import ALL_ROWS, Index, Part
from streamer.similarity.protocol import PairTable
from streamer.similarity.request import NeighborsRequest, NeighborsResult
from streamer.similarity.search import Offer, Search, Terms
from streamer.similarity.shapes import kinds_like
from streamer.similarity.terms import are_free
from streamer.text.limits import MAX_LOOKUP_TOKENS
from streamer.text.tokens import Phrase, show_phrase
from streamer.text.word_classes import is_function_word

_NEIGHBORS_AT_ONCE = 4_000
_RESULTS = TypeAdapter(list[NeighborsResult])

_Found = tuple[float, int, str]
"""Holds a neighbour's score, count and spaced tokens. The highest in this order is the best."""


class _Wish(NamedTuple):
    """Requests with the same wish are searched together."""

    model: Model
    part: Part
    k: int
    min_count: int
    is_content_word: bool


def neighbors(
    requests: Sequence[NeighborsRequest], evidence: Evidence, _: Toolkit
) -> list[NeighborsResult | StreamerError]:
    def read(request: NeighborsRequest) -> tuple[_Wish, Phrase]:
        phrase = read_phrase(request.phrase, evidence, MAX_LOOKUP_TOKENS)
        model = evidence.chosen_model(request.model)
        part = ALL_ROWS if request.unfiltered else Part(kinds_like(phrase))
        is_content_word = (
            len(phrase) == 1 and phrase[0].isalpha() and not is_function_word(phrase[0])
        )
        return _Wish(model, part, request.k, request.min_count, is_content_word), phrase

    def answer(asked: list[tuple[_Wish, Phrase]]) -> Iterator[NeighborsResult]:
        wish, phrases = asked[0][0], [phrase for _, phrase in asked]
        indexes = evidence.indexes(wish.part)
        for some in slices(len(phrases), max(1, _NEIGHBORS_AT_ONCE // wish.k)):
            yield from _results(evidence, indexes, wish, phrases[some])

    return together(partial(grouped, lambda each: each[0], answer), one_by_one(read, requests))


def _results(
    evidence: Evidence, indexes: list[Index], wish: _Wish, phrases: list[Phrase]
) -> list[NeighborsResult]:
    corpus, index = evidence.corpus, indexes[0]
    rows = index.current_rows(Phrases.of(phrases), corpus)
    are_bound, counts = _read_queries(evidence, index, phrases, rows)
    least = max(wish.min_count, floor_for(corpus)) if corpus.unscoped else wish.min_count
    found: list[list[_Found]] = [[] for _ in phrases]
    keys = [(is_bound, row >= 0) for is_bound, row in zip(are_bound, rows.tolist(), strict=True)]
    for is_bound, is_listed in set(keys):
        places = [place for place, key in enumerate(keys) if key == (is_bound, is_listed)]
        queries, terms = [phrases[place] for place in places], Terms(wish.part, least, is_bound)
        for each in indexes:
            own_rows = rows[places] if is_listed and each is index else None
            offer = Offer.of(each, terms, corpus)
            search = Search(
                each,
                offer,
                corpus,
                queries,
                own_rows,
                wish.part.with_fragments,
                wish.is_content_word,
            )
            for place, some in zip(places, _search(evidence, search, wish), strict=True):
                found[place] += some
    return _RESULTS.validate_python(
        {
            "phrase": show_phrase(phrase),
            "model": wish.model,
            "count": count,
            "composed": bool(some) and not count,
            "min_count": max(wish.min_count, index.floor),
            "neighbors": [
                {
                    "phrase": show_phrase((text,)) if "-" in text else text,
                    "score": score,
                    "count": seen,
                }
                for score, seen, text in sorted(some, reverse=True)[: wish.k]
            ],
        }
        for phrase, count, some in zip(phrases, counts, found, strict=True)
    )


def _read_queries(
    evidence: Evidence, index: Index, phrases: list[Phrase], rows: Ints
) -> tuple[list[bool], list[int]]:
    """Says whether each query is bound to a word, and counts it. The index knows its own terms."""
    are_bound, counts = [False] * len(phrases), [0] * len(phrases)
    others = []
    for place, row in enumerate(rows.tolist()):
        if row >= 0 and index.are_terms[row]:
            counts[place] = int(index.exact_counts[row])
        else:
            others.append(place)
    if asked := [phrases[place] for place in others]:
        read = zip(others, are_free(evidence.corpus, asked), evidence.counts(asked), strict=True)
        for place, is_free, count in read:
            are_bound[place], counts[place] = not is_free, count
    return are_bound, counts


def _search(evidence: Evidence, search: Search, wish: _Wish) -> Iterator[list[_Found]]:
    """Shortlists rows for each query, and reads from the stream what the index cannot tell."""
    owners, rows, shortlisted = evidence.model(wish.model).shortlist(search, wish.k)
    texts, scores = search.index.texts_of(rows), shortlisted.tolist()
    counts = search.index.exact_counts[rows].tolist()
    if stale := np.isnan(shortlisted).nonzero()[0].tolist():
        queries = [search.phrases[owner] for owner in owners[stale].tolist()]
        others = search.index.phrases(rows[stale])
        pairs = list(zip(queries, others, strict=True))
        evidence.prefetch(pairs)
        fresh = evidence.score_fields(PairTable.of(pairs), [wish.model])
        recounted = evidence.counts(others)
        for place, fields, count in zip(stale, fresh, recounted, strict=True):
            scores[place], counts[place] = fields.get(wish.model, np.nan), count
    found = list(zip(scores, counts, texts, strict=True))
    for start, end in pairwise(owners.searchsorted(np.arange(len(search.phrases) + 1)).tolist()):
        some = found[start:end]
        yield [each for each in some if not isnan(each[0])] if stale else some
