"""Tokenises quickly, by having Python cut each distinct chunk into tokens only once.

A chunk is a run of bytes between spaces or line feeds. A compiled hash table gives each distinct
chunk a number, under which its pieces are cached, with their tokens and their traits.
"""

from array import array
from dataclasses import dataclass

import numpy as np

from storage.arrays import Bytes, Hashes, Ids, Ints, Mask, inline_kernel, kernel, mix
from storage.suffixes import EDGE_ID
from streamer.text.boundaries import shipped_model
from streamer.text.sentences import describe_pieces
from streamer.text.tokens import EDGE, cut_piece, spell
from streamer.text.traits import LINE_END

_INITIAL_SLOTS = 1 << 16
_MAX_TABLE_BYTES, _ENTRY_BYTES = 80 << 20, 200

_LINE_END = 0  # A line feed has this number, both as a chunk and as a piece.
_LINE_FEED, _SPACE = b"\n "


@dataclass(frozen=True)
class Tokens:
    """Holds the tokens of some text. An edge token stands before and after each sentence."""

    words: list[str]
    """A word is listed once for each of its spellings."""
    spellings: list[str]
    """These are the same words with the capitals that they were written with."""
    ids: Ids
    """Each token is a position in both lists."""
    line_ends: Ints
    """For each line feed, this counts the sentences that had ended by then."""


class ChunkTable:
    """The table numbers the chunks that it has seen, and caches the tokens of each."""

    def __init__(self) -> None:
        self._keys = np.zeros(_INITIAL_SLOTS, np.uint64)
        self._numbers = np.zeros(_INITIAL_SLOTS, np.uint32)
        self._ids = {EDGE: EDGE_ID}
        self._model = shipped_model()
        # Each chunk has a run of pieces, and each piece has its traits and a run of words.
        self._chunk_starts, self._piece_starts = array("I", [0, 1]), array("I", [0, 0])
        self._traits, self._words = array("I", LINE_END), array("I")
        self._size = 0

    @property
    def full(self) -> bool:
        return self._size + self._traits.itemsize * len(self._traits) > _MAX_TABLE_BYTES

    def number(self, text: bytes) -> Ids:
        """Returns the number of each chunk in UTF-8 text, which must end with a line feed."""
        known = len(self._chunk_starts) - 1
        # The hash table stays at most half full, even if every chunk of the text is new.
        while len(self._keys) < 2 * known + len(text):
            self._keys, self._numbers = _grow(self._keys, self._numbers)
        numbers, new_starts, new_ends = _number_chunks(
            np.frombuffer(text, np.uint8), self._keys, self._numbers, known
        )
        for start, end in zip(new_starts.tolist(), new_ends.tolist(), strict=True):
            self._tokenize_chunk(text[start:end].decode())
        return numbers

    def expand(self, numbers: Ids) -> Tokens:
        """Returns the tokens of the chunks with these numbers."""
        pieces = _list_pieces(numbers, np.array(self._chunk_starts))
        traits = np.frombuffer(self._traits, np.uint32).reshape(-1, len(LINE_END))
        starts = np.zeros(len(pieces), np.bool_)
        starts[self._model.find_starts(traits, pieces)] = True
        tokens, ids, line_ends = _list_tokens(
            pieces, starts, np.array(self._words), np.array(self._piece_starts), len(self._ids)
        )
        known = list(self._ids)
        spellings = [known[word] for word in ids.tolist()]
        return Tokens([each.lower() for each in spellings], spellings, tokens, line_ends)

    def _tokenize_chunk(self, text: str) -> None:
        """Caches a new chunk's pieces, splitting it at any white space that the kernel left in."""
        if text.isprintable():
            self._add_pieces(text)
        else:
            for index, line in enumerate(f"{text} ".splitlines()):
                if index:
                    self._piece_starts.append(len(self._words))
                    self._traits.extend(LINE_END)
                for chunk in line.split():
                    self._add_pieces(chunk)
        self._chunk_starts.append(len(self._piece_starts) - 1)
        self._size += _ENTRY_BYTES + 4 * len(text)

    def _add_pieces(self, chunk: str) -> None:
        ids, words = self._ids, self._words
        for _, piece, traits in describe_pieces(chunk, self._model.lexicon):
            for spelling in spell(piece, cut_piece(piece)):
                words.append(ids.setdefault(spelling, len(ids)))
            self._piece_starts.append(len(words))
            self._traits.extend(traits)


