"""Reads the messages of a sentences topic, and writes those that carry posts and files."""

import logging
import time
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from storage.times import LATEST
from streamer.errors import InputError
from streamer.ingest.reading.problems import Reason, RefusedError
from streamer.ingest.reading.records import RecordReader
from streamer.ingest.texts import TextColumns, Texts
from streamer.settings import ReadingSettings
from streamer.text.limits import MAX_MESSAGE_BYTES

log = logging.getLogger(__name__)

ALREADY_READ = ("streamer-texts", b"1")
"""This header marks texts that were read where they came in, so no node's settings change them."""

_SECONDS_BETWEEN_LOGS = 60.0


class _Packed(BaseModel):
    text: list[str]
    time: int | None = None
    source: str = ""


_PACKS = TypeAdapter(list[_Packed])


def encode_texts(batches: Sequence[Texts]) -> bytes:
    """Returns the value of a message with the header `ALREADY_READ`."""
    packs = [
        _Packed(text=[text for each in group for text in each.texts], time=moment, source=source)
        for (moment, source), group in groupby(batches, attrgetter("time", "source"))
    ]
    return _PACKS.dump_json(packs, exclude_defaults=True)


class MessageReader:
    """Finds the texts of Kafka's records, and logs what was wrong with them."""

    def __init__(self, settings: ReadingSettings, *, limit: int = MAX_MESSAGE_BYTES) -> None:
        self._reader, self._limit = RecordReader(settings), limit
        # What this one doubts is read again one by one, so that each problem has its place.
        self._hasty_reader = RecordReader(settings, self._reader.registry)
        self._next_log: dict[str, float] = {}

    def read(self, record: Any) -> list[Texts]:
        """Returns a record's texts, which by default have its timestamp and its topic's name."""
        stamp = _stamp(record)
        if record.value is None:
            raise RefusedError("it has no value.", Reason.NULL)
        if record.headers and ALREADY_READ in record.headers:
            return _decode_texts(record.value, stamp, record.topic)
        if len(record.value) > self._limit:
            message = "it is over 1 MiB. `streamer dead-letters replay` sends it in parts."
            raise RefusedError(message, Reason.TOO_LARGE)
        return self._reader.read(record.value, _place(record), stamp, record.topic)

    def read_at_once(self, records: Sequence[Any]) -> TextColumns | None:
        """Reads one topic's records together, if each is one plain text with no header."""
        if not all(
            each.value is not None and not each.headers and len(each.value) <= self._limit
            for each in records
        ):
            return None
        try:
            found = [self._hasty_reader.find(each.value, "") for each in records]
        except RefusedError:
            found = []
        if self._hasty_reader.problems.counts or set(map(len, found)) != {1}:
            self._hasty_reader.problems.counts.clear()
            return None
        passages = [passage for [passage] in found]
        return self._reader.finish_at_once(passages, map(_stamp, records), records[0].topic)

    def note_refusal(self, record: Any, error: RefusedError) -> None:
        self._reader.problems.note(error.reason, _place(record), str(error))

    def log_problems(self) -> None:
        """Logs a line for each kind of problem, at most once a minute, with how often it came."""
        problems, moment = self._reader.problems, time.monotonic()
        for kind in list(problems.counts):
            if moment >= self._next_log.get(kind, 0):
                log.warning("%s", problems.take(kind))
                self._next_log[kind] = moment + _SECONDS_BETWEEN_LOGS


def _decode_texts(value: bytes, stamp: int | None, topic: str) -> list[Texts]:
    try:
        packs = _PACKS.validate_json(value)
        if any(len(text.encode()) > MAX_MESSAGE_BYTES for each in packs for text in each.text):
            raise InputError
        return [
            Texts(each.text, stamp if each.time is None else each.time, each.source or topic)
            for each in packs
        ]
    except (ValidationError, InputError):
        message = f"it has the header {ALREADY_READ[0]}, which only Streamer's own messages may."
        raise RefusedError(message) from None


def _stamp(record: Any) -> int | None:
    microseconds: int = record.timestamp * 1000
    return microseconds if 0 <= microseconds <= LATEST else None


def _place(record: Any) -> str:
    return f"{record.topic}/{record.partition}/{record.offset}"
