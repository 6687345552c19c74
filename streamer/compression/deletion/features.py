"""Builds the deletion network's input: word pieces, the parse and the wanted length."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from streamer.compression.options import EditOption
from streamer.compression.rendering import Piece
from streamer.compression.style import Style
from streamer.text.parsed import SIGNS, Sentence, TreeNode
from streamer.text.tokens import is_word

UNKNOWN, START, END = "[UNK]", "[CLS]", "[SEP]"

_MAX_PIECES = 512
_MAX_PIECES_PER_TOKEN = 4
_LONGEST_PIECE = 18
_ACCENT_PLANES = range(0x20000)
# The vocabulary has only English letters, so a word is split before its first other letter. The
# rest is one unknown piece, where BERT's rule would make the whole word unknown.
_RUN_OR_MARK = r"[a-z0-9]+|[\p{L}\p{N}]+|\S"
# The model has seen no shorter output, and no lower share.
_FEWEST_WORDS, _LEAST_SHARE = 3, 0.1


class NetworkInput(NamedTuple):
    """A sentence as the network reads it, with the pairs of tokens that it is asked about."""

    forms: Sequence[str]
    features: Sequence[Sequence[str]]
    """Each token has a list of feature names."""
    lengths: Sequence[float]
    """These are the wanted words, their share and the words to delete, each scaled."""
    task: int
    """This is a style's number. The number after the last style asks for flaws."""
    firsts: Sequence[int]
    seconds: Sequence[int]
    """The two lists give the pairs. The start is -1, and the end follows the last token."""


def source_input(sentence: Sentence, style: Style, share: float) -> NetworkInput:
    """Asks which words stay in an output with this share of them, and pairs each with its head."""
    length, wanted = len(sentence.written_words), wanted_words(sentence, share)
    # Each is near 0 for a usual headline.
    lengths = min(wanted, 40) / 10 - 1, 3 * wanted / length - 1.2, min(length - wanted, 60) / 15 - 1
    features = list(map(_describe, sentence.nodes))
    words = [-1, *(node.at for node in sentence.words), len(sentence)]
    heads = [-1, *(node.head.at for node in sentence.words), -1]
    return NetworkInput(sentence.forms, features, lengths, list(Style).index(style), words, heads)


def proofreading_input(
    sentence: Sentence, pieces: Sequence[Piece], cuts: Sequence[EditOption]
) -> NetworkInput:
    """Asks about the two tokens around each cut. The parse is left out, as it may be wrong."""
    lasts = [_last_word_before(sentence, pieces, cut) for cut in cuts]
    features = [
        [_capitals(piece.text), f"cut {at - 1 in lasts} {at in lasts}"]
        for at, piece in enumerate(pieces)
    ]
    forms, nexts = [piece.form for piece in pieces], [at + 1 for at in lasts]
    return NetworkInput(forms, features, (0, 0, 0), len(Style), lasts, nexts)


def encode(
    network_input: NetworkInput, tokenizer: Tokenizer, columns: Mapping[str, int]
) -> dict[str, NDArray[np.generic]]:
    """Makes the arrays that the network takes, under their names in its graph."""
    pieces = word_pieces(network_input.forms, tokenizer)
    features = np.zeros((len(pieces), len(columns)), np.float32)
    for row, names in zip(features[1:], network_input.features, strict=False):
        row[[columns[name] for name in names if name in columns]] = 1
    sizes = list(map(len, pieces))
    starts = np.cumsum([0, *sizes])
    return {
        "pieces": np.array([tokenizer.token_to_id(piece) for piece in chain(*pieces)]),
        "features": features.repeat(sizes, axis=0),
        "lengths": np.array(network_input.lengths, np.float32),
        "task": np.array([network_input.task]),
        "firsts": starts[np.add(network_input.firsts, 1)],
        "seconds": starts[np.add(network_input.seconds, 1)],
    }


def word_piece_tokenizer(vocabulary: Mapping[str, int]) -> Tokenizer:
    """Builds a tokenizer that drops accents, and then takes the longest pieces that fit."""
    tokenizer = Tokenizer(models.WordPiece(dict(vocabulary), unk_token=UNKNOWN))
    # The library's StripAccents would also drop Indic vowel signs, which training kept.
    accents = "".join(filter(unicodedata.combining, map(chr, _ACCENT_PLANES)))
    without_accents = normalizers.Replace(Regex(f"[{accents}]"), "")
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFD(), without_accents])
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_RUN_OR_MARK), "removed", invert=True)
    return tokenizer


def word_pieces(forms: Sequence[str], tokenizer: Tokenizer) -> list[list[str]]:
    """Gives each token a list of at least one piece, between a start mark and an end mark."""
    most = min(_MAX_PIECES_PER_TOKEN, (_MAX_PIECES - 2) // len(forms))
    pieces = (_pieces_of(form[: most * _LONGEST_PIECE], tokenizer) for form in forms)
    return [[START], *(each[:most] or [UNKNOWN] for each in pieces), [END]]


@lru_cache(1 << 14)
def _pieces_of(word: str, tokenizer: Tokenizer) -> list[str]:
    return list(tokenizer.encode(word).tokens)


def wanted_words(sentence: Sentence, share: float) -> int:
    length = len(sentence.written_words)
    return min(max(round(max(share, _LEAST_SHARE) * length), _FEWEST_WORDS), length)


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
