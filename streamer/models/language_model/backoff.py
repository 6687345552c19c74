"""Holds an n-gram model in ARPA's back-off form, as sorted arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Ints
from streamer.text.tokens import EDGE, Phrase

Floats = NDArray[np.float64]

# No token has a capital or a space, so these cannot be mistaken for one.
START, END, UNKNOWN = "START", "END", "UNKNOWN"
# A saved log probability is rounded to a tenth.
_STEPS_PER_NAT = 10


@dataclass(frozen=True)
class NgramTable:
    """Holds the n-grams of one length, with their probabilities and back-offs as natural logs.

    An n-gram's key is its prefix's row in the table below, times the vocabulary's size, plus
    its last word's id.
    """

    keys: Ints
    log_probs: Floats
    backoffs: Floats

    def rows(self, keys: Ints) -> Ints:
        """Finds each key's row, which is -1 if the key is absent."""
        rows = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, rows, -1)


class BackoffModel:
    def __init__(self, words: Sequence[str], tables: Sequence[NgramTable]) -> None:
        self._ids = {word: index for index, word in enumerate(words)}
        self._tables = tables

    @property
    def order(self) -> int:
        return len(self._tables)

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def log_probs(self, ngrams: Sequence[Phrase]) -> Floats:
        """Returns log P(last token | those before it). The first or the last may be `EDGE`."""
        ids = np.array([self._encode(ngram) for ngram in ngrams], np.int64).reshape(-1, self.order)
        result = np.zeros(len(ids))
        for start in reversed(range(self.order)):
            rows = np.zeros(len(ids), np.int64)
            for table, words in zip(self._tables, ids.T[start:-1], strict=False):
                rows = table.rows(np.where(words < 0, -1, rows * len(self._ids) + words))
            depth = self.order - 1 - start
            if depth:
                result += np.where(rows < 0, 0, self._tables[depth - 1].backoffs[rows])
            table = self._tables[depth]
            rows = table.rows(rows * len(self._ids) + ids[:, -1])
            result = np.where(rows < 0, result, table.log_probs[rows])
        return result

    def _encode(self, ngram: Phrase) -> list[int]:
        words = [START if word == EDGE else word for word in ngram[-self.order : -1]]
        words.append(END if ngram[-1] == EDGE else ngram[-1])
        unknown = self._ids[UNKNOWN]
        return [-1] * (self.order - len(words)) + [self._ids.get(word, unknown) for word in words]

    def save(self, path: Path) -> None:
        """Writes an .npz file, with keys as differences and logs as bytes, which compress well."""
        arrays = {"words": np.frombuffer("\n".join(self._ids).encode(), np.uint8)}
        for depth, table in enumerate(self._tables):
            steps = np.diff(table.keys, prepend=0).astype("<i8")
            logs = np.stack([table.log_probs, table.backoffs]) * -_STEPS_PER_NAT
            arrays[f"keys{depth}"] = steps.view(np.uint8).reshape(-1, 8).T.copy()
            arrays[f"logs{depth}"] = logs.round().clip(0, 255).astype(np.uint8)
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> "BackoffModel":
        with np.load(path) as arrays:
            tables = [
                NgramTable(
                    arrays[f"keys{depth}"].T.copy().view("<i8").cumsum(),
                    *arrays[f"logs{depth}"] / np.float32(-_STEPS_PER_NAT),
                )
                for depth in range(len(arrays) // 2)
            ]
            return cls(arrays["words"].tobytes().decode().split("\n"), tables)
