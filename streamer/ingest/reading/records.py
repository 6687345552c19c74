"""Turns a record into its texts. Files, posts, Python and Kafka all come through here."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse, groupby
from typing import Any, TypeVar

from streamer.errors import InputError
from streamer.ingest.reading import fields, payloads
from streamer.ingest.reading.objects import require_record
from streamer.ingest.reading.problems import Doubt, Problems, Reason, RefusedError
from streamer.ingest.reading.schemas import SchemaRegistry, is_framed
from streamer.ingest.reading.timestamps import NotATimeError, read_time
from streamer.ingest.texts import Texts
from streamer.settings import FileFormat, ReadingSettings
from streamer.text.cleaning import clean, may_have_markup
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
        self._flat_keys = lru_cache(32)(self._find_flat_keys)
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

    def read_all(
        self, records: Iterable[object], time: int | None = None, source: str = ""
    ) -> Iterator[Texts]:
        """Yields the texts of a program's records. Those without any are noted, unless all are."""
        first_without, any_read = None, False
        for index, record in enumerate(records):
            require_record(record)
            place = f"texts[{index}]"
            try:
                yield from self.read(record, place, time, source)
                any_read = True
            except RefusedError as error:
                placed = RefusedError(f"{place}: {error}", error.reason)
                if error.reason is not Reason.NO_TEXT:
                    raise placed from None
                self.problems.note(error.reason, place, str(error))
                first_without = first_without or placed
        if first_without and not any_read:
            raise first_without

    def find(self, record: object, place: str) -> list[Passage]:
        """Returns the passages of a record, or refuses all of it."""
        if type(record) is dict and (passage := self._from_flat_fields(record, place)):
            return [passage]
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
        texts = self.joined(passage)
        whole = "".join(texts)  # One look at all the texts settles most checks.
        if may_have_markup(whole):
            texts = list(map(clean, texts))
        for text in () if whole.isascii() else filterfalse(str.isascii, texts):
            if _is_unspaced(text):
                message = "words are cut at spaces, so Chinese, Japanese or Thai needs them added."
                self.problems.note(Doubt.UNSPACED, passage.place, message)
        if len(whole) > MAX_MESSAGE_BYTES // 4:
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
        text = _whole_characters(payloads.decode(value, self.settings.encoding))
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

    def _from_flat_fields(self, record: dict[str, object], place: str) -> Passage | None:
        """Reads the commonest record quickly: one text, with plain values beside it."""
        if not (keys := self._flat_keys(tuple(record))):
            return None
        text, time, source = record[keys[0]], record.get(keys[1]), record.get(keys[2])
        if type(text) is not str or text[:1] in payloads.OPENERS:
            return None
        for key, value in ((keys[1], time), (keys[2], source)):
            if key is not None and not (
                type(value) is int or (type(value) is str and value.strip())
            ):
                return None
        return Passage(
            [_whole_characters(text).strip()],
            place,
            None if keys[1] is None else self._read_time(time, place),
            None if keys[2] is None else self._read_source(source, place),
        )

    def _find_flat_keys(self, keys: tuple[str, ...]) -> list[Any] | None:
        """Returns the keys of the text, time and source, unless one is nested or wrongly absent."""
        settings = self.settings
        paths = [*settings.text_fields, settings.time_path, settings.source_path]
        needed = [True, settings.time_field, settings.source_field]
        if len(paths) > len(needed) or any("." in path for path in paths):
            return None
        found = [fields.find_key(keys, path) if path else None for path in paths]
        is_lacking = any(need and key is None for need, key in zip(needed, found, strict=True))
        return None if is_lacking else found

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
            if value[:1] in payloads.OPENERS:
                passages = list(self._passages(value, place))
            else:
                passages = [Passage([_whole_characters(value).strip()], place)]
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
        values = {}
        for value, positions in found:
            if not isinstance(value, str) or value.strip():
                values[positions] = read(value, place)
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
        name = _source_name(str(value), is_named) if isinstance(value, str | int) else None
        if name is not None:
            return name
        message = (
            f"the field {self.settings.source_path!r} is not a short name on one line. "
            "Name another with --source-field, or none with --source-field ''."
        )
        if is_named:
            raise RefusedError(message, Reason.BAD_SOURCE)
        self.problems.note(Doubt.NO_SOURCE, place, f"it got the default source, since {message}")
        return None


@lru_cache(64)
def _source_name(written: str, is_named: bool) -> str | None:
    name = clean(written).strip()
    if is_named or not _LIKE_A_SENTENCE.match(name):
        with suppress(InputError):
            return Texts((), source=name).source
    return None


def _nearest(values: dict[tuple[int, ...], T | None], positions: tuple[int, ...]) -> T | None:
    """Returns the value of the innermost list item that holds a text, or the record's first."""
    if not values:
        return None
    for depth in range(len(positions), -1, -1):
        if positions[:depth] in values:
            return values[positions[:depth]]
    return None if positions else next(iter(values.values()))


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
