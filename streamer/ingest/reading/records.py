"""Turns a record into its texts. Files, posts, Python and Kafka all come through here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from storage.blocks import blocks_within
from streamer.errors import InputError
from streamer.ingest.reading import fields, payloads
from streamer.ingest.reading.objects import require_record
from streamer.ingest.reading.passages import Passage, words_at_once
from streamer.ingest.reading.problems import Doubt, Problems, Reason, RefusedError
from streamer.ingest.reading.schemas import SchemaRegistry, is_framed
from streamer.ingest.reading.stamps import StampReader
from streamer.ingest.reading.timestamps import read_time
from streamer.ingest.texts import TextColumns, Texts
from streamer.settings import FileFormat, ReadingSettings

GROUP_CHARACTERS = 1 << 16
"""Records are quickest to count in groups of about this size."""


class RecordReader:
    """Reads records as the settings say, and notes its doubts about them in `problems`.

    A record is bytes, a string, a mapping or a list of those.
    """

    def __init__(self, settings: ReadingSettings, registry: SchemaRegistry | None = None) -> None:
        self.settings, self.problems = settings, Problems()
        self.registry = registry or SchemaRegistry(settings.schema_registry)
        self.accepted = 0
        """How many of the records that `read_all` has had gave any text."""
        self._stamps = StampReader(settings, self.problems)
        self._flat_keys = lru_cache(32)(self._find_flat_keys)
        # With both `body` and `body.text`, an object in `body` is read by the second alone.
        self._outer_fields = {path.rpartition(".")[0] for path in settings.text_fields}
        self._is_verbatim = settings.format is FileFormat.TEXT
        try:
            self._time = read_time(settings.time, settings.time_format) if settings.time else None
        except InputError as error:
            raise InputError(f"--time: {error}") from None
        self._source = Texts((), source=settings.source or "").source

    def read(
        self, record: object, place: str, time: int | None = None, source: str = ""
    ) -> list[Texts]:
        """Returns a record's texts. `time` and `source` serve if it and the settings have none."""
        return [self.finish(each, time, source) for each in self.find(record, place)]

    def read_all(
        self,
        records: Iterable[object],
        time: int | None = None,
        source: str = "",
        *,
        characters: int = GROUP_CHARACTERS,
    ) -> Iterator[Texts | TextColumns]:
        """Yields the texts of a program's records, in groups of up to this many characters."""
        for group in blocks_within(self._find_all(records), characters, _length):
            if columns := self.finish_at_once(group, repeat(time), source):
                yield columns
            else:
                yield from (self.finish_or_name(passage, time, source) for passage in group)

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
                hint = self._suggestion(record)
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
        texts = passage.words(self.problems, paragraphs=self.settings.paragraphs)
        if passage.time is not None or self._time is not None:
            time = self._time if passage.time is None else passage.time
        return Texts(texts, time, passage.source or self._source or source)

    def finish_or_name(self, passage: Passage, time: int | None, source: str) -> Texts:
        """Does as `finish` does, but an error names the passage's place."""
        try:
            return self.finish(passage, time, source)
        except RefusedError as error:
            raise RefusedError(f"{passage.place}: {error}", error.reason) from None

    def finish_at_once(
        self, passages: Sequence[Passage], times: Iterable[int | None], source: str
    ) -> TextColumns | None:
        """Does as `finish` does with each passage and time, unless one needs more care."""
        if self.settings.paragraphs or (texts := words_at_once(passages)) is None:
            return None
        times = times if self._time is None else repeat(self._time)
        pairs, source = zip(passages, times, strict=False), self._source or source
        return TextColumns(
            texts,
            [time if each.time is None else each.time for each, time in pairs],
            [each.source or source for each in passages],
        )

    def _find_all(self, records: Iterable[object]) -> Iterator[Passage]:
        """Records without any text are noted, unless all are."""
        first_without = None
        for index, record in enumerate(records):
            require_record(record)
            place = f"texts[{index}]"
            try:
                yield from self.find(record, place)
                self.accepted += 1
            except RefusedError as error:
                placed = RefusedError(f"{place}: {error}", error.reason)
                if error.reason is not Reason.NO_TEXT:
                    raise placed from None
                self.problems.note(error.reason, place, str(error))
                first_without = first_without or placed
        if first_without and not self.accepted:
            raise first_without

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
            for number, passages in enumerate(found if any(found) else (), 1):
                if not passages:
                    self.problems.note(Reason.NO_TEXT, place, f"its item {number} has no text.")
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
        has_time, has_source = keys[1] is not None, keys[2] is not None
        if (has_time and not _is_plain(time)) or (has_source and not _is_plain(source)):
            return None
        return Passage(
            [_whole_characters(text).strip()],
            place,
            self._stamps.time(time, place) if has_time else None,
            self._stamps.source(source, place) if has_source else None,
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
        found = {  # Two paths may lead to one value, as `text` and `Text` do.
            each.trail: each
            for path in self.settings.text_fields
            for each in fields.find(record, path)
            if not (path in self._outer_fields and isinstance(each.value, Mapping))
        }.values()
        if not found:
            return
        times, sources = self._stamps.times(record, place), self._stamps.sources(record, place)
        texts = [self._from_value(value, place) for value, *_ in found]
        for (value, positions, _), passages in zip(found, texts, strict=True):
            if not passages:
                kind = "JSON" if isinstance(value, str) else type(value).__name__
                message = f"its field is not text, but {kind}."
                if not any(texts):
                    raise RefusedError(f"{message} {self._suggestion(record)}", Reason.NO_TEXT)
                self.problems.note(Reason.NO_TEXT, place, message)
            for passage in passages:
                if passage.time is None:
                    passage.time = times.at(positions)
                passage.source = passage.source or sources.at(positions)
                yield passage

    def _from_value(self, value: object, place: str) -> list[Passage]:
        """Reads what a field holds. Chat tools write formatted text as objects with a `text`."""
        is_object = isinstance(value, Mapping)
        pieces = [each.value for each in fields.find(value, "text")] if is_object else [value]
        texts = [text for text in pieces if isinstance(text, str)]
        return [passage for text in texts for passage in self._passages(text, place)]

    def _suggestion(self, record: object) -> str:
        return fields.suggest_field(record, (self.settings.time_path, self.settings.source_path))


def _length(passage: Passage) -> int:
    return 1 + sum(map(len, passage.parts))


def _whole_characters(text: str) -> str:
    """Drops any half of an emoji, which JSON can hold and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="ignore").decode()


def _is_plain(value: object) -> bool:
    return type(value) is int or (type(value) is str and bool(value.strip()))
