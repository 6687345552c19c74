"""Turns a record into its texts. Files, posts, Python and Kafka all come through here."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from streamer.errors import InputError
from streamer.ingest.reading import fields, payloads
from streamer.ingest.reading.problems import Doubt, Problems, Reason, RefusedError
from streamer.ingest.reading.schemas import SchemaRegistry, is_framed
from streamer.ingest.reading.timestamps import NotATimeError, read_time
from streamer.ingest.texts import Texts
from streamer.settings import FileFormat, ReadingSettings
from streamer.text.cleaning import clean
from streamer.text.limits import MAX_MESSAGE_BYTES
from streamer.text.sentences import split_sentences

T = TypeVar("T")

# These are the scripts of Thai, Lao, Burmese, Khmer, Japanese and Chinese.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{4,}")
_BREAK_IN_A_WORD = re.compile(r"(?<=\w[-—])\n|(?<=\w--)\n")
# A field that only happens to be called `source` may hold a sentence, such as one to translate.
_LIKE_A_SENTENCE = re.compile(r"(?:\S++\s++){2,}+\S*[.!?]$|(?:\S++\s++){8}")


@dataclass(slots=True)
class Passage:
    """Holds texts as they stand in a record or a file, with the record's own time and source."""

    parts: list[str]
    place: str
    """How a message names the record, such as by its file and line."""
    time: int | None = None
    source: str | None = None
    is_wrapped: bool = False
    """Whether the parts are the lines of one paragraph."""


