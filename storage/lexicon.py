"""Holds the distinct words of one segment, or the names of its sources.

A word's id is the rank of its hash within the segment, so the store needs no shared vocabulary.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from storage.arrays import Bytes, Hashes, Ids, Ints, kernel, offsets_of
from storage.phrases import hash_words


@dataclass(frozen=True)
class Lexicon:
    hashes: Hashes
    offsets: Ints
    text: Bytes  # The text is UTF-8, with a space after each word.

    @classmethod
    def of(cls, words: Sequence[str], separator: str = " ") -> Self:
        text = np.frombuffer(separator.join([*words, ""]).encode(), np.uint8)
        offsets = np.append(0, np.flatnonzero(text == ord(separator)) + 1)
        return cls(hash_words(words), offsets, text)

    @classmethod
    def of_names(cls, names: Sequence[str]) -> Self:
        """Lists names, which may hold spaces. Each is followed by a line feed instead."""
        return cls.of(names, "\n")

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
        _, firsts, new_ids = np.unique(self.hashes, return_index=True, return_inverse=True)
        return self._take(firsts), new_ids.astype(np.uint32)

    def keeping(self, ids: Ids | Ints) -> tuple["Lexicon", Ids]:
        """Returns only the words with these ids, in their old order, and the same ids in that."""
        used = np.zeros(len(self), bool)
        used[ids] = True
        new_ids = (np.cumsum(used) - 1).astype(np.uint32)
        return self._take(np.flatnonzero(used)), new_ids[ids]

    def words(self, ids: Ids | Ints) -> list[str]:
        return [text.decode() for text in self.spell(ids, np.ones(len(ids), np.int64))]

    def spell(self, ids: Ids | Ints, lengths: Ints) -> list[bytes]:
        """Cuts the word ids into phrases of the given lengths, and returns each phrase's text."""
        ids = ids.astype(np.int64)
        text = _gather(self.text, self.offsets, ids).tobytes()
        cuts = offsets_of(self.offsets[ids + 1] - self.offsets[ids])[offsets_of(lengths)].tolist()
        return [text[start : end - 1] for start, end in pairwise(cuts)]

    def _take(self, ids: Ints) -> "Lexicon":
        offsets = offsets_of(np.diff(self.offsets)[ids])
        return Lexicon(self.hashes[ids], offsets, _gather(self.text, self.offsets, ids))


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
