"""Lets kafka-python read a record whose header's name is not UTF-8.

Brokers accept such records, and the unpatched client could never read past one.
"""

from typing import Any

from kafka.record.default_records import DefaultRecordBatch


class _Lenient(bytearray):
    def __getitem__(self, place: Any) -> Any:
        part = super().__getitem__(place)
        return _Lenient(part) if isinstance(place, slice) else part

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


_read_strictly = DefaultRecordBatch._read_msg


def _read(batch: Any) -> Any:
    try:
        return _read_strictly(batch)
    except UnicodeDecodeError:
        batch._buffer = _Lenient(batch._buffer)
        return _read_strictly(batch)


def tolerate_bad_header_names() -> None:
    DefaultRecordBatch._read_msg = _read
