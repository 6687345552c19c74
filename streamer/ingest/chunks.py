"""Tokenises quickly, by cutting each distinct chunk into tokens only once.

A chunk is a run of bytes between spaces or line feeds. Each distinct chunk gets a number, under
which its pieces are cached, with their tokens and their traits.
"""

from array import array
from itertools import compress

import numpy as np

from storage.arrays import Ids, Ints, Mask, kernel, offsets_of
from storage.suffixes import EDGE_ID
from streamer.ingest.numbering import LINE_END, Numbering
from streamer.ingest.sketches import Sketches
from streamer.ingest.templates import Templates, are_plain
from streamer.text import traits
from streamer.text.boundaries import shipped_model
from streamer.text.sentences import describe_pieces
from streamer.text.tokens import EDGE, cut_piece, spell

_MAX_TABLE_BYTES, _CHUNK_BYTES = 256 << 20, 200


class ChunkTable:
    """The table numbers the chunks that it has seen, and caches the tokens of each."""

    def __init__(self) -> None:
        self.spellings = [EDGE]
        """A token is a position in this list of words, as they were written."""
        self._model = shipped_model()
        self._chunks, self._words = Numbering(), Numbering()
        self._templates, self._sketches = Templates(), Sketches(self._model.lexicon)
        # Each chunk has a run of pieces, and each piece has its traits and a run of tokens.
        # A line feed is chunk 0 and piece 0.
        self._first_pieces, self._piece_counts = array("I", [LINE_END]), array("I", [1])
        self._traits, self._token_starts = array("I", traits.LINE_END), array("I", [0, 0])
        self._tokens = array("I")
        self._size = 0

    @property
    def full(self) -> bool:
        return self._size > _MAX_TABLE_BYTES

    @property
    def half_full(self) -> bool:
        return 2 * self._size > _MAX_TABLE_BYTES

    def encode(self, text: bytes) -> tuple[Ids, Ints]:
        """Takes UTF-8 text that ends with a line feed, and returns its tokens and its line ends.

        An edge token follows each sentence. For each line feed, its end counts the tokens so far.
        """
        numbers, new = self._chunks.number(text)
        if new:
            self._learn(new)
        pieces = _list_pieces(numbers, _view(self._first_pieces), _view(self._piece_counts))
        starts, table = np.zeros(len(pieces), np.bool_), _view(self._traits)
        starts[self._model.find_starts(table.reshape(-1, len(traits.LINE_END)), pieces)] = True
        return _list_tokens(pieces, starts, _view(self._tokens), _view(self._token_starts))

    def _learn(self, new: bytes) -> None:
        """Caches the pieces of new chunks. The plain ones, which are nearly all, go together."""
        text, chunks = np.frombuffer(new, np.uint8), new.decode().split(" ")[:-1]
        lengths = np.diff(np.flatnonzero(text == ord(" ")), prepend=-1)
        plain, known = are_plain(text, offsets_of(lengths)), len(self._token_starts) - 1
        firsts, counts = known + np.cumsum(plain) - 1, np.ones(len(chunks), np.int64)
        spaced, sizes = self._templates.cut(text[plain.repeat(lengths)], offsets_of(lengths[plain]))
        _extend(self._traits, self._sketches.describe(list(compress(chunks, plain.tolist()))))
        others: list[tuple[str, ...]] = []
        for at in np.flatnonzero(~plain).tolist():
            firsts[at] = known + len(sizes) + len(others)
            others += (pieces := self._learn_odd_chunk(chunks[at]))
            counts[at] = len(pieces)
        spaced += "".join([f"{token} " for piece in others for token in piece]).encode()
        tokens, spellings = self._words.number(spaced)
        self.spellings += spellings.decode().split(" ")[:-1]
        sizes = np.append(sizes, [len(piece) for piece in others])
        _extend(self._token_starts, len(self._tokens) + np.cumsum(sizes))
        _extend(self._tokens, tokens)
        _extend(self._first_pieces, firsts)
        _extend(self._piece_counts, counts)
        self._size += _CHUNK_BYTES * (len(chunks) + len(others)) + 4 * len(new)

    def _learn_odd_chunk(self, text: str) -> list[tuple[str, ...]]:
        """Caches the traits of a chunk's pieces, and returns their tokens. It may hold a tab."""
        pieces: list[tuple[str, ...]] = []
        for index, line in enumerate(f"{text} ".splitlines()):
            if index:
                pieces.append(())
                self._traits.extend(traits.LINE_END)
            for chunk in line.split():
                for _, piece, described in describe_pieces(chunk, self._model.lexicon):
                    pieces.append(spell(piece, cut_piece(piece)))
                    self._traits.extend(described)
        return pieces


def _view(column: "array[int]") -> Ids:
    return np.frombuffer(column, np.uint32)


def _extend(column: "array[int]", values: np.ndarray) -> None:
    column.frombytes(values.astype(np.uint32).tobytes())


@kernel
def _list_pieces(numbers: Ids, firsts: Ids, counts: Ids) -> Ids:
    """Returns the numbers of the chunks' pieces, after that of a line end."""
    size = 1
    for number in numbers:
        size += counts[number]
    pieces, size = np.full(size + 1, LINE_END, np.uint32), 1
    for number in numbers:
        pieces[size] = firsts[number]
        if counts[number] > 1:
            for piece in range(1, counts[number]):
                pieces[size + piece] = firsts[number] + piece
        size += counts[number]
    return pieces[:size]


@kernel
def _list_tokens(pieces: Ids, starts: Mask, cached: Ids, token_starts: Ids) -> tuple[Ids, Ints]:
    room = int(np.count_nonzero(starts))
    for piece in pieces:
        room += max(int(np.int64(token_starts[piece + 1] - token_starts[piece])), 1)
    tokens = np.empty(room, np.uint32)
    line_ends = np.empty(np.count_nonzero(pieces == LINE_END), np.int64)
    size = lines = sentence_start = 0
    for place, piece in enumerate(pieces):
        first, last = token_starts[piece], token_starts[piece + 1]
        # Only a line break has no token.
        if (starts[place] or first == last) and size > sentence_start:
            tokens[size] = EDGE_ID
            size = sentence_start = size + 1
        for at in range(first, last):
            tokens[size] = cached[at]
            size += 1
        if piece == LINE_END:
            line_ends[lines] = size
            lines += 1
    return tokens[:size], line_ends[1:]