class RecordReader:
    """Reads records as the settings say, and notes its doubts about them in `problems`.

    A record is bytes, a string, a mapping or a list of those.
    """

    def __init__(self, settings: ReadingSettings) -> None:
        self.settings, self.problems = settings, Problems()
        self.registry = SchemaRegistry(settings.schema_registry)
        self._is_verbatim = settings.format is FileFormat.TEXT
        try:
            self._time = read_time(settings.time, settings.time_format) if settings.time else None
        except InputError as error:
            raise InputError(f"--time: {error}") from None
        self._source = Texts((), source=settings.source or "").source

    def apart(self) -> "RecordReader":
        """Returns the same reader with problems of its own, for a reading that is not reported."""
        other = copy(self)
        other.problems = Problems()
        return other

    def read(
        self, record: object, place: str, time: int | None = None, source: str = ""
    ) -> list[Texts]:
        """Returns a record's texts. `time` and `source` serve if it and the settings have none."""
        return [self.finish(each, time, source) for each in self.find(record, place)]

    def find(self, record: object, place: str) -> list[Passage]:
        """Returns the passages of a record, or refuses all of it."""
        if isinstance(record, RefusedError):  # A file's reader could not make out this record.
            raise record
        if isinstance(record, bytes):
            record = self._decode(record)
        if isinstance(record, str) and record[:1] not in payloads.OPENERS:
            return [Passage([record.strip()], place)]
        try:
            passages = list(self._passages(record, place))
            if not passages:
                names = " or ".join(map(repr, self.settings.text_fields))
                hint = fields.suggest_field(record)
                raise RefusedError(f"there is no field {names} with text. {hint}", Reason.NO_TEXT)
        except RecursionError as error:
            raise payloads.broken_json(error) from None
        return passages

    def find_or_note(self, record: object, place: str) -> list[Passage]:
        """Finds the passages of a file's record, and passes over one that has no text to give.

        A bad time or source is an error, since an option can mend it before it counts.
        """
        try:
            return self.find(record, place)
        except RefusedError as error:
            if error.reason in (Reason.BAD_TIME, Reason.BAD_SOURCE):
                raise InputError(f"{place}: {error}") from None
            self.problems.note(error.reason, place, str(error))
            return []

    def finish(self, passage: Passage, time: int | None = None, source: str = "") -> Texts:
        """Makes a passage ready to count: its words alone, with the time and source that apply."""
        texts = list(map(clean, self.joined(passage)))
        for text in texts:
            if not text.isascii() and _is_unspaced(text):
                message = "words are cut at spaces, so Chinese, Japanese or Thai needs them added."
                self.problems.note(Doubt.UNSPACED, passage.place, message)
        if texts and max(map(len, texts)) > MAX_MESSAGE_BYTES // 4:
            texts = [part for text in texts for part in _within_limit(text)]
        if passage.time is not None or self._time is not None:
            time = self._time if passage.time is None else passage.time
        return Texts(texts, time, passage.source or self._source or source)

    def joined(self, passage: Passage) -> list[str]:
        """Returns a passage's texts, with the lines of each wrapped paragraph joined."""
        if passage.is_wrapped:
            return [_BREAK_IN_A_WORD.sub("", "\n".join(passage.parts)).replace("\n", " ")]
        if not self.settings.paragraphs:
            return passage.parts
        return list(map(join_paragraphs, passage.parts))

    def _decode(self, value: bytes) -> object:
        if is_framed(value, self.settings.encoding):
            return self.registry.decode(value)
        text = payloads.decode(value, self.settings.encoding)
        if self._is_verbatim:
            return text
        payloads.refuse_binary(text)
        record = payloads.unpack(text, is_message=True)
        return _whole_characters(record) if isinstance(record, str) and record != text else record

    def _passages(self, record: object, place: str) -> Iterator[Passage]:
        if isinstance(record, str):
            if self._is_verbatim or (inner := self._unpack(record, place)) is record:
                yield Passage([_whole_characters(record).strip()], place)
            else:
                yield from self._passages(inner, place)
        elif isinstance(record, Mapping):
            yield from self._from_fields(record, place)
        elif isinstance(record, list | tuple):
            found = [list(self._passages(item, place)) for item in record]
            for number, passages in enumerate(found, 1):
                if not passages and any(found):
                    message = f"its item {number} has no text."
                    self.problems.note(Reason.NO_TEXT, place, message)
                yield from passages

    def _unpack(self, text: str, place: str) -> object:
        """Opens any JSON in what was given as a text. Unlike a message, it may only quote some."""
        try:
            return payloads.unpack(text)
        except RefusedError as error:
            if error.reason is not Reason.BROKEN_JSON:
                raise
            self.problems.note(Doubt.LIKE_JSON, place, "it is broken JSON, and counted as text.")
            return text

    def _from_fields(self, record: Mapping[str, object], place: str) -> Iterator[Passage]:
        settings = self.settings
        found = [each for path in settings.text_fields for each in fields.find(record, path)]
        if not found:
            return
        times = self._values(record, settings.time_path, self._read_time, place, Doubt.NO_TIME)
        sources = self._values(
            record, settings.source_path, self._read_source, place, Doubt.NO_SOURCE
        )
        for value, positions in found:
            if not isinstance(value, str):
                raise RefusedError(
                    f"its field is not text, but {type(value).__name__}. "
                    + fields.suggest_field(record),
                    Reason.NO_TEXT,
                )
            passages = list(self._passages(value, place))
            if not passages:
                message = f"its field holds JSON, not text. {fields.suggest_field(record)}"
                raise RefusedError(message, Reason.NO_TEXT)
            for passage in passages:
                if passage.time is None:
                    passage.time = _nearest(times, positions)
                passage.source = passage.source or _nearest(sources, positions)
                yield passage

    def _values(
        self,
        record: object,
        path: str,
        read: Callable[[object, str], T | None],
        place: str,
        doubt: Doubt,
    ) -> dict[tuple[int, ...], T | None]:
        """Reads the times or sources at a path, by their positions in the record's lists."""
        found = fields.find(record, path) if path else ()
        values = {
            positions: read(value, place)
            for value, positions in found
            if not isinstance(value, str) or value.strip()
        }
        if not values and path and path in (self.settings.time_field, self.settings.source_field):
            self.problems.note(doubt, place, f"it has no field {path!r}, so it got the default.")
        return values

    def _read_time(self, value: object, place: str) -> int | None:
        settings = self.settings
        is_named = bool(settings.time_field or settings.time_format)
        try:
            return read_time(value, settings.time_format, is_time=is_named)
        except InputError as error:
            message = f"the field {settings.time_path!r}: {error}"
            if not is_named:
                message += " If it is not the text's time, use --time-field '' or name another."
            if is_named or not isinstance(error, NotATimeError):
                raise RefusedError(message, Reason.BAD_TIME) from None
            self.problems.note(Doubt.NO_TIME, place, f"it got the default time. See {message}")
            return None

    def _read_source(self, value: object, place: str) -> str | None:
        is_named = bool(self.settings.source_field)
        if isinstance(value, str | int):
            name = clean(str(value)).strip()
            if is_named or not _LIKE_A_SENTENCE.match(name):
                with suppress(InputError):
                    return Texts((), source=name).source
        message = (
            f"the field {self.settings.source_path!r} is not a short name on one line. "
            "Name another with --source-field, or none with --source-field ''."
        )
        if is_named:
            raise RefusedError(message, Reason.BAD_SOURCE)
        self.problems.note(Doubt.NO_SOURCE, place, f"it got the default source, since {message}")
        return None


def _nearest(values: dict[tuple[int, ...], T | None], positions: tuple[int, ...]) -> T | None:
    """Returns the value of the innermost list item that holds a text, or the record's first."""
    for depth in range(len(positions), -1, -1):
        if positions[:depth] in values:
            return values[positions[:depth]]
    return None if positions else next(iter(values.values()), None)


def _whole_characters(text: str) -> str:
    """Drops any half of an emoji, which JSON can hold and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="ignore").decode()


def _is_unspaced(text: str) -> bool:
    return 3 * sum(map(len, _UNSPACED.findall(text))) > len(text)


def join_paragraphs(text: str) -> str:
    groups = groupby(map(str.strip, text.splitlines()), key=bool)
    return "\n".join(" ".join(lines) + " " if filled else "" for filled, lines in groups).strip()


def _within_limit(text: str) -> list[str]:
    """Cuts a text that is too long to count, such as a whole book, into its sentences."""
    if len(text.encode(errors="ignore")) <= MAX_MESSAGE_BYTES:
        return [text]
    sentences = split_sentences(text)
    if any(len(each.encode(errors="ignore")) > MAX_MESSAGE_BYTES for each in sentences):
        raise RefusedError("a sentence may hold 1 MiB at most.", Reason.TOO_LARGE)
    return sentences
