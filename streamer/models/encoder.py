"""Runs a pretrained sentence encoder, which gives any phrase a vector without the stream's help."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from storage.arrays import Floats, Hashes
from storage.phrases import hash_words
from streamer.models.hub import HubModel

_NETWORK, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
MINILM = HubModel(
    "Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    checksums={
        _NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    setting="encoder",
)
WIDTH = 384
_SPECIAL_PIECES = {"[CLS]", "[SEP]"}
_REMEMBERED_TEXTS = 20_000  # This many vectors take 30 MB.


class PhraseEncoder:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        from streamer.models.onnx import open_session

        self._session = open_session(folder / _NETWORK, without=("SkipLayerNormFusion",))
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_padding()
        self._vector = lru_cache(_REMEMBERED_TEXTS)(self._encode)

    def vectors(self, texts: Sequence[str]) -> Floats:
        """Encodes each text as a unit vector, or as zeros if the network can read none of it."""
        return np.array(list(map(self._vector, texts)), np.float32).reshape(-1, WIDTH)

    @cached_property
    def words(self) -> Hashes:
        """Lists the sorted hashes of the words that the network reads whole, unlike new names."""
        pieces = self._tokenizer.get_vocab()
        return np.sort(hash_words(piece for piece in pieces if _is_readable([piece])))

    def _encode(self, text: str) -> Floats:
        """Encodes one text alone, since in a batch the other texts would change its rounding."""
        encoded = self._tokenizer.encode(text)
        if not _is_readable(encoded.tokens):
            return np.zeros(WIDTH, np.float32)
        pieces = np.array([encoded.ids], np.int64)
        inputs = {
            "input_ids": pieces,
            "attention_mask": np.ones_like(pieces),
            "token_type_ids": np.zeros_like(pieces),
        }
        [[states]] = self._session.run(None, inputs)
        total: Floats = states.sum(axis=0)
        return total / np.linalg.norm(total)


def _is_readable(pieces: Sequence[str]) -> bool:
    """Whether a text has a Latin letter or a digit, or else only known symbols, such as "%".

    The network gives all emoji one vector, and all words of another script nearly one.
    """
    spelled = "".join(piece for piece in pieces if piece not in _SPECIAL_PIECES)
    # An unknown piece is spelled "[UNK]", and all other pieces are in lower case.
    return bool(re.search("[a-z0-9]", spelled)) or not any(map(str.isalpha, spelled))


_loaded: dict[Path | None, PhraseEncoder] = {}


def load_encoder(folder: Path | None = None, *, fetch: bool = True) -> PhraseEncoder:
    """Loads the encoder from a folder, or else from the cache. All threads share one copy."""
    if folder not in _loaded:
        _loaded[folder] = PhraseEncoder(MINILM.locate(folder, fetch=fetch))
    return _loaded[folder]
