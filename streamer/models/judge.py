"""The judge is a small entailment network. It reads two texts and says how they relate."""

import gzip
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from storage.arrays import Floats
from storage.blocks import blocks
from streamer.models.onnx import open_session

SHIPPED_JUDGE = Path(__file__).with_name("judge.onnx.gz")

_PIECES_AT_ONCE = 256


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
        """The label that holds when the two texts change places."""
        swapped = {self.NARROWER: self.BROADER, self.BROADER: self.NARROWER}
        return JudgeLabel(swapped.get(self, self))


class Judge:
    """`training/judge/` defines and trains the network."""

    def __init__(self, path: Path) -> None:
        network = gzip.decompress(path.read_bytes())
        self._session = open_session(network, without=("SkipLayerNormFusion",))
        metadata = self._session.get_modelmeta().custom_metadata_map
        self._tokenizer = Tokenizer.from_str(metadata["tokenizer"])

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each pair, a logit for each label and a last one for how people would rate it.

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
                [logits[rows]] = self._session.run(None, {"pieces": batch})
        return logits


@cache
def shipped_judge() -> Judge:
    return Judge(SHIPPED_JUDGE)
