"""Writes a segment to a file and maps it back into memory. docs/storage.md gives the layout."""

import mmap
import os
import time
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

import numpy as np
from crc32c import crc32c

from storage.capitals import Capitals
from storage.errors import DamagedStoreError
from storage.lexicon import Lexicon
from storage.manifest import SegmentEntry
from storage.segment import Segment
from storage.stamps import Stamps

SUFFIX = ".segment"
_HEADER = np.dtype([("words", "<u8"), ("tokens", "<u8"), ("text", "<u8"), ("annotation", "<u8")])
_ALIGNMENT = 8


def write_segment(folder: Path, segment: Segment) -> SegmentEntry:
    """Writes a segment to a synced file, which joins the store only when a commit lists it."""
    lexicon = segment.lexicon
    sizes = (len(lexicon), len(segment.tokens), len(lexicon.text), segment.annotations.shape[1])
    arrays = [
        np.array([sizes], _HEADER),
        lexicon.hashes,
        lexicon.offsets,
        segment.word_starts,
        segment.tokens,
        segment.positions,
        segment.annotations,
        lexicon.text,
    ]
    for column in _columns(segment):
        padding = -sum(array.nbytes for array in arrays) % _ALIGNMENT
        arrays += [np.zeros(padding, "u1"), np.array([column.itemsize, len(column)], "<u8"), column]
    path, checksum = folder / f"{uuid4().hex}{SUFFIX}", 0
    with path.open("xb") as file:
        for array in arrays:
            raw = array.ravel().view(np.uint8).data
            file.write(raw)
            checksum = crc32c(raw, checksum)
        file.flush()
        os.fsync(file.fileno())
    sync(folder)
    now = time.time()
    return SegmentEntry(
        name=path.name,
        size=path.stat().st_size,
        checksum=checksum,
        tokens=segment.token_count,
        sentences=segment.sentence_count,
        oldest=now,
        newest=now,
        first_time=segment.stamps.first_time,
        last_time=segment.stamps.last_time,
    )


def map_segment(folder: Path, entry: SegmentEntry) -> Segment:
    """Maps a segment's file into memory after testing its checksum, as kernels trust its data."""
    path = folder / entry.name
    with path.open("rb") as file:
        checksum = 0
        while block := file.read(1 << 20):
            checksum = crc32c(block, checksum)
        if checksum != entry.checksum or file.tell() != entry.size:
            raise DamagedStoreError(f"{path} is damaged. Restore the store from a backup.")
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def take(dtype: np.dtype | str, count: int) -> np.ndarray:
        array = np.frombuffer(mapped, dtype, count, mapped.tell())
        mapped.seek(array.nbytes, os.SEEK_CUR)
        return array

    words, tokens, text, annotation = take(_HEADER, 1).item()
    hashes, offsets = take("<u8", words), take("<i8", words + 1)
    word_starts, ids, positions = take("<u4", words + 1), take("<u4", tokens), take("<u4", tokens)
    annotations = take("u1", tokens * annotation).reshape(tokens, annotation)
    lexicon = Lexicon(hashes, offsets, take("u1", text))
    columns = []
    while mapped.tell() < entry.size:
        take("u1", -mapped.tell() % _ALIGNMENT)
        width, count = take("<u8", 2).tolist()
        columns.append(take(f"<u{width}", count))
    if columns:
        capitals, stamps = _from_columns(*columns)
    else:  # The file was written in format 1.
        capitals = Capitals.none(tokens)
        stamps = Stamps.uniform(entry.first_time, tokens - 1, entry.sentences)
    return Segment(lexicon, ids, positions, word_starts, annotations, capitals, stamps)


def _columns(segment: Segment) -> Iterator[np.ndarray]:
    capitals, stamps, names = segment.capitals, segment.stamps, segment.stamps.source_names
    yield np.array([stamps.first_time, stamps.tick], "<i8")
    yield stamps.continues
    yield from (stamps.ticks, stamps.sources, stamps.lengths, stamps.sentences)
    yield from (names.hashes, names.offsets, names.text)
    yield from (capitals.marks, capitals.positions, capitals.patterns)


def _from_columns(
    clock: np.ndarray, continues: np.ndarray, *rest: np.ndarray
) -> tuple[Capitals, Stamps]:
    first_time, tick = clock.view("<i8").tolist()
    ticks, sources, lengths, sentences, hashes, offsets, text, *capitals = rest
    names = Lexicon(hashes, offsets.view("<i8"), text)
    stamps = Stamps(first_time, tick, ticks, sources, lengths, sentences, names, continues)
    return Capitals(*capitals), stamps


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
