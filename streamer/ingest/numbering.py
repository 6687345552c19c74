"""Gives each distinct run of bytes a number, without making a Python object of each."""

import numpy as np

from storage.arrays import AHEAD, Bytes, Hashes, Ids, Ints, inline_kernel, kernel, mix, prefetch

LINE_END = 0
"""A line feed has this number."""

_LINE_FEED, _SPACE = b"\n "
_ENTRY = np.dtype([("key", np.uint64), ("number", np.uint64)])


class Numbering:
    """Numbers the runs between spaces or line feeds from 1 up, and knows each by a 64-bit hash."""

    def __init__(self) -> None:
        self._table = np.zeros(1 << 10, _ENTRY)
        self._size = 1

    def number(self, text: bytes) -> tuple[Ids, bytes]:
        """Returns the number of each run and line feed, and the new runs with a space after each.

        The text must end with a space or a line feed.
        """
        padded = np.frombuffer(text + bytes(8), np.uint8)
        octets = np.ndarray(len(text), np.uint64, padded, strides=(1,))  # One starts at each byte.
        ends = np.flatnonzero((padded == _SPACE) | (padded == _LINE_FEED))
        keys = _hash_runs(octets, ends)
        if 3 * len(self._table) < (needed := 4 * (self._size + len(keys))):
            self._table = _moved(self._table, np.zeros(2 << (needed // 3).bit_length(), _ENTRY))
        numbers, new, self._size = _number_runs(padded, ends, keys, self._table, self._size)
        return numbers, new.tobytes()


@kernel
def _hash_runs(octets: Hashes, ends: Ints) -> Hashes:
    keys, start = np.empty(len(ends), np.uint64), 0
    for run, end in enumerate(ends):
        key = np.uint64(end - start)
        while end - start > 8:
            key, start = mix(key, octets[start]), start + 8
        keys[run] = mix(key, octets[start] << np.uint64((64 - 8 * (end - start)) & 63))
        start = end + 1
    return keys


@inline_kernel
def _find_slot(table: np.ndarray, key: np.uint64) -> int:
    """Returns the slot that holds the key, or the empty one where it belongs."""
    mask = len(table) - 1
    slot = int(np.int64(key) & mask)
    while table[slot]["key"] != key and table[slot]["number"]:
        slot = (slot + 1) & mask
    return slot


@kernel
def _moved(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    for entry in old:
        if entry["number"]:
            new[_find_slot(new, entry["key"])] = entry
    return new


@kernel
def _number_runs(
    text: Bytes, ends: Ints, keys: Hashes, table: np.ndarray, size: int
) -> tuple[Ids, Bytes, int]:
    numbers, new = np.empty(2 * len(ends), np.uint32), np.empty(len(text), np.uint8)
    count = written = start = 0
    for run, key in enumerate(keys):
        prefetch(table, np.int64(keys[min(run + AHEAD, len(keys) - 1)]) & (len(table) - 1))
        end = ends[run]
        if start < end:
            entry = table[_find_slot(table, key)]
            if not entry["number"]:
                entry["key"], entry["number"], size = key, size, size + 1
                for at in range(start, end + 1):
                    new[written], written = text[at] if at < end else _SPACE, written + 1
            numbers[count], count = entry["number"], count + 1
        numbers[count] = LINE_END  # This is overwritten unless a line ends here.
        count += text[end] == _LINE_FEED
        start = end + 1
    return numbers[:count], new[:written], size
