"""Sorts a segment's positions by the four words that start at each, and searches them."""

import numpy as np

from storage.arrays import AHEAD, Bytes, Hashes, Ids, Ints, kernel, mix, prefetch
from storage.phrases import MAX_PHRASE_TOKENS, may_hold

EDGE_ID = 0
_NEAR_GUESS = 8


def sort_positions(tokens: Ids, word_count: int) -> tuple[Ids, Ids]:
    """Returns the sorted positions, and where each word's range starts among them.

    This is a radix sort. Stepping each position back by one, and bucketing it by the word found
    there, turns an order by k words into an order by k + 1. The text is taken as a ring.
    """
    word_starts = _word_starts(tokens, word_count)
    # numpy asks for huge pages and numba does not, so large arrays are made outside kernels.
    positions, spare = np.arange(len(tokens), dtype=np.uint32), np.empty(len(tokens), np.uint32)
    for _ in range(MAX_PHRASE_TOKENS):
        _step_back(tokens, positions, word_starts.copy(), spare)
        positions, spare = spare, positions
    return positions, word_starts


@kernel
def _word_starts(tokens: Ids, word_count: int) -> Ids:
    starts = np.zeros(word_count + 1, np.uint32)
    for token in tokens:
        starts[token + 1] += 1
    for word in range(word_count):
        starts[word + 1] += starts[word]
    return starts


@kernel
def _step_back(tokens: Ids, positions: Ids, free: Ids, stepped: Ids) -> None:
    last = len(tokens) - 1
    for at, position in enumerate(positions):
        prefetch(tokens, positions[min(at + AHEAD, last)] - 1)
        before = np.uint32(position - 1 if position else last)
        token = tokens[before]
        place = free[token]
        stepped[place], free[token] = before, place + 1
        prefetch(stepped, place + 16)  # This is the bucket's next cache line.


@kernel
def _word_id(hashes: Hashes, word: np.uint64) -> int:
    """Returns a word's id, or -1. Hashes are evenly spread, so a few guesses nearly find it."""
    size, high_bits, guess = len(hashes), np.int64(word >> np.uint64(32)), 0
    for _ in range(3):
        guess += int((high_bits - np.int64(hashes[guess] >> np.uint64(32))) * size >> 32)
        guess = min(max(guess, 0), size - 1)
    low, high = max(0, guess - _NEAR_GUESS), min(size - 1, guess + _NEAR_GUESS)
    if not hashes[low] <= word <= hashes[high]:
        low, high = 0, size - 1
    while low < high:
        middle = (low + high) >> 1
        if hashes[middle] < word:
            low = middle + 1
        else:
            high = middle
    return low if hashes[low] == word else -1


@kernel
def _first_at_least(
    tokens: Ids, positions: Ids, lows: Ints, highs: Ints, words: Ints, depth: int
) -> None:
    """Moves each low to the first place in its range that has at least its word at this depth.

    All the searches take a step in turn, so that their cache misses overlap.
    """
    searches = np.flatnonzero(lows < highs)
    count, places = len(searches), np.empty(len(searches), np.int64)
    while count:
        for at in range(count):
            place = positions[(lows[searches[at]] + highs[searches[at]]) >> 1] + depth
            places[at] = place if place < len(tokens) else place - len(tokens)
            prefetch(tokens, places[at])
        unfinished = 0
        for at in range(count):
            search = searches[at]
            middle, is_less = (
                (lows[search] + highs[search]) >> 1,
                tokens[places[at]] < words[search],
            )
            lows[search] += (middle + 1 - lows[search]) * is_less
            highs[search] += (middle - highs[search]) * (not is_less)
            searches[unfinished] = search  # This is overwritten if finished, to save a branch.
            unfinished += lows[search] < highs[search]
        count = unfinished


@kernel
def find_ranges(
    tokens: Ids, positions: Ids, word_starts: Ids, hashes: Hashes, words: Hashes, lengths: Ints
) -> tuple[Ints, Ints]:
    """Finds the range of positions at which each phrase's first four words occur."""
    size = len(lengths)
    lows, highs, wanted = np.zeros((3, 2 * size), np.int64)  # The starts, and then the ends.
    for phrase in range(size):
        word = _word_id(hashes, words[phrase, 0])
        if lengths[phrase] > 0 and word >= 0:
            lows[phrase], lows[size + phrase] = word_starts[word], word_starts[word + 1]
    for depth in range(1, MAX_PHRASE_TOKENS):
        for phrase in range(size):
            other = size + phrase
            start, end = lows[phrase], lows[other]
            highs[phrase], highs[other] = start, end
            if depth < lengths[phrase] and start < end:
                word = _word_id(hashes, words[phrase, depth])
                wanted[phrase], wanted[other], lows[other] = word, word + 1, start
                highs[phrase] = highs[other] = end if word >= 0 else start
        _first_at_least(tokens, positions, lows, highs, wanted, depth)
    return lows[:size], lows[size:]


