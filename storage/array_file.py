"""Saves named arrays in one file, and maps them back so that all readers share their memory.

The file has a line of JSON that lists the arrays, then each array's bytes, and then a checksum.
"""

import json
import mmap
from collections.abc import Mapping
from math import prod
from pathlib import Path
from typing import BinaryIO

import numpy as np
from crc32c import crc32c

_ALIGNMENT, _CHECKSUM_BYTES = 64, 4


def write_arrays(file: BinaryIO, arrays: Mapping[str, np.ndarray]) -> None:
    listed = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    header, checksum = np.frombuffer(f"{json.dumps(listed)}\n".encode(), np.uint8), 0
    for array in (header, *arrays.values()):
        for raw in (array.ravel().view(np.uint8).data, bytes(-array.nbytes % _ALIGNMENT)):
            file.write(raw)
            checksum = crc32c(raw, checksum)
    file.write(checksum.to_bytes(_CHECKSUM_BYTES))


def map_arrays(path: Path, *, verify: bool) -> dict[str, np.ndarray]:
    """Maps a file's arrays. A change to one stays in this process."""
    with path.open("rb") as file:
        return read_arrays(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY), verify=verify)


def read_arrays(content: bytes | mmap.mmap, *, verify: bool) -> dict[str, np.ndarray]:
    """Raises `ValueError` if the content is cut short or, with `verify`, damaged in any way."""
    body, checksum = memoryview(content)[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
    if verify and crc32c(body) != int.from_bytes(checksum):
        raise ValueError("The checksum is wrong.")
    arrays, end = {}, content.find(b"\n") + 1
    for name, (dtype, shape) in json.loads(content[:end]).items():
        end += -end % _ALIGNMENT
        arrays[name] = np.frombuffer(body, dtype, prod(shape), end).reshape(shape)
        end += arrays[name].nbytes
    return arrays