@inline_kernel
def _find_slot(keys: Hashes, numbers: Ids, key: np.uint64) -> int:
    """Returns the slot of the hash table that holds the key, or the empty one where it belongs."""
    mask = len(keys) - 1
    slot = int(np.int64(mix(key, 0)) & mask)
    while numbers[slot] and keys[slot] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def _grow(keys: Hashes, numbers: Ids) -> tuple[Hashes, Ids]:
    new_keys, new_numbers = np.zeros(2 * len(keys), np.uint64), np.zeros(2 * len(keys), np.uint32)
    for old in np.flatnonzero(numbers):
        slot = _find_slot(new_keys, new_numbers, keys[old])
        new_keys[slot], new_numbers[slot] = keys[old], numbers[old]
    return new_keys, new_numbers


@kernel
def _number_chunks(text: Bytes, keys: Hashes, numbers: Ids, known: int) -> tuple[Ids, Ints, Ints]:
    """Returns each chunk's number, and the start and end of each chunk that was not known."""
    found = np.empty(len(text), np.uint32)
    new_starts, new_ends = np.empty((2, len(text) // 2), np.int64)
    size = new = start = 0
    key = np.uint64(1)
    for at, byte in enumerate(text):
        if byte != _SPACE and byte != _LINE_FEED:
            key = (key ^ np.uint64(byte)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(32)
            continue
        if at > start:
            slot = _find_slot(keys, numbers, key)
            if not numbers[slot]:
                keys[slot], numbers[slot] = key, known + new
                new_starts[new], new_ends[new] = start, at
                new += 1
            found[size] = numbers[slot]
            size += 1
        if byte == _LINE_FEED:
            found[size] = _LINE_END
            size += 1
        start, key = at + 1, np.uint64(1)
    return found[:size].copy(), new_starts[:new], new_ends[:new]


@kernel
def _list_pieces(numbers: Ids, chunk_starts: Ids) -> Ids:
    """Returns the numbers of the chunks' pieces, after that of a line end."""
    size = 1
    for number in numbers:
        size += chunk_starts[number + 1] - chunk_starts[number]
    pieces, size = np.full(size, _LINE_END, np.uint32), 1
    for number in numbers:
        for piece in range(chunk_starts[number], chunk_starts[number + 1]):
            pieces[size] = piece
            size += 1
    return pieces


@kernel
def _list_tokens(
    pieces: Ids, starts: Mask, words: Ids, piece_starts: Ids, word_count: int
) -> tuple[Ids, Ids, Ints]:
    """Returns the tokens, renumbered in order of first use, their former ids, and the line ends."""
    size = 1
    for piece in pieces:
        size += piece_starts[piece + 1] - piece_starts[piece] + 1
    tokens, size = np.empty(size, np.uint32), 1
    tokens[0] = EDGE_ID
    new_ids, old_ids = np.zeros(word_count, np.uint32), np.zeros(word_count, np.uint32)
    line_ends = np.empty(np.count_nonzero(pieces == _LINE_END), np.int64)
    used, lines, sentences = 1, 0, 0
    for place, piece in enumerate(pieces):
        first, last = piece_starts[piece], piece_starts[piece + 1]
        # Only a line break has no token.
        if (starts[place] or first == last) and tokens[size - 1] != EDGE_ID:
            tokens[size] = EDGE_ID
            size, sentences = size + 1, sentences + 1
        for at in range(first, last):
            word = words[at]
            if new_ids[word] == 0:
                new_ids[word], old_ids[used] = used, word
                used += 1
            tokens[size] = new_ids[word]
            size += 1
        if piece == _LINE_END:
            line_ends[lines] = sentences
            lines += 1
    return tokens[:size].copy(), old_ids[:used], line_ends[1:]
