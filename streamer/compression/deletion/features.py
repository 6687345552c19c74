"""What the deletion model reads: each token's word pieces, its place in the parse, the length."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from streamer.compression.choices import Style
from streamer.compression.rendering import Piece
from streamer.compression.sentence import Node, Sentence

UNKNOWN, START, END = "[UNK]", "[CLS]", "[SEP]"

_MAX_PIECES = 512
_MAX_PIECES_A_TOKEN = 4
_LONGEST_PIECE = 18
_RUN_OR_MARK = re.compile(r"[^\W_]+|\S")
# The model has seen no shorter output, and no lower share.
_FEWEST_WORDS, _LEAST_SHARE = 3, 0.1


class Reading(NamedTuple):
    """One input of the model."""

    forms: Sequence[str]
    features: Sequence[Sequence[str]]
    """By token."""
    lengths: Sequence[float]
    task: int
    """A style's number, or the next one to look for flaws."""


def source_reading(sentence: Sentence, style: Style, share: float) -> Reading:
    """For an output with this share of the words. The lengths are near 0 for a usual headline."""
    length, words = len(sentence.written_words), wanted_words(sentence, share)
    lengths = min(words, 40) / 10 - 1, 3 * words / length - 1.2, min(length - words, 60) / 15 - 1
    features = list(map(_describe, sentence.nodes))
    return Reading(sentence.forms, features, lengths, list(Style).index(style))


def output_reading(pieces: Sequence[Piece]) -> Reading:
    """With nothing from the source's parse, which may be what went wrong."""
    features = [[_capitals(piece.text)] for piece in pieces]
    return Reading([piece.form for piece in pieces], features, (0, 0, 0), len(Style))


def word_pieces(forms: Sequence[str], vocabulary: Container[str]) -> list[list[str]]:
    """By token, between a start and an end."""
    most = min(_MAX_PIECES_A_TOKEN, (_MAX_PIECES - 2) // len(forms))
    pieces = (list(_pieces(form[: most * _LONGEST_PIECE], vocabulary)) for form in forms)
    return [[START], *(each[:most] or [UNKNOWN] for each in pieces), [END]]


def wanted_words(sentence: Sentence, share: float) -> int:
    length = len(sentence.written_words)
    return min(max(round(max(share, _LEAST_SHARE) * length), _FEWEST_WORDS), length)


def _pieces(form: str, vocabulary: Container[str]) -> Iterator[str]:
    """BERT's: the longest that fit, without accents."""
    letters = (c for c in unicodedata.normalize("NFD", form) if not unicodedata.combining(c))
    for rest in _RUN_OR_MARK.findall("".join(letters)):
        prefix = ""
        while rest:
            sizes = range(min(len(rest), _LONGEST_PIECE), 0, -1)
            size = next((n for n in sizes if prefix + rest[:n] in vocabulary), 0)
            yield prefix + rest[:size] if size else UNKNOWN
            prefix, rest = "##", rest[size:] if size else ""


def _describe(node: Node) -> list[str]:
    return [
        f"tag {node.tag}",
        f"relation {node.relation} {node.at < node.head.at}",
        f"entity {node.entity} {node.begins_entity}",
        _capitals(node.text),
        f"depth {min(len(list(node.ancestors())), 8)}",
        f"head {node.head.relation}",
        f"size {len(node.extent).bit_length()}",
    ]


def _capitals(text: str) -> str:
    return f"capitals {text[0].isupper()} {text.isupper()}"
