"""Chooses the phrases that are frequent enough to be offered as neighbours."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import Self

import numpy as np

from storage.arrays import Hashes, Ints, offsets_of
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.similarity.shapes import is_listable
from streamer.text.tokens import Phrase

_MOST_CANDIDATES, _MOST_NEWCOMERS = 150_000, 5_000
_LOWEST_FLOOR = 5
_TOKENS_PER_FLOOR = 800_000  # By Zipf's law, some 100,000 phrases then pass the floor.


@dataclass(frozen=True)
class Candidates:
    """Holds the phrases that occur at least `floor` times, the commonest first."""

    phrases: list[Phrase]
    counts: Ints
    floor: int

    @classmethod
    def for_index(cls, corpus: Corpus) -> Self:
        floor = floor_for(corpus)
        return cls._commonest(frequent_phrases(corpus, floor), floor, _MOST_CANDIDATES)

    @classmethod
    def newcomers(cls, corpus: Corpus, floor: int, segments: Hashes, listed: Hashes) -> Self:
        """Finds what has reached an index's floor since, given its segments and its fingerprints.

        Only phrases that recur within a newer segment are counted, which bounds the work.
        """
        found = lookups.recurring_phrases(corpus, segments, floor).distinct()
        found = found[~np.isin(found.fingerprints(), listed)]
        return cls._commonest(_spelled(found, corpus, floor), floor, _MOST_NEWCOMERS)

    @classmethod
    def _commonest(cls, counted: Iterable[tuple[int, Phrase]], floor: int, limit: int) -> Self:
        listable = [each for each in counted if is_listable(each[1])]
        best = sorted(listable, key=itemgetter(0), reverse=True)[:limit]
        counts = np.array([count for count, _ in best], np.int64)
        floor = int(counts[-1]) + 1 if len(best) == limit else floor
        kept = np.count_nonzero(counts >= floor)
        return cls([phrase for _, phrase in best[:kept]], counts[:kept], floor)


def floor_for(corpus: Corpus) -> int:
    return max(_LOWEST_FLOOR, corpus.tokens // _TOKENS_PER_FLOOR)


def frequent_phrases(corpus: Corpus, floor: int) -> Iterator[tuple[int, Phrase]]:
    """Yields each phrase that occurs at least `floor` times, with its count, in no order."""
    if corpus.recipe.from_counts:
        return iter(lookups.accumulated_phrases(corpus, floor))
    return _spelled(lookups.common_phrases(corpus, floor, corpus.tokens).distinct(), corpus, floor)


def _spelled(found: Phrases, corpus: Corpus, floor: int) -> Iterator[tuple[int, Phrase]]:
    counts = lookups.counts(corpus, found)
    found, counts = found[counts >= floor], counts[counts >= floor]
    hashes, words = np.unique(found.words[found.used], return_inverse=True)
    spelled = np.array(lookups.spell(corpus, hashes), object)[words].tolist()
    bounds = pairwise(offsets_of(found.lengths).tolist())
    for count, (start, end) in zip(counts.tolist(), bounds, strict=True):
        yield count, tuple(spelled[start:end])
