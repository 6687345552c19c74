"""Splits text into sentences, at the ends of lines and where the boundary model finds a start."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from streamer.text.boundaries import Codes, shipped_model
from streamer.text.tokens import CHUNK, normalize, separate
from streamer.text.traits import LINE_END, Lexicon, describe
from streamer.text.wrapping import unwrap

_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")  # `str.splitlines` splits at these.
_LONGEST_REMEMBERED_CHUNK = 100


def split_sentences(text: str) -> list[str]:
    """Joins the lines that only wrap a paragraph, and returns the sentences."""
    text = unwrap(text)
    return [text[place] for place in locate_sentences(text)]


def locate_sentences(text: str) -> Iterator[slice]:
    """Yields each sentence's place in the text, without the white space around it.

    Every line break ends a sentence.
    """
    model = shipped_model()
    rows: dict[tuple[int, ...], int] = {LINE_END: 0}
    pieces, spans = [0], [(0, 0)]
    for line in _LINE.finditer(text):
        for chunk in CHUNK.finditer(text, *line.span()):
            is_short = len(chunk[0]) <= _LONGEST_REMEMBERED_CHUNK
            found = _remembered(chunk[0]) if is_short else describe_pieces(chunk[0], model.lexicon)
            for start, piece, traits in found:
                pieces.append(rows.setdefault(traits, len(rows)))
                spans.append((chunk.start() + start, chunk.start() + start + len(piece)))
        pieces.append(0)
        spans.append((0, 0))
    numbers: Codes = np.array(pieces, np.uint32)
    starts = model.find_starts(np.array(list(rows), np.uint32), numbers)
    for start, stop in pairwise(sorted([*starts.tolist(), *np.flatnonzero(numbers == 0).tolist()])):
        first = start if pieces[start] else start + 1
        if first < stop:
            yield slice(spans[first][0], spans[stop - 1][1])


def describe_pieces(chunk: str, lexicon: Lexicon) -> list[tuple[int, str, tuple[int, ...]]]:
    """Returns the offset, the text and the traits of each piece of a chunk that has tokens."""
    pieces, start = [], 0
    for text in separate(chunk):
        end = start + len(text)
        if text[0].isalpha() or normalize(text):
            glued = end < len(chunk) and text[-1] != "\u200b"
            pieces.append((start, text, describe(text, lexicon, glued=glued)))
        start = end
    return pieces


@lru_cache(maxsize=1 << 14)
def _remembered(chunk: str) -> list[tuple[int, str, tuple[int, ...]]]:
    return describe_pieces(chunk, shipped_model().lexicon)
