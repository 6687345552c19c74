"""Answers the `neighbors` request: an index shortlists phrases, and these are scored exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from storage.blocks import blocks_within
from streamer.batches import grouped, one_by_one, together
from streamer.errors import StreamerError
from streamer.models.toolkit import Toolkit
from streamer.settings import Model
from streamer.similarity.answers import read_phrase
from streamer.similarity.candidates import floor_for
from streamer.similarity.evidence import Evidence
from streamer.similarity.index import ALL_ROWS, Part
from streamer.similarity.protocol import PairTable
from streamer.similarity.request import Neighbor, NeighborsRequest, NeighborsResult
from streamer.similarity.search import Search
from streamer.similarity.shapes import kinds_like
from streamer.text.limits import MAX_LOOKUP_TOKENS
from streamer.text.tokens import Phrase, show_phrase

_PAIRS_AT_ONCE = 2_000


@dataclass(frozen=True)
class _Shortlist:
    phrase: Phrase
    model: Model
    k: int
    min_count: int
    others: list[Phrase]


def neighbors(
    requests: Sequence[NeighborsRequest], evidence: Evidence, _: Toolkit
) -> list[NeighborsResult | StreamerError]:
    def rank(shortlists: list[_Shortlist]) -> Iterator[NeighborsResult]:
        for some in blocks_within(shortlists, _PAIRS_AT_ONCE, lambda each: len(each.others)):
            yield from _ranked(some, evidence)

    shortlists = one_by_one(lambda request: _shortlist(request, evidence), requests)
    return together(lambda found: grouped(lambda each: each.model, rank, found), shortlists)


def _shortlist(request: NeighborsRequest, evidence: Evidence) -> _Shortlist:
    phrase = read_phrase(request.phrase, evidence, MAX_LOOKUP_TOKENS)
    model, corpus = evidence.chosen_model(request.model), evidence.corpus
    part = ALL_ROWS if request.unfiltered else Part(kinds_like(phrase))
    least = max(request.min_count, floor_for(corpus)) if corpus.unscoped else request.min_count
    indexes = evidence.indexes(part)
    searches = (Search(index, part, phrase, least, corpus) for index in indexes)
    others = [
        other
        for search in searches
        for other in evidence.model(model).shortlist(search, request.k + request.k // 4)
    ]
    return _Shortlist(phrase, model, request.k, max(request.min_count, indexes[0].floor), others)


def _ranked(shortlists: list[_Shortlist], evidence: Evidence) -> Iterator[NeighborsResult]:
    model = shortlists[0].model
    pairs = [(each.phrase, other) for each in shortlists for other in each.others]
    evidence.prefetch(pairs)
    table = PairTable.of(pairs)
    scores = (each.get(model) for each in evidence.score_fields(table, [model]))
    phrases = [*table.phrases, *(each.phrase for each in shortlists)]
    counts = dict(zip(phrases, evidence.counts(phrases), strict=True))
    for each in shortlists:
        scored = [(it, score) for it in each.others if (score := next(scores)) is not None]
        scored.sort(key=lambda pair: (-pair[1], -counts[pair[0]]))
        yield NeighborsResult(
            phrase=show_phrase(each.phrase),
            model=model,
            count=counts[each.phrase],
            composed=bool(scored) and not counts[each.phrase],
            min_count=each.min_count,
            neighbors=[
                Neighbor(phrase=show_phrase(other), score=score, count=counts[other])
                for other, score in scored[: each.k]
            ],
        )
