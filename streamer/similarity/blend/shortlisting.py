"""Picks the few rows of the index that are worth `blend`'s full score, in two cheap steps.

The first reads only a few bits of every offered row's vectors, and the second the whole vectors of
the best few hundred.
"""

from typing import Any

import numpy as np

from storage.arrays import Floats, Hashes, Ints, inline_kernel, kernel, prefetch
from streamer.similarity.blend.profiles import MEANING_WORDS, SKETCH_WORDS, USE_BITS, Profiles
from streamer.similarity.selection import highest, wanted_among
from streamer.similarity.vector_codes import (
    NO_EVIDENCE,
    bit_count,
    cosine,
    differing_bits,
    prefetch_row,
)

_ROWS_AHEAD = 6
_MEANING_STEP = np.float32(0.3 / 64 / MEANING_WORDS)  # This turns a sum of levels into a cosine.

# These estimate a score's logit from 1, the pretrained and the live cosine, `ngram`'s signal and
# the share of function words. They are rounded least-squares fits to scores among near phrases.
_OF_ENTRIES = np.array([-2.55, 5.4, 0.6, 0.65, 0], np.float32)
_OF_AN_ENTRY_AND_A_PHRASE = np.array([-1.65, 3.6, 0.45, 0.55, -0.6], np.float32)
_OF_PHRASES = np.array([-1.5, 2.7, 0.6, 0.4, -0.5], np.float32)
_OF_THE_STREAM = np.array([-1.5, 0, 3.9, 0, 0], np.float32)


@kernel
def shortlist(
    queries: Profiles,
    asked: Ints,
    index: Profiles,
    offer: tuple[Ints, Hashes, Floats],
    unfiltered: bool,
    reach: int,
    size: int,
) -> tuple[Ints, Ints]:
    """Finds about `size` of the offered rows for each query, and returns which query each is for.

    The offer's sketches and traits have a column for each row, so that several are read at once.
    """
    rows, sketches, traits = offer
    owners, found = np.empty((2, 2 * size * len(asked)), np.int64)
    rough, end = np.empty(len(rows), np.float32), 0
    for owner, query in enumerate(asked):
        has_meaning, has_use = queries.meanings[query].any(), queries.uses[query].any()
        if not (has_meaning or has_use):
            continue
        use_bits = min(queries.uses.shape[1], USE_BITS) * has_use
        _compare_sketches(rough, queries.outlines[query], has_meaning, use_bits, sketches, traits)
        picked, count = rows[:0], reach
        while True:
            places = highest(rough, count)
            near = rows[places]
            promises = _compare_vectors(queries, query, index, near, places, traits)
            words = queries.words[query]
            picked = wanted_among(promises, near, index.words, words, unfiltered, size)
            if len(picked) >= size or count >= len(rows):
                break
            count *= 4
        for row in picked:
            owners[end], found[end], end = owner, row, end + 1
    return owners[:end], found[:end]


@inline_kernel
def _promise(cosines: Any, is_entry: bool, own_use: Any, other: Any) -> Any:
    """Takes the three cosines and both sides' traits. An `own_use` of -1 means no live vector."""
    other_own_use, other_is_entry, function_share = other
    with_entry = _weigh(_OF_ENTRIES, cosines, function_share)
    with_phrase = _weigh(_OF_AN_ENTRY_AND_A_PHRASE, cosines, function_share)
    of_entry = with_phrase + other_is_entry * (with_entry - with_phrase)
    prior = of_entry if is_entry else _weigh(_OF_PHRASES, cosines, function_share)
    share = max(own_use, other_own_use) * np.float32(own_use >= 0)
    return prior + share * (_weigh(_OF_THE_STREAM, cosines, function_share) - prior)


@inline_kernel
def _weigh(weights: Floats, cosines: Any, function_share: Any) -> Any:
    meaning, use, ngram = cosines
    live = weights[2] * use + weights[3] * ngram
    return weights[0] + weights[1] * meaning + live + weights[4] * function_share


@kernel
def _compare_sketches(
    found: Floats,
    query: np.void,
    has_meaning: bool,
    use_bits: int,
    sketches: Hashes,
    traits: Floats,
) -> None:
    """A pretrained value counts as 1 or 3, by whether it is large. A live one counts as 1."""
    asked, is_entry = query["sketch"].copy(), query["has_entry"]
    own_use = _share_of_stream(query, has_meaning) if use_bits else np.float32(-1)
    meaning_step = _MEANING_STEP * np.float32(has_meaning)
    use_step, half = np.float32(np.pi / use_bits if use_bits else 0), np.float32(use_bits / 2)
    for place in range(len(found)):
        levels = differing = 0
        for word in range(MEANING_WORDS):
            unlike = sketches[word, place] ^ asked[word]
            large, other_large = asked[MEANING_WORDS + word], sketches[MEANING_WORDS + word, place]
            levels += 64 - 2 * bit_count(unlike)
            levels += 2 * _agreement(unlike, large ^ other_large)
            levels += 8 * _agreement(unlike, large & other_large)
        for word in range(2 * MEANING_WORDS, SKETCH_WORDS):
            differing += bit_count(sketches[word, place] ^ asked[word])
        use = use_step * (half - np.float32(differing))
        cosines = meaning_step * np.float32(levels), use, np.float32(0.6) * use - np.float32(0.1)
        other = traits[0, place], traits[1, place], traits[2, place]
        found[place] = _promise(cosines, is_entry, own_use, other)


@inline_kernel
def _share_of_stream(query: np.void, has_meaning: bool) -> Any:
    """Only use leads to the neighbours of a phrase without a pretrained vector, such as "5"."""
    return query["own_use"] if has_meaning else np.float32(1)


@inline_kernel
def _agreement(unlike: np.uint64, among: np.uint64) -> int:
    return bit_count(among) - 2 * bit_count(unlike & among)


@kernel
def _compare_vectors(
    queries: Profiles, query: int, index: Profiles, rows: Ints, places: Ints, traits: Floats
) -> Floats:
    found, outline = np.empty(len(rows), np.float32), queries.outlines[query]
    meanings, uses, signatures = index.meanings, index.uses, index.signatures
    asked_meaning, asked_use = queries.meanings[query], queries.uses[query]
    signature, share = (
        queries.signatures[query],
        _share_of_stream(outline, bool(asked_meaning.any())),
    )
    ngram_step = np.pi / 64 / len(signature) * signature.any()
    for at, row in enumerate(rows):
        later, place = rows[min(at + _ROWS_AHEAD, len(rows) - 1)], places[at]
        prefetch_row(meanings, later)
        prefetch_row(uses, later)
        prefetch(signatures, later * len(signature))
        meaning, use = cosine(asked_meaning, meanings[row]), cosine(asked_use, uses[row])
        agreeing = 32 * len(signature) - differing_bits(signature, signatures[row])
        ngram = 0.85 * ngram_step * agreeing - 0.37  # This follows the cosine less its usual value.
        cosines = meaning * (meaning > NO_EVIDENCE), use * (use > NO_EVIDENCE), ngram
        own_use = share if use > NO_EVIDENCE else -1
        other = traits[0, place], traits[1, place], traits[2, place]
        found[at] = _promise(cosines, outline["has_entry"], own_use, other)
    return found
