"""Holds the distinct words of one segment.

A word's id is the rank of its hash within the segment, so the store needs no shared vocabulary.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from storage.arrays import Bytes, Hashes, Ids, Ints, kernel, offsets_of
from storage.phrases import hash_words

_SPACE = ord(" ")


@dataclass(frozen=True)
class Lexicon:
    hashes: Hashes
    offsets: Ints
    text: Bytes  # The text is UTF-8, with a space after each word.

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        text = np.frombuffer(" ".join([*words, ""]).encode(), np.uint8)
        return cls(hash_words(words), np.append(0, np.flatnonzero(text == _SPACE) + 1), text)

    @classmethod
    def concatenate(cls, parts: Sequence["Lexicon"]) -> Self:
        return cls(
            np.concatenate([part.hashes for part in parts]),
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.text for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.hashes)

    def sorted(self) -> tuple["Lexicon", Ids]:
        """Returns the distinct words in the order of their hashes, and each old id's new id."""
        hashes, firsts, new_ids = np.unique(self.hashes, return_index=True, return_inverse=True)
        offsets = offsets_of(np.diff(self.offsets)[firsts])
        text = _gather(self.text, self.offsets, firsts)
        return Lexicon(hashes, offsets, text), new_ids.astype(np.uint32)

    def spell(self, ids: Ids | Ints, lengths: Ints) -> list[bytes]:
        """Cuts the word ids into phrases of the given lengths, and returns each phrase's text."""
        ids = ids.astype(np.int64)
        text = _gather(self.text, self.offsets, ids).tobytes()
        cuts = offsets_of(self.offsets[ids + 1] - self.offsets[ids])[offsets_of(lengths)].tolist()
        return [text[start : end - 1] for start, end in pairwise(cuts)]


@kernel
def _gather(text: Bytes, offsets: Ints, ids: Ints) -> Bytes:
    size = 0
    for word in ids:
        size += offsets[word + 1] - offsets[word]
    gathered, size = np.empty(size, np.uint8), 0
    for word in ids:
        for at in range(offsets[word], offsets[word + 1]):
            gathered[size] = text[at]
            size += 1
    return gathered
