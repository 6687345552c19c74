"""Loads a word-aligned parallel corpus into arrays of word ids and links."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from storage.arrays import Ints, offsets_of
from streamer.rules.extraction.shards import LINKS
from streamer.rules.extraction.workspace import Workspace
from streamer.rules.word_alignment import align_words


class RaggedArray(NamedTuple):
    """Stores all sentences' values end to end, with the offset at which each sentence starts."""

    values: NDArray[Any]
    offsets: Ints

    def of(self, sentence: int) -> NDArray[Any]:
        return self.values[self.offsets[sentence] : self.offsets[sentence + 1]]


@dataclass(frozen=True)
class ParallelCorpus:
    english: RaggedArray
    foreign: RaggedArray
    links: RaggedArray
    """Each row pairs the position of an English word with that of its foreign translation."""
    vocabulary: list[str]
    """An English word's id is its index in this list."""

    @classmethod
    def load(cls, shards: Sequence[Path], alignment: Path | None) -> "ParallelCorpus":
        """Reads the shards, with the word links of `alignment` if given, or else their own."""
        english, vocabulary = _encode(_read(shards, "english"))
        foreign, _ = _encode(_read(shards, "foreign"))
        links = _read([alignment] if alignment else shards, "links")
        rows = pc.list_flatten(links).to_numpy().reshape(-1, 2)
        return cls(
            english,
            foreign,
            RaggedArray(rows.copy(), _offsets(links) // 2),
            vocabulary.to_pylist(),
        )


def align_shards(shards: Sequence[Path], workspace: Workspace) -> Path:
    names = [shard.name for shard in shards]
    return workspace.step("links.parquet", names, partial(_write_links, shards))


def _write_links(shards: Sequence[Path], path: Path) -> None:
    def sentences(side: str) -> Iterator[list[str]]:
        return (words for shard in shards for words in _read([shard], side).to_pylist())

    aligned = align_words(sentences("english"), sentences("foreign"))
    flat = ([end for link in sorted(links) for end in link] for links in aligned)
    pq.write_table(pa.table({"links": pa.array(flat, LINKS)}), path)


def _read(paths: Sequence[Path], column: str) -> pa.ChunkedArray:
    return pa.concat_tables(pq.read_table(path, columns=[column]) for path in paths)[column]


def _encode(sentences: pa.ChunkedArray) -> tuple[RaggedArray, pa.Array]:
    words = pc.list_flatten(sentences)
    vocabulary = pc.unique(words)
    ids = pc.index_in(words, vocabulary).to_numpy().astype(np.int32)
    return RaggedArray(ids, _offsets(sentences)), vocabulary


def _offsets(lists: pa.ChunkedArray) -> Ints:
    return offsets_of(pc.list_value_length(lists).to_numpy())
