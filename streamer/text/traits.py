"""Describes a piece of text by the traits that tell whether a sentence ends or starts there.

A piece is a run of text between spaces, or between the places where a space is missing. Its traits
depend on nothing else, so ingest can cache them.
"""

import re
from collections.abc import Mapping
from enum import IntFlag
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from streamer.text.tokens import EMOJI, FOOTNOTE_MARKS, plain_characters


class Flag(IntFlag):
    LINE_END = 1
    STOP = 2
    """The piece ends with a full stop or the like, if closing marks are ignored."""
    MAY_CLOSE = 4
    MAY_OPEN = 8


class Traits(NamedTuple):
    """Holds the flags, and a hash of each other trait. The examples are those of `("Dr.),`."""

    flags: int
    word: int
    """This is the piece without the marks around it, in lower case: `dr`."""
    shape: int
    """This keeps only the word's kinds of character: `Xx`."""
    case: int
    """The word starts with a capital, a small letter or a digit, or is all in capitals."""
    head: int
    """These are the marks before the word: `("`."""
    tail: int
    """These are the marks after the word: `.),`."""
    stop: int
    """This is the kind of stop that the piece ends with, if any."""
    opening: int
    """This says how strongly a capital on this word suggests that a sentence starts."""
    shortening: int
    """This says whether the word is an abbreviation, and what usually follows it if so."""
    glued: int
    """This says whether the next piece follows without a space."""


Lexicon = Mapping[str, str]
"""Maps a word to two letters, for its `opening` and its `shortening`."""

UNKNOWN = "?"
LINE_END = Traits(Flag.LINE_END | Flag.STOP, *[crc32(b"\n")] * (len(Traits._fields) - 1))

_UNKNOWN_WORD = UNKNOWN * 2
LONGEST_PIECE, LONGEST_SHAPE = 60, 10
_LONGEST_ABBREVIATION = 4
_LINE_END, _STOP, _MAY_CLOSE, _MAY_OPEN = map(int, Flag)  # Flags are slow to combine.
_PARTS = re.compile(r"([\W_]*+)(.*[^\W_])?(.*)", re.DOTALL)
_FINAL_FOOTNOTES = re.compile(rf"(?:{FOOTNOTE_MARKS})$")
_EMOJI = re.compile(f"[{EMOJI}]+")
_DOTS = re.compile(r"\.{2,}|…+")
_REPEATS = re.compile(r"(.)\1\1+")
_ADDRESS = re.compile(r"://|^xxx\.x+\.|\w@\w")
_VOWEL = re.compile("[aeiouy]")
_MARK_KINDS = str.maketrans("'[{]}—–。！？£€¥•◦▪‣", '"(())--.!?$$$****')
_CLOSERS = '")*_'
SHAPES = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "x" * 26 + "X" * 26 + "9" * 10
)
_LETTER_RUNS = re.compile(r"(?<=xx)x+|(?<=Xx)x+|(?<=XX)X+|(?<=9999)9+")


class Outline(NamedTuple):
    """Holds what is the same for all pieces that differ only in their letters and digits."""

    word: slice
    flags: int
    hashes: tuple[int, ...]
    """These are the traits from `shape` to `stop`."""


def describe(piece: str, lexicon: Lexicon, *, glued: bool = False) -> tuple[int, ...]:
    """Returns the fields of `Traits`, as a plain tuple, which is quicker to make."""
    piece = visible(piece)
    place, flags, hashes = outline(piece.translate(SHAPES))
    word, *classes = describe_word(piece[place], lexicon, "+" if glued else "")
    return flags, word, *hashes, *classes


def describe_word(written: str, lexicon: Lexicon, glued: str = "") -> tuple[int, ...]:
    """Returns the traits that an outline lacks: `word`, `opening`, `shortening` and `glued`."""
    classes = lexicon.get(word := written.lower(), _UNKNOWN_WORD)
    shortening = _guess_shortening(word) if classes[1] == UNKNOWN else classes[1]
    return _hash(word), *_hashes(classes[0], shortening, glued)


def split_marks(piece: str) -> tuple[str, str, str]:
    """Returns the kinds of mark before a piece's word, the word, and the kinds of mark after it."""
    head, place, tail = _split(piece := visible(piece))
    return head, piece[place], tail


def visible(piece: str) -> str:
    """Returns the characters that traits are read from: the two ends of a long piece."""
    if len(piece) > LONGEST_PIECE:
        piece = piece[: LONGEST_PIECE // 2] + piece[-LONGEST_PIECE // 2 :]
    return plain_characters(piece)


@lru_cache(maxsize=1 << 14)
def outline(letters: str) -> Outline:
    head, place, tail = _split(letters)
    word = letters[place]
    shape, case = _shape(word), _case(word)
    last = tail.rstrip(_CLOSERS)[-1:]
    stop = last + '"' * (last != tail[-1:]) if last and last in ".!?…" else ""
    is_odd = case == "" or shape == "address"
    flags = (
        _STOP * bool(stop)
        | _MAY_CLOSE * (is_odd or tail not in ("", ",", ";") or shape == "XX")
        | _MAY_OPEN * (is_odd or (case == "9" and (tail in (".", ")") or "/" in word)))
    )
    return Outline(place, flags, _hashes(shape, case, head, tail, stop))


def _split(piece: str) -> tuple[str, slice, str]:
    """Footnote marks are left out. With no word, the marks count as both before and after it."""
    parts = _PARTS.match(_FINAL_FOOTNOTES.sub("", piece) or "^")
    assert parts
    head, word, tail = parts.groups("")
    place = slice(len(head), len(head) + len(word))
    return _kinds(head)[:2], place, _kinds(tail if word else head)[-3:]


def _hash(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"), 1)


@lru_cache(maxsize=1 << 12)
def _hashes(*texts: str) -> tuple[int, ...]:
    return tuple(map(_hash, texts))


def _kinds(marks: str) -> str:
    if marks in ("", ".", ","):
        return marks
    return _REPEATS.sub(r"\1\1", _EMOJI.sub("E", _DOTS.sub("…", marks.translate(_MARK_KINDS))))


def _shape(word: str) -> str:
    if not word.isalnum() and _ADDRESS.search(word):
        return "address"
    if not word.isascii():
        word = "".join("X" if each.isupper() else "x" if each.isalpha() else each for each in word)
    shape = _LETTER_RUNS.sub("", word.translate(SHAPES))[:LONGEST_SHAPE]
    return "XXX" if shape == "XX" and len(word) > 2 else shape


def _case(word: str) -> str:
    if not word:
        return ""
    if word[0].isdigit():
        return "9"
    if word[0].islower():
        return "x"
    return "XX" if len(word) > 1 and word.isupper() else "X"


def _guess_shortening(word: str) -> str:
    """Classes a word that is not known to be an abbreviation, nor known not to be one."""
    bare = word.replace(".", "")
    if not bare.isalpha():
        return "number" if bare.isdigit() else "long" if bare else "no word"
    if "." in word:
        return "initials" if len(word) <= 3 * word.count(".") + 1 else "long"
    if word.isascii() and not _VOWEL.search(word):
        return "no vowel"
    # Few abbreviations end with a vowel, but many short names do.
    return "short" if len(word) <= _LONGEST_ABBREVIATION and not _VOWEL.match(word[-1]) else "long"
