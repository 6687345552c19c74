"""Picks the rows with the highest scores, apart from those that only restate the query."""

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Floats, Ints, kernel, leaf_kernel, prefetch
from streamer.similarity.blend.wording import Words, length_of, meet

_BINS, _PEAKS_PER_WANTED = 512, 6


@kernel
def highest(scores: Floats, count: int) -> Ints:
    """Finds at least this many of the highest scores, in no order, in a fraction of a sort's time.

    It folds the scores into columns, and sets a bar that enough columns' peaks reach.
    """
    if count >= len(scores):
        return np.arange(len(scores))
    width = min(len(scores), _PEAKS_PER_WANTED * count)
    peaks = scores[:width].copy()
    for start in range(width, len(scores), width):
        fold = scores[start : start + width]
        for column in range(len(fold)):
            peaks[column] = max(peaks[column], fold[column])
    bar, places, size = _bar(peaks, count), np.empty(len(scores) + 1, np.int64), 0
    for column in range(width):
        for place in range(column, len(scores) if peaks[column] >= bar else 0, width):
            places[size] = place  # This is overwritten if too low, to save a branch.
            size += scores[place] >= bar
    return places[:size]


@kernel
def _bar(scores: Floats, count: int) -> float:
    """Returns a score that this many reach, and few more."""
    low = high = scores[0]
    for place in range(len(scores)):
        low, high = min(low, scores[place]), max(high, scores[place])
    step, sizes = max(high - low, 1e-6) / (_BINS - 1), np.zeros(_BINS, np.int32)
    for place in range(len(scores)):
        sizes[np.uint32((scores[place] - low) * (1 / step))] += 1
    level = _BINS
    while count > 0:
        level -= 1
        count -= sizes[level]
    return float(low + (level - 0.5) * step)  # Half a step allows for rounding.


@kernel
def wanted_among(
    scores: Floats, rows: Ints, words: Words, query: Words, unfiltered: bool, size: int
) -> Ints:
    """Picks `size` to twice as many rows that score highest, or all if there are fewer."""
    query, count = query[: length_of(query)], size
    while True:
        places, kept = highest(scores, count), 0
        for place in places:
            prefetch(words, rows[place] * words.shape[1])
        for place in places:
            other = words[rows[place], : length_of(words[rows[place]])]
            places[kept] = place
            kept += not (_are_same(query, other) if unfiltered else restates(query, other))
        if kept >= size or count >= len(scores):
            break
        count += max(2 * (size - kept), count // 2)
    places = places[:kept]
    if kept > 2 * size:
        places = places[best_of_each(np.zeros_like(places), rows[places], scores[places], 2 * size)]
    return rows[places]


@leaf_kernel
def restates(query: Words, other: Words) -> bool:
    """Whether the other phrase is the query inflected, extended, cut short, shifted or padded.

    "part of great" is "great britain" shifted.
    """
    shorter, longer = (query, other) if len(query) <= len(other) else (other, query)
    for start in range(len(longer) - len(shorter) + 1):
        at = 0
        while at < len(shorter) and meet(shorter[at]["forms"], longer[start + at]["forms"]):
            at += 1
        if at == len(shorter):
            return True
    for size in range(1, len(shorter)):
        for tail, head in ((query[-size:], other[:size]), (other[-size:], query[:size])):
            if _are_same(tail, head) and not _is_padding(head):
                return True
    return False


@leaf_kernel
def _are_same(first: Words, second: Words) -> bool:
    same = len(first) == len(second)
    for at in range(len(first) if same else 0):
        same &= first[at]["hash"] == second[at]["hash"]
    return same


@leaf_kernel
def _is_padding(words: Words) -> bool:
    found = True
    for word in words:
        found &= word["is_function_word"]
    return found


@kernel
def best_of_each(owners: Ints, rows: Ints, scores: NDArray[np.floating], count: int) -> Ints:
    """Lists the places of each owner's best few, the best first. The earlier row wins a tie.

    An owner's places must lie together.
    """
    best, start, end = np.empty(len(owners) + 1, np.int64), 0, 0
    for place, owner in enumerate(owners):
        if place and owner != owners[place - 1]:
            start = end
        at = end
        while at > start and (scores[place], rows[best[at - 1]]) > (
            scores[best[at - 1]],
            rows[place],
        ):
            best[at], at = best[at - 1], at - 1
        best[at], end = place, min(end + 1, start + count)
    return best[:end]
