"""Finds the traits of many new chunks at once, by having Python outline each sketch only once.

A sketch keeps only what an outline can see of a chunk: its marks, and the first few changes among
capitals, small letters and digits. `(Paris),` and `(Lisbon),` are both `(Xxxx),`.
"""

from array import array
from itertools import chain

import numpy as np

from storage.arrays import Bytes, Ints, kernel
from streamer.ingest.numbering import Numbering
from streamer.text import traits
from streamer.text.boundaries import Codes
from streamer.text.traits import LONGEST_PIECE, LONGEST_SHAPE, Lexicon

_SHAPES = np.array([ord(chr(code).translate(traits.SHAPES)) for code in range(256)], np.uint8)
_SMALL, _CAPITAL, _DIGIT, _SPACE, _BRACKET = b"xX9 ]"
_KEPT_WHOLE = 4  # An outline tells "XX" from "XXX", and "www." from "wwww.".


class Sketches:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._numbering = lexicon, Numbering()
        self._rows = array("I", [0] * 8)  # A row has the marks' lengths, the flags and the hashes.

    def describe(self, chunks: list[str]) -> Codes:
        """Returns a row of `Traits` for each plain chunk."""
        chunks = [each if len(each) <= LONGEST_PIECE else traits.visible(each) for each in chunks]
        text = _SHAPES[np.frombuffer(" ".join([*chunks, ""]).encode(), np.uint8)]
        numbers, new = self._numbering.number(
            _sketch(text, np.flatnonzero(text == _SPACE)).tobytes()
        )
        for sketch in new.decode().split():
            word, flags, hashes = traits.outline(sketch)
            self._rows.extend([word.start, len(sketch) - word.stop, flags, *hashes])
        rows = np.frombuffer(self._rows, np.uint32).reshape(-1, 8)[numbers]
        heads, tails, flags_column, outlines = rows[:, 0], rows[:, 1], rows[:, 2], rows[:, 3:]
        described = (
            traits.describe_word(chunk[head : len(chunk) - tail], self._lexicon)
            for chunk, head, tail in zip(chunks, heads.tolist(), tails.tolist(), strict=True)
        )
        words = np.fromiter(chain.from_iterable(described), np.uint32).reshape(-1, 4)
        return np.column_stack([flags_column, words[:, 0], outlines, words[:, 1:]])


@kernel
def _sketch(shapes: Bytes, ends: Ints) -> Bytes:
    sketches, size, start = np.empty(len(shapes), np.uint8), 0, 0
    for end in ends:
        read = shown = digits = 0  # These count the word's characters, and those of its shape.
        has_small = is_in_late_run = False
        for at in range(start, end + 1):
            kind = shapes[at]
            is_alnum = kind in (_SMALL, _CAPITAL, _DIGIT)
            read, digits = read + (read > 0 or is_alnum), digits + 1 if kind == _DIGIT else 0
            has_small |= kind == _SMALL
            # Past its shape, a word shows only whether it has a small letter, or a footnote mark.
            if is_alnum and shown >= LONGEST_SHAPE and shapes[end - 1] != _BRACKET:
                size -= is_in_late_run
                kind = _SMALL if has_small else _CAPITAL
            elif read > 2 and _continues_run(shapes[at - 2], shapes[at - 1], kind, digits):
                if read > _KEPT_WHOLE:
                    continue
            else:
                shown += read > 0
                is_alnum = False
            sketches[size], size = kind, size + 1
            is_in_late_run = is_alnum and shown >= LONGEST_SHAPE
        start = end + 1
    return sketches[:size]


@kernel
def _continues_run(second_last: int, last: int, kind: int, digits: int) -> bool:
    """Whether a shape leaves the character out."""
    if kind == _SMALL:
        return last == _SMALL and second_last in (_SMALL, _CAPITAL)
    return kind == last == second_last == _CAPITAL or digits > 4
