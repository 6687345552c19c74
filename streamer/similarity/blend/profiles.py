"""Gathers all that `blend` reads of a phrase into arrays, which the neighbour index also keeps."""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from storage.arrays import Hashes, Ints, kernel, mix
from streamer.similarity.blend.wording import Words, length_of, with_initial
from streamer.similarity.vector_codes import Quantized

WORDS, OUTLINES = "words", "outlines"
"""The index keeps these parts of a profile under these names, beside the models' codes."""

MEANING_WORDS, USE_BITS = 2, 256
SKETCH_WORDS = 2 * MEANING_WORDS + USE_BITS // 64

OUTLINE = np.dtype(
    [
        # This has the pretrained vector's signs, marks its large values, and has the live signs.
        ("sketch", np.uint64, SKETCH_WORDS),
        ("fingerprint", np.uint64),
        ("count", np.int64),
        ("length", np.int32),
        ("initials", np.uint32),  # This is 0 unless there are several.
        ("own_use", np.float32),  # This is the highest of the words'.
        ("function_share", np.float32),
        ("has_entry", np.bool_),  # The phrase has a vector of its own, as a word or as an idiom.
    ],
    align=True,
)
Outlines = NDArray[np.void]

register_jitable(with_initial)


class Profiles(NamedTuple):
    """Each array has a row for each phrase. A vector or signature is zeros without evidence."""

    words: Words
    outlines: Outlines
    meanings: Quantized  # These are the pretrained vectors,
    uses: Quantized  # and these the `ppmi` vectors.
    signatures: Hashes


@kernel
def fill_outlines(profiles: Profiles, counts: Ints, idiom_rows: Ints) -> None:
    for phrase, outline in enumerate(profiles.outlines):
        words = profiles.words[phrase, : length_of(profiles.words[phrase])]
        initials = initial_count = 0
        for word in words:
            outline["fingerprint"] = mix(outline["fingerprint"], word["hash"])
            outline["own_use"] = max(outline["own_use"], word["own_use"])
            outline["function_share"] += word["is_function_word"] / len(words)
            if word["initial"]:
                initials, initial_count = with_initial(initials, word["initial"]), initial_count + 1
        is_known_word = len(words) == 1 and words[0]["row"] >= 0 and not words[0]["is_strange"]
        outline["has_entry"] = is_known_word or idiom_rows[phrase] >= 0
        outline["count"], outline["length"] = counts[phrase], len(words)
        outline["initials"] = initials if initial_count > 1 else 0
        _sketch(outline["sketch"], profiles.meanings[phrase], profiles.uses[phrase][-USE_BITS:])


@kernel
def _sketch(sketch: Hashes, meaning: Quantized, use: Quantized) -> None:
    """The last dimensions of a live vector are those that vary most."""
    square = np.int64(0)
    for value in meaning:
        square += np.int64(value) ** 2
    for at, value in enumerate(meaning):
        is_large = np.int64(value) ** 2 * len(meaning) > square
        sketch[at >> 6] |= np.uint64(value > 0) << np.uint64(at & 63)
        sketch[MEANING_WORDS + (at >> 6)] |= np.uint64(is_large) << np.uint64(at & 63)
    for at, value in enumerate(use):
        sketch[2 * MEANING_WORDS + (at >> 6)] |= np.uint64(value > 0) << np.uint64(at & 63)
