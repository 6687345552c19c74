"""Finds the capitals with which a phrase's words are usually written."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from storage.arrays import Floats, Ints, offsets_of
from storage.capitals import with_capitals
from storage.excerpt import Excerpt
from storage.phrases import Phrases
from streamer.text.tokens import Phrase

_SAMPLE = 2_000  # At most this many occurrences of a phrase are read in one segment.


@dataclass(frozen=True)
class CapitalCounts:
    """Counts the patterns of each token, where the tokens of all phrases are numbered in a row."""

    tokens: Ints
    patterns: Ints
    counts: Floats

    @classmethod
    def in_excerpt(cls, excerpt: Excerpt, phrases: Phrases) -> Self:
        found, ranges = excerpt.search(phrases)
        by_token = ranges[np.repeat(np.arange(len(phrases)), phrases.lengths)]
        sizes = np.minimum(by_token.counts, _SAMPLE)
        steps, tokens = by_token.counts / sizes.clip(1), np.repeat(np.arange(len(sizes)), sizes)
        sampled = by_token.starts[tokens] + (_counting(sizes) * steps[tokens]).astype(np.int64)
        positions = found.positions[sampled] + _counting(phrases.lengths)[tokens]
        patterns = found.capitals.telling(found.tokens, positions)
        keys, counts = np.unique((tokens << 16 | patterns)[patterns >= 0], return_counts=True)
        return cls(keys >> 16, keys & 0xFFFF, (counts * steps[keys >> 16]).astype(np.float32))


def usual_spellings(phrases: Sequence[Phrase], parts: Sequence[CapitalCounts]) -> list[Phrase]:
    """Gives each word its commonest capitals. In a tie, the plainer spelling wins."""
    votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for part in parts:
        columns = part.tokens.tolist(), part.patterns.tolist(), part.counts.tolist()
        for token, pattern, count in zip(*columns, strict=True):
            votes[token][pattern] += count
    usual = {token: max(sorted(each), key=each.__getitem__) for token, each in votes.items()}
    firsts = offsets_of([len(phrase) for phrase in phrases]).tolist()
    return [
        tuple(with_capitals(word, usual.get(token, 0)) for token, word in enumerate(phrase, first))
        for phrase, first in zip(phrases, firsts, strict=False)
    ]


def _counting(lengths: Ints) -> Ints:
    """Counts from 0 up to each length in turn."""
    return np.arange(lengths.sum()) - np.repeat(offsets_of(lengths)[:-1], lengths)
