"""What the deletion model reads: each token's word pieces, its place in the parse, the length."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamer.compression.options import EditOption
from streamer.compression.rendering import Piece
from streamer.compression.style import Style
from streamer.text.parsed import SIGNS, Sentence, TreeNode
from streamer.text.tokens import is_word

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
    firsts: Sequence[int]
    seconds: Sequence[int]
    """The pairs of tokens to answer for. The start is -1, and the end follows the last token."""


def source_reading(sentence: Sentence, style: Style, share: float) -> Reading:
    """For an output with this share of the words. It pairs each word with its head."""
    length, wanted = len(sentence.written_words), wanted_words(sentence, share)
    # Each is near 0 for a usual headline.
    lengths = min(wanted, 40) / 10 - 1, 3 * wanted / length - 1.2, min(length - wanted, 60) / 15 - 1
    features = list(map(_describe, sentence.nodes))
    words = [-1, *(node.at for node in sentence.words), len(sentence)]
    heads = [-1, *(node.head.at for node in sentence.words), -1]
    return Reading(sentence.forms, features, lengths, list(Style).index(style), words, heads)


def output_reading(
    sentence: Sentence, pieces: Sequence[Piece], cuts: Sequence[EditOption]
) -> Reading:
    """It pairs the tokens around each cut, and has nothing of the parse, which may be wrong."""
    lasts = [_last_word_before(sentence, pieces, cut) for cut in cuts]
    features = [
        [_capitals(piece.text), f"cut {at - 1 in lasts} {at in lasts}"]
        for at, piece in enumerate(pieces)
    ]
    forms, nexts = [piece.form for piece in pieces], [at + 1 for at in lasts]
    return Reading(forms, features, (0, 0, 0), len(Style), lasts, nexts)


def encode(
    reading: Reading, vocabulary: Mapping[str, int], columns: Mapping[str, int]
) -> dict[str, NDArray[np.generic]]:
    """The network's inputs, by their names."""
    pieces = word_pieces(reading.forms, vocabulary)
    features = np.zeros((len(pieces), len(columns)), np.float32)
    for row, names in zip(features[1:], reading.features, strict=False):
        row[[columns[name] for name in names if name in columns]] = 1
    sizes = list(map(len, pieces))
    starts = np.cumsum([0, *sizes])
    return {
        "pieces": np.array([vocabulary[piece] for piece in chain(*pieces)]),
        "features": features.repeat(sizes, axis=0),
        "lengths": np.array(reading.lengths, np.float32),
        "task": np.array([reading.task]),
        "firsts": starts[np.add(reading.firsts, 1)],
        "seconds": starts[np.add(reading.seconds, 1)],
    }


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


def _last_word_before(sentence: Sentence, pieces: Sequence[Piece], cut: EditOption) -> int:
    first = next((at for at in cut.removed if sentence.nodes[at].is_spoken), cut.span.start)
    words = (at for at, piece in enumerate(pieces) if is_word(piece.form) or piece.form in SIGNS)
    return max((at for at in words if pieces[at].place < first), default=-1)


def _describe(node: TreeNode) -> list[str]:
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
