"""Compares files by the fingerprints of their lines: short hashes that hold no text."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence

import numpy as np
from mmh3 import mmh3_x64_128_uintdigest
from numpy.typing import NDArray

from streamer.ingest.reading.passages import Passage

Prints = NDArray[np.uint64]
Mask = NDArray[np.bool_]

_BYTES = 6
_MASK = (1 << 8 * _BYTES) - 1
_RUN_LENGTHS = (1, 4, 16)
_ODD = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(parts: Iterable[str], time: int | None, source: str | None) -> list[int]:
    """Hashes each part with its record's own time and source, which make a repeat a new text."""
    stamp = _stamp(time, source)
    return [mmh3_x64_128_uintdigest(part.encode() + stamp, 0) & _MASK for part in parts]


def fingerprints_of(passages: Iterable[Passage]) -> list[int]:
    return [
        mmh3_x64_128_uintdigest(part.encode() + _stamp(each.time, each.source), 0) & _MASK
        for each in passages
        for part in each.parts
    ]


def _stamp(time: int | None, source: str | None) -> bytes:
    return b"" if time is None and source is None else f"\0{time} {source}".encode()


def pack(prints: Sequence[int]) -> str:
    rows = np.array(prints, "<u8").view(np.uint8).reshape(-1, 8)
    return b64encode(rows[:, :_BYTES].tobytes()).decode()


def unpack(packed: str) -> Prints:
    rows = np.frombuffer(b64decode(packed), np.uint8).reshape(-1, _BYTES)
    return np.pad(rows, ((0, 0), (0, 8 - _BYTES))).view("<u8").ravel()


def common_start(old: Prints, new: Prints) -> int:
    size = min(len(old), len(new))
    differs = old[:size] != new[:size]
    return int(differs.argmax()) if differs.any() else size


def among(new: Prints, old: Prints) -> Mask:
    """Marks the new lines that the old ones account for. Each old line accounts for one."""
    start = common_start(old, new)
    old, order = np.sort(old[start:]), np.argsort(new[start:], kind="stable")
    rest = new[start:][order]
    repeats = np.arange(len(rest)) - np.searchsorted(rest, rest)
    known = np.ones(len(new), np.bool_)
    copies = np.searchsorted(old, rest, "right") - np.searchsorted(old, rest)
    known[start + order] = repeats < copies
    return known


def likeness(old: Prints, new: Prints) -> float:
    """Returns the share of the shorter file that is also in the other, and not by chance.

    Logs repeat a few lines for ever, so a line that both hold proves little. A shared start or end
    does, and so does a run of lines that each holds just once: by chance, under 37% are.
    """
    size = min(len(old), len(new))
    shared = common_start(old, new) + common_start(old[::-1], new[::-1])
    for length in _RUN_LENGTHS:
        if shared < size and length <= size:
            runs = _single_runs(old, length), _single_runs(new, length)
            shared = max(shared, len(np.intersect1d(*runs, assume_unique=True)))
    return min(shared / size, 1) if size else 0


def shared_in_order(old: Prints, new: Prints) -> int:
    """Counts the lines that each file holds just once, unless chance could explain their order."""
    shared = np.intersect1d(_single_runs(old, 1), _single_runs(new, 1), assume_unique=True)
    in_old, in_new = old[np.isin(old, shared)], new[np.isin(new, shared)]
    return len(shared) if np.array_equal(in_old, in_new) else 0


def overlap(old: Prints, new: Prints) -> int:
    """Counts the lines that both end the old file and start the new, as when a window slides."""
    starts = np.flatnonzero(old == new[0])
    tail = old[starts[0] :] if len(starts) == 1 else old[:0]
    return len(tail) if common_start(tail, new) == len(tail) else 0


def _single_runs(prints: Prints, length: int) -> Prints:
    runs = np.zeros(len(prints) - length + 1, np.uint64)
    for at in range(length):
        runs = runs * _ODD + prints[at : at + len(runs)]
    values, counts = np.unique(runs, return_counts=True)
    single: Prints = values[counts == 1]
    return single
