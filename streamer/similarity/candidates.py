"""The phrases that are frequent enough to be offered as neighbours."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import Self

import numpy as np

from storage.arrays import Ints, offsets_of
from storage.phrases import decode_phrase
from storage.state import State
from streamer.settings import Model
from streamer.similarity.shapes import is_listable
from streamer.sources.source import Source
from streamer.text.tokens import Phrase

_MOST_CANDIDATES = 150_000
_LOWEST_FLOOR = 5
_TOKENS_PER_FLOOR = 800_000  # by Zipf's law, some 100,000 phrases then pass the floor


@dataclass(frozen=True)
class Candidates:
    phrases: list[Phrase]  # the commonest first
    counts: Ints
    floor: int

    @classmethod
    def for_index(cls, source: Source, state: State | None) -> Self:
        floor = max(_LOWEST_FLOOR, source.totals().tokens // _TOKENS_PER_FLOOR)
        counted = frequent_phrases(source, state, floor)
        listable = ((count, phrase) for count, phrase in counted if is_listable(phrase))
        best = heapq.nlargest(_MOST_CANDIDATES, listable, key=itemgetter(0))
        counts = np.array([count for count, _ in best], np.int64)
        floor = int(counts[-1]) + 1 if len(best) == _MOST_CANDIDATES else floor
        kept = np.count_nonzero(counts >= floor)
        return cls([phrase for _, phrase in best[:kept]], counts[:kept], floor)


def frequent_phrases(
    source: Source, state: State | None, floor: int
) -> Iterator[tuple[int, Phrase]]:
    """Each phrase that reaches the floor, after its count, in no order."""
    if state and source.recipe.from_counts:
        for texts, rows in state.all_accumulators(Model.NGRAM, source.recipe.bits):
            for text, count in zip(texts, rows.counts.tolist(), strict=True):
                if count >= floor:
                    yield count, decode_phrase(text)
        return
    found = source.common_phrases(floor).distinct()
    counts = source.counts(found)
    found, counts = found[counts >= floor], counts[counts >= floor]
    hashes, words = np.unique(found.words[found.used], return_inverse=True)
    spelled = np.array(source.spell(hashes), object)[words].tolist()
    bounds = pairwise(offsets_of(found.lengths).tolist())
    for count, (start, end) in zip(counts.tolist(), bounds, strict=True):
        yield count, tuple(spelled[start:end])
