"""The judge is a small entailment network with two tasks.

Given two texts, it says how they relate. Given a sentence and edits marked on it, it says what each
edit would do.
"""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from storage.arrays import Floats
from storage.blocks import blocks
from streamer.errors import LimitError
from streamer.models.judge_input import JudgeInput, Mark, edits_input, pairs_input, target_pieces
from streamer.models.onnx import open_session

SHIPPED_JUDGE = Path(__file__).with_name("judge.onnx.gz")

_UNKNOWN_PIECE = 3
_ADDED_PIECES = 3  # A text has at most this many more pieces than characters.
_PIECES_AT_ONCE = 256
_SEAM_PIECES_AT_ONCE = 120
_MOST_PIECES = 2_100  # attention needs memory by the square of this


class JudgeLabel(StrEnum):
    """What the second text says, compared with the first."""

    SAME = "same"
    NARROWER = "narrower"
    BROADER = "broader"
    OPPOSITE = "opposite"
    DIFFERENT = "different"
    FORM = "form"  # the same thing, in the wrong inflection or without a word that grammar needs

    @property
    def mirrored(self) -> "JudgeLabel":
        """This is the label that holds when the two texts change places."""
        swapped = {self.NARROWER: self.BROADER, self.BROADER: self.NARROWER}
        return JudgeLabel(swapped.get(self, self))


class EditLabel(StrEnum):
    """What one edit does to its sentence."""

    SAME = "s"
    DETAIL_LOST = "d"
    IMPORTANT_LOST = "i"
    MISLEADING = "m"
    BROKEN = "b"


class Judge:
    """Runs the network, which `training/judge/` defines and trains."""

    def __init__(self, path: Path) -> None:
        network = gzip.decompress(path.read_bytes())
        self._session = open_session(network, without=("SkipLayerNormFusion",))
        metadata = self._session.get_modelmeta().custom_metadata_map
        self._tokenizer = Tokenizer.from_str(metadata["tokenizer"])

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Gives each pair a logit for each label, and a last one for how people would rate it.

        Pairs of one length run together, so none is padded or depends on the others.
        """
        pieces = [self._tokenizer.encode(*pair).ids for pair in pairs]
        by_length = defaultdict(list)
        for row, ids in enumerate(pieces):
            by_length[len(ids)].append(row)
        logits = np.empty((len(pairs), len(JudgeLabel) + 1), np.float32)
        for length, alike in by_length.items():
            for rows in blocks(alike, max(1, _PIECES_AT_ONCE // length)):
                batch = np.array([pieces[row] for row in rows], np.int64)
                logits[rows], _ = self._run(pairs_input(batch))
        return logits

    def edit_logits(self, text: str, marks: Sequence[Mark]) -> Floats:
        """Gives each edit a logit for each `EditLabel`."""
        sizes = np.cumsum([2 + len(target_pieces(self._tokenizer, mark.target)) for mark in marks])
        passes = defaultdict(list)
        for mark, size in zip(marks, sizes.tolist(), strict=True):
            passes[size // _SEAM_PIECES_AT_ONCE].append(mark)
        logits = [self._run(edits_input(self._tokenizer, text, p))[1] for p in passes.values()]
        return np.concatenate([np.empty((0, len(EditLabel)), np.float32), *logits])

    def knows(self, words: Iterable[str]) -> bool:
        """Whether it has pieces for every character. All other characters look alike to it."""
        return _UNKNOWN_PIECE not in self._tokenizer.encode(" ".join(words)).ids

    def can_read(self, text: str) -> bool:
        """Whether the text is short enough to leave room for its marked edits."""
        most = _MOST_PIECES // 5
        return len(text) + _ADDED_PIECES <= most or len(self._tokenizer.encode(text)) <= most

    def _run(self, given: JudgeInput) -> list[Floats]:
        if given.pieces.shape[1] > _MOST_PIECES:
            raise LimitError(f"The judge reads {_MOST_PIECES:,} word pieces at most.")
        return list(self._session.run(None, given._asdict()))


@cache
def shipped_judge() -> Judge:
    return Judge(SHIPPED_JUDGE)
