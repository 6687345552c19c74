"""Reads a segment's words with their capitals, and samples the sentences that hold a phrase."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from storage.arrays import Hashes, Ints
from storage.capitals import with_capitals
from storage.excerpt import Excerpt
from storage.phrases import Phrases
from storage.segment import Segment
from streamer.text.tokens import EDGE, Phrase

_REACH = 60
_MOST_READ = 20_000  # At most this many occurrences of a phrase are ranked in one segment.
_RANKED_BY = np.array([-1, -2, -3, 0, 1, 2])
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Passage:
    """Holds some words of a sentence as they were written, and the words on each side."""

    left: Phrase
    middle: Phrase
    right: Phrase


@dataclass(frozen=True)
class Sample:
    row: int  # This is the phrase's place among those that were asked for.
    rank: int
    passage: Passage


def lower(written: Phrase) -> Phrase:
    """Takes the capitals off again, which gives the tokens that the store counts."""
    return tuple(map(str.lower, written))


def read_passages(segment: Segment, starts: Ints, length: int, reach: int) -> Iterator[Passage]:
    """Reads `length` tokens at each start, and up to `reach` on each side within the sentence."""
    positions = (starts[:, None] + np.arange(-reach, length + reach)).ravel()
    positions = positions.clip(0, len(segment.tokens) - 1)
    words = segment.lexicon.words(segment.tokens[positions])
    patterns = segment.capitals.at(positions)
    for at in np.flatnonzero(patterns).tolist():
        words[at] = with_capitals(words[at], int(patterns[at]))
    for start in range(reach, len(words), length + 2 * reach):
        end = start + length
        left, right = words[start - reach : start][::-1], words[end : end + reach]
        yield Passage(_to_edge(left)[::-1], tuple(words[start:end]), _to_edge(right))


def sample_excerpt(excerpt: Excerpt, phrases: Phrases, limit: int) -> Iterator[Sample]:
    """Ranks each phrase's occurrences by a hash of the words around them, and takes the first.

    So the sample does not depend on how the text is split among segments and stores.
    """
    found, ranges = excerpt.search(phrases)
    for row in np.flatnonzero(ranges.counts).tolist():
        step, length = 1 + ranges.counts[row] // _MOST_READ, int(phrases.lengths[row])
        starts = found.positions[ranges.starts[row] : ranges.ends[row] : step].astype(np.int64)
        ranks, firsts = np.unique(_ranks(found, starts, length), return_index=True)
        passages = read_passages(found, starts[firsts[:limit]], length, _REACH)
        for rank, passage in zip(ranks[:limit].tolist(), passages, strict=True):
            yield Sample(row, rank, passage)


def first_passages(samples: Iterable[Sample], limit: int) -> dict[int, list[Passage]]:
    """Merges the samples of several segments, and keeps the first few for each row."""
    distinct = {(each.row, each.rank): each.passage for each in samples}
    return {
        row: [distinct[key] for key in islice(keys, limit)]
        for row, keys in groupby(sorted(distinct), lambda key: key[0])
    }


def _ranks(segment: Segment, starts: Ints, length: int) -> Hashes:
    ranks = np.zeros(len(starts), np.uint64)
    for side in _RANKED_BY.reshape(2, -1):
        in_sentence = np.ones(len(starts), bool)
        for offset in side + length * (side >= 0):
            words = segment.lexicon.hashes[segment.tokens.take(starts + offset, mode="clip")]
            in_sentence &= words != 0
            ranks = (ranks + np.uint64(1) + words * in_sentence) * _MIXER
    return ranks


def _to_edge(words: list[str]) -> Phrase:
    return tuple(words[: words.index(EDGE)] if EDGE in words else words)
