"""Tokenises quickly, by having Python cut each distinct chunk into tokens only once.

A chunk is a run of bytes between spaces or line feeds. A compiled hash table gives each distinct
chunk a number, under which its tokens are cached.
"""

from array import array
from dataclasses import dataclass

import numpy as np

from storage.arrays import Bytes, Hashes, Ids, Ints, inline_kernel, kernel, mix
from storage.suffixes import EDGE_ID
from streamer.text.sentences import VOTES_TO_SPLIT, closing_vote, opening_vote
from streamer.text.tokens import EDGE, cut, spell

_INITIAL_SLOTS = 1 << 16
_MAX_TABLE_BYTES, _ENTRY_BYTES = 64 << 20, 200

# A cached token is a code: its word's id, and in the top bits its chunk's votes on whether a
# sentence opens or closes there. `streamer.text.sentences` explains the votes.
_OPENING_SHIFT, _CLOSING_SHIFT = 30, 28
_ID_MASK = (1 << _CLOSING_SHIFT) - 1
_LINE_END = 0  # A line feed has this chunk number, and its only token is a sentence edge.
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
        self._codes, self._code_ends = array("I", [EDGE_ID]), array("I", [1])
        self._size = 0

    @property
    def full(self) -> bool:
        return self._size > _MAX_TABLE_BYTES

    def number(self, text: bytes) -> Ids:
        """Returns the number of each chunk in UTF-8 text, which must end with a line feed."""
        # The hash table stays at most half full, even if every chunk of the text is new.
        while len(self._keys) < 2 * len(self._code_ends) + len(text):
            self._keys, self._numbers = _grow(self._keys, self._numbers)
        numbers, new_starts, new_ends = _number_chunks(
            np.frombuffer(text, np.uint8), self._keys, self._numbers, len(self._code_ends)
        )
        for start, end in zip(new_starts.tolist(), new_ends.tolist(), strict=True):
            self._tokenize_chunk(text[start:end].decode())
        return numbers

    def expand(self, numbers: Ids) -> Tokens:
        """Returns the tokens of the chunks with these numbers."""
        codes, ends = np.array(self._codes), np.array(self._code_ends)
        tokens, ids, line_ends = _expand(numbers, codes, ends, len(self._ids))
        known = list(self._ids)
        spellings = [known[word] for word in ids.tolist()]
        return Tokens([each.lower() for each in spellings], spellings, tokens, line_ends)

    def _tokenize_chunk(self, text: str) -> None:
        """Caches a new chunk's tokens, splitting it at any white space that the kernel left in."""
        for index, line in enumerate(f"{text} ".splitlines()):
            if index:
                self._codes.append(EDGE_ID)
            for chunk in line.split():
                if tokens := cut(chunk):
                    spellings = spell(chunk, tokens)
                    codes = [self._ids.setdefault(each, len(self._ids)) for each in spellings]
                    codes[0] |= opening_vote(chunk) << _OPENING_SHIFT
                    codes[-1] |= closing_vote(tokens) << _CLOSING_SHIFT
                    self._codes.extend(codes)
        self._code_ends.append(len(self._codes))
        self._size += _ENTRY_BYTES + 4 * len(text)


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
def _expand(numbers: Ids, codes: Ids, code_ends: Ids, word_count: int) -> tuple[Ids, Ids, Ints]:
    """Returns the chunks' tokens, renumbered in order of first use, and each one's former id."""
    tokens = [np.uint32(EDGE_ID)]
    new_ids, old_ids = np.zeros(word_count, np.uint32), np.zeros(word_count, np.uint32)
    line_ends = np.empty(np.count_nonzero(numbers == _LINE_END), np.int64)
    used, closing, lines, sentences = 1, 0, 0, 0
    for number in numbers:
        for at in range(code_ends[number - 1] if number else 0, code_ends[number]):
            code = codes[at]
            word = code & _ID_MASK
            ends = word == EDGE_ID or closing + (code >> _OPENING_SHIFT) >= VOTES_TO_SPLIT
            if ends and tokens[-1] != EDGE_ID:
                tokens.append(np.uint32(EDGE_ID))
                sentences += 1
            if word != EDGE_ID:
                if new_ids[word] == 0:
                    new_ids[word], old_ids[used] = used, word
                    used += 1
                tokens.append(new_ids[word])
            closing = (code >> _CLOSING_SHIFT) & 3
        if number == _LINE_END:
            line_ends[lines] = sentences
            lines += 1
    return np.array(tokens), old_ids[:used], line_ends
