"""Writes a segment to a file and maps it back into memory. docs/storage.md gives the layout."""

import mmap
import os
import time
from pathlib import Path
from uuid import uuid4

import numpy as np
from crc32c import crc32c

from storage.errors import DamagedStoreError
from storage.lexicon import Lexicon
from storage.manifest import SegmentEntry
from storage.segment import Segment

SUFFIX = ".segment"
_HEADER = np.dtype([("words", "<u8"), ("tokens", "<u8"), ("text", "<u8"), ("annotation", "<u8")])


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
    return Segment(lexicon, ids, positions, word_starts, annotations)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
