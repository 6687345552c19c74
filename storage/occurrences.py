"""Searches all of a store's segments in one kernel, since a call for each would cost far more."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import types
from numba.typed import List

from storage.arrays import Hashes, Ids, Ints, kernel
from storage.excerpt import Excerpt
from storage.phrases import Phrases
from storage.segment import Segment
from storage.suffixes import add_counts, find_ranges

SortedTexts = list[tuple[Ids, Ids, Ids, Hashes]]
"""Kernels take this list of each segment's `sorted_text`."""

_IDS, _HASHES = (types.Array(kind, 1, "C", readonly=True) for kind in (types.uint32, types.uint64))
_SORTED_TEXT = types.Tuple([_IDS, _IDS, _IDS, _HASHES])


@dataclass(slots=True)
class Occurrences:
    """Bounds some phrases' positions. There is a row for each text and a column for each phrase."""

    texts: SortedTexts
    starts: Ints
    ends: Ints
    lengths: Ints


class Excerpts(list[Excerpt]):
    """Lists the text that is in a scope at one commit."""

    def counts(self, phrases: Phrases) -> Ints:
        counts = np.zeros(len(phrases), np.int64)
        if self._are_whole:
            _add_counts(counts, self._texts, phrases.words, phrases.lengths)
        else:
            for excerpt in self:
                excerpt.add_counts(counts, phrases)
        return counts

    def search(self, phrases: Phrases) -> Occurrences:
        starts, ends = np.empty((2, len(self), len(phrases)), np.int64)
        if self._are_whole and not phrases.has_long:
            _find(starts, ends, self._texts, phrases.words, phrases.lengths)
            return Occurrences(self._texts, starts, ends, phrases.lengths)
        searched = [excerpt.search(phrases) for excerpt in self]
        for row, (_, ranges) in enumerate(searched):
            starts[row], ends[row] = ranges.starts, ranges.ends
        return Occurrences(_listed(found for found, _ in searched), starts, ends, phrases.lengths)

    @cached_property
    def largest_lexicon(self) -> int:
        return max((len(excerpt.segment.lexicon) for excerpt in self), default=0)

    @cached_property
    def _are_whole(self) -> bool:
        return all(excerpt.is_whole for excerpt in self)

    @cached_property
    def _texts(self) -> SortedTexts:
        return _listed(excerpt.segment for excerpt in self)


def _listed(segments: Iterable[Segment]) -> SortedTexts:
    """Fills the list in kernels, because numba compiles its own methods anew in each process."""
    texts = _no_texts()
    for segment in segments:
        _append(texts, *segment.sorted_text)
    return texts


@kernel
def _no_texts() -> SortedTexts:
    texts: SortedTexts = List.empty_list(_SORTED_TEXT)
    return texts


@kernel
def _append(texts: SortedTexts, tokens: Ids, positions: Ids, starts: Ids, hashes: Hashes) -> None:
    texts.append((tokens, positions, starts, hashes))


@kernel
def _add_counts(counts: Ints, texts: SortedTexts, words: Hashes, lengths: Ints) -> None:
    for tokens, positions, word_starts, hashes in texts:
        add_counts(counts, tokens, positions, word_starts, hashes, words, lengths)


@kernel
def _find(starts: Ints, ends: Ints, texts: SortedTexts, words: Hashes, lengths: Ints) -> None:
    for row, (tokens, positions, word_starts, hashes) in enumerate(texts):
        lows, highs = find_ranges(tokens, positions, word_starts, hashes, words, lengths)
        for phrase in range(len(lengths)):
            starts[row, phrase], ends[row, phrase] = lows[phrase], highs[phrase]
