"""Cuts many new chunks into tokens at once, by having Python cut each distinct template only once.

A template keeps only what the tokeniser's rules can see of a chunk, so `id=9f3c07ab,` and
`id=41e2d9cd,` are both `id=1z,`. Ids, times and addresses seldom repeat, but their templates do.
"""

from array import array
from functools import cache
from itertools import accumulate

import numpy as np

from storage.arrays import Bytes, Ids, Ints, Mask, inline_kernel, kernel, mix
from streamer.ingest.numbering import Numbering
from streamer.text import tokens
from streamer.text.tokens import LONGEST_CUT_CHUNK, MOST_DIGITS_IN_A_RULE

_SPACE, _ONE, _LETTER, _HYPHEN, _APOSTROPHE, _BACKTICK = b" 1z-'`"
_LONGEST_HOST, _LONGEST_PORT = 63, 5
_FILTER_SIZE = 1 << 16


def _among(characters: str) -> Mask:
    return np.isin(np.arange(256), list(characters.encode()))


_CHARACTERS = [bytes([code]) for code in range(256)]
_LOWER = np.frombuffer(b"".join(_CHARACTERS).lower(), np.uint8)
_IS_DIGIT, _IS_CAPITAL, _IS_ALNUM = (
    np.array(list(map(test, _CHARACTERS))) for test in (bytes.isdigit, bytes.isupper, bytes.isalnum)
)
_IN_A_HOST, _IS_STOP, _MAY_END_SENTENCE = _IS_ALNUM | _among("_-"), _among(".!?"), _among('.!?)]"')


class Templates:
    def __init__(self) -> None:
        self._numbering = Numbering()
        self._ends, self._starts = array("I"), array("I", [0, 0])  # Each has a run of token ends.

    def cut(self, text: Bytes, offsets: Ints) -> tuple[bytes, Ints]:
        """Takes plain chunks, and returns their tokens as written, and how many each chunk has.

        A space follows each chunk, and each token.
        """
        templates, origins = _make_templates(text, offsets, *_filters())
        numbers, new = self._numbering.number(templates.tobytes())
        for template in new.decode().split():
            self._ends.extend(accumulate(map(len, tokens.cut_piece(template))))
            self._starts.append(len(self._ends))
        ends, starts = np.frombuffer(self._ends, np.uint32), np.frombuffer(self._starts, np.uint32)
        spaced, counts = _space_out(text, origins, numbers, ends, starts)
        return spaced.tobytes(), counts


@kernel
def are_plain(text: Bytes, offsets: Ints) -> Mask:
    """Marks the chunks that have a template: one piece of ASCII, which needs only lower-casing."""
    plain = np.empty(len(offsets) - 1, np.bool_)
    for chunk in range(len(plain)):
        start, end = offsets[chunk], offsets[chunk + 1] - 1
        is_odd = end - start == len("-lrb-") and text[start] == text[end - 1] == _HYPHEN
        has_stop, before, host, longest_host = False, np.uint8(_SPACE), 0, 0
        for at in range(start, end):
            byte = text[at]
            is_odd |= not _SPACE < byte < 127 or byte == _BACKTICK or byte == before == _APOSTROPHE
            is_odd |= has_stop and _IS_CAPITAL[byte] and _MAY_END_SENTENCE[before]
            host = host + 1 if _IN_A_HOST[byte] else 0
            has_stop, before, longest_host = (
                has_stop | _IS_STOP[byte],
                byte,
                max(longest_host, host),
            )
        is_cut = end - start <= LONGEST_CUT_CHUNK
        plain[chunk] = not (is_odd or (is_cut and has_stop and longest_host > _LONGEST_HOST))
    return plain


@cache
def _filters() -> tuple[Mask, Mask]:
    """Returns hashed sets of the words that rules name, and of units. A false hit does no harm."""
    filters = np.zeros((2, _FILTER_SIZE), np.bool_)
    for row, words in zip(filters, (tokens.words_in_rules(), tokens.units()), strict=True):
        for word in words:
            row[_slot(np.frombuffer(word.encode(), np.uint8).copy(), 0, len(word))] = True
    return filters[0], filters[1]


@kernel
def _slot(text: Bytes, start: int, end: int) -> int:
    key = np.uint64(0)
    for at in range(start, end):
        key = key * np.uint64(257) + np.uint64(text[at])
    return int(np.int64(mix(key, 0)) & (_FILTER_SIZE - 1))


@kernel
def _make_templates(text: Bytes, offsets: Ints, named: Mask, units: Mask) -> tuple[Bytes, Ids]:
    """Returns the templates, and for each of their characters its place in the text."""
    lower, is_kept = _LOWER[text], np.ones(len(text), np.bool_)
    for chunk in range(len(offsets) - 1):
        start, end = offsets[chunk], offsets[chunk + 1] - 1
        if end - start > LONGEST_CUT_CHUNK:
            lower[start], is_kept[start + 1 : end] = _LETTER, False
            continue
        digits = 0
        for at in range(start, end):
            digits += _IS_DIGIT[lower[at]]
        for at in range(start, end if digits > MOST_DIGITS_IN_A_RULE else start):
            lower[at] = _ONE if _IS_DIGIT[lower[at]] else lower[at]
        for at in range(start, end + 1):
            if not _IS_ALNUM[lower[at]]:
                if at - start > 1 and not named[_slot(lower, start, at)]:
                    _shorten(lower, is_kept, start, at, units)
                start = at + 1
    origins = np.flatnonzero(is_kept).astype(np.uint32)
    return lower[origins], origins


@inline_kernel
def _shorten(lower: Bytes, is_kept: Mask, start: int, end: int, units: Mask) -> None:
    """Reduces a run of letters and digits to its kinds of character, and any unit at its end."""
    stem = end
    while stem > start and not _IS_DIGIT[lower[stem - 1]]:
        stem -= 1
    if start < stem < end and units[_slot(lower, stem, end)]:
        end = stem
    digits = 0
    for at in range(start, end):
        digits += _IS_DIGIT[lower[at]]
    first, last = _IS_DIGIT[lower[start]], _IS_DIGIT[lower[end - 1]]
    if digits == end - start:
        length = min(digits, _LONGEST_PORT + 1)
        for at in range(length):
            lower[start + at] = _ONE
    else:
        length = 3 if digits and first == last else 2
        for at in range(length):
            lower[start + at] = _ONE if digits and first == (at != 1) else _LETTER
    for at in range(start + length, end):
        is_kept[at] = False


@kernel
def _space_out(
    text: Bytes, origins: Ids, numbers: Ids, ends: Ids, starts: Ids
) -> tuple[Bytes, Ints]:
    spaced, counts = np.empty(2 * len(text), np.uint8), np.empty(len(numbers), np.int64)
    size = template = 0
    for chunk, number in enumerate(numbers):
        counts[chunk], start = starts[number + 1] - starts[number], 0
        for token in range(starts[number], starts[number + 1]):
            for at in range(origins[template + start], origins[template + ends[token]]):
                spaced[size], size = text[at], size + 1
            spaced[size], size, start = _SPACE, size + 1, ends[token]
        template += start + 1
    return spaced[:size], counts