@kernel
def add_counts(
    counts: Ints,
    tokens: Ids,
    positions: Ids,
    word_starts: Ids,
    hashes: Hashes,
    words: Hashes,
    lengths: Ints,
) -> None:
    starts, ends = find_ranges(tokens, positions, word_starts, hashes, words, lengths)
    for phrase, length in enumerate(lengths):
        if length <= MAX_PHRASE_TOKENS or starts[phrase] == ends[phrase]:
            counts[phrase] += ends[phrase] - starts[phrase]
        else:
            one = slice(phrase, phrase + 1)
            ranges = words[one], lengths[one], starts[one], ends[one]
            counts[phrase] += len(narrow_ranges(tokens, positions, hashes, *ranges)[0])


@kernel
def narrow_ranges(
    tokens: Ids,
    positions: Ids,
    hashes: Hashes,
    words: Hashes,
    lengths: Ints,
    starts: Ints,
    ends: Ints,
) -> tuple[Ids, Ints]:
    """Keeps the positions in each range at which the rest of a long phrase follows too.

    It returns those positions, and the offset at which each phrase's share of them starts.
    """
    kept, offsets = np.empty((ends - starts).sum(), np.uint32), np.zeros(len(starts) + 1, np.int64)
    for phrase in range(len(starts)):
        end, length = offsets[phrase], lengths[phrase]
        for position in positions[starts[phrase] : ends[phrase]]:
            depth = MAX_PHRASE_TOKENS
            while (
                depth < length
                and hashes[tokens[(position + depth) % len(tokens)]] == words[phrase, depth]
            ):
                depth += 1
            if depth >= length:
                kept[end] = position
                end += 1
        offsets[phrase + 1] = end
    return kept[: offsets[-1]], offsets


@kernel
def frequent_ranges(
    tokens: Ids, positions: Ids, word_starts: Ids, hashes: Hashes, floor: int, wanted: Bytes
) -> tuple[Ints, Ints, Ints]:
    """Finds the range and length of each phrase that reaches `floor`, or that `wanted` may hold.

    A phrase is looked at only if its prefix was taken, and comes soon after it, while the text
    around its occurrences is still in the processor's cache.
    """
    waiting, found = [(0, len(positions), 0, np.uint64(0))], []
    words, bounds = np.arange(len(hashes) + 1).astype(np.uint32), word_starts.copy()
    count = len(hashes)
    while waiting:
        low, high, length, prefix = waiting.pop()
        if length:
            found.append((low, high, length))
            if length == MAX_PHRASE_TOKENS:
                continue
        if length or word_starts[-1] != high:  # `word_starts` splits only all of the positions.
            count = _split_range(tokens, positions, low, high, length, words, bounds)
        for child in range(count - 1, -1, -1):
            word, start, end = (
                words[child],
                int(np.int64(bounds[child])),
                int(np.int64(bounds[child + 1])),
            )
            fingerprint = mix(prefix, hashes[word])
            is_taken = end - start >= floor or may_hold(wanted, fingerprint)
            if is_taken and word != EDGE_ID and start < end:
                waiting.append((start, end, length + 1, fingerprint))
    starts, ends, lengths = np.empty((3, len(found)), np.int64)
    for phrase in range(len(starts)):
        starts[phrase], ends[phrase], lengths[phrase] = found[phrase]
    return starts, ends, lengths


@kernel
def _split_range(
    tokens: Ids, positions: Ids, low: int, high: int, depth: int, words: Ids, bounds: Ids
) -> int:
    """Lists the words that follow a phrase and the bounds of their ranges, and counts them."""
    count, previous, last = 0, -1, len(positions) - 1
    for at in range(low, high):
        prefetch(tokens, positions[min(at + AHEAD, last)] + depth)
        word = tokens[positions[at] + depth]
        words[count], bounds[count] = word, at  # These are overwritten unless new.
        count += word != previous
        previous = word
    bounds[count] = high
    return count
