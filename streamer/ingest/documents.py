"""The texts in a file: its lines or paragraphs, or a field of its JSON Lines or its table."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from pathlib import Path

from pydantic_core import from_json

from streamer.errors import InputError, LimitError
from streamer.limits import MAX_MESSAGE_BYTES
from streamer.settings import FileFormat, FileSettings

_SUFFIXES = {
    ".jsonl": FileFormat.JSONL,
    ".ndjson": FileFormat.JSONL,
    ".json": FileFormat.JSONL,
    ".csv": FileFormat.CSV,
    ".tsv": FileFormat.TSV,
}
_HEADER_LINES = 30
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


def read_texts(path: Path, lines: Iterable[str], settings: FileSettings) -> Iterator[str]:
    """Stripped, and never empty."""
    lines, head = iter(lines), []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    if not head or not head[-1].strip():
        return iter(())
    lines, field = chain(head, lines), settings.field or "text"
    match kind := settings.format or _format(path, head[-1], settings):
        case FileFormat.TEXT:
            texts = _paragraphs(path, lines) if settings.paragraphs else lines
        case FileFormat.JSONL:
            texts = _json_texts(path, lines, field)
        case _:
            texts = _table_texts(path, lines, field, kind)
    if settings.paragraphs and kind is not FileFormat.TEXT:
        texts = ("\n".join(_paragraphs(path, text.splitlines())) for text in texts)
    return filter(None, map(str.strip, texts))


def _format(path: Path, first_line: str, settings: FileSettings) -> FileFormat:
    if _json_object(first_line) is not None:
        return FileFormat.JSONL
    named = [
        _SUFFIXES[suffix] for suffix in map(str.lower, path.suffixes[-2:]) if suffix in _SUFFIXES
    ]
    return named[0] if named else FileFormat.CSV if settings.field else FileFormat.TEXT


def _paragraphs(path: Path, lines: Iterable[str]) -> Iterator[str]:
    for filled, group in groupby(map(str.strip, lines), key=bool):
        paragraph = bytearray()
        for line in group if filled else ():
            paragraph += f"{line} ".encode()
            if len(paragraph) > MAX_MESSAGE_BYTES:
                raise LimitError(f"{path}: a paragraph is over 1 MiB. Empty lines end paragraphs.")
        yield paragraph.decode()


def _json_object(line: str) -> dict[str, object] | None:
    try:
        value = from_json(line)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _json_texts(path: Path, lines: Iterable[str], field: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if (fields := _json_object(line)) is None:
            raise InputError(f"{path}, line {number}: JSON Lines needs one whole object a line.")
        if (column := _find(list(fields), field)) is None:
            raise InputError(f"{path}, line {number}: no field {field!r}. Name one with --field.")
        if not isinstance(text := list(fields.values())[column], str | None):
            raise InputError(f"{path}, line {number}: the field {field!r} is not text.")
        yield text or ""


def _find(names: list[str], field: str) -> int | None:
    if field in names:
        return names.index(field)
    plain = [name.strip().casefold() for name in names]
    return plain.index(field.strip().casefold()) if field.strip().casefold() in plain else None


def _table_texts(path: Path, lines: Iterator[str], field: str, kind: FileFormat) -> Iterator[str]:
    number, header, column, separator = _header(path, lines, field, kind)
    rows = _tab_rows(lines) if separator == "\t" else _csv_rows(lines, separator, len(header))
    try:
        for line_count, cells in rows:
            if any(map(str.strip, cells[len(header) :])) or (
                len(cells) <= column and any(map(str.strip, cells))
            ):
                raise csv.Error(f"{len(cells)} cells under a header of {len(header)}")
            number += line_count
            yield cells[column] if column < len(cells) else ""
    except csv.Error as error:
        raise InputError(f"{path}, line {number + 1}: {error}. Check its quotes.") from None


def _header(
    path: Path, lines: Iterator[str], field: str, kind: FileFormat
) -> tuple[int, list[str], int, str]:
    """The first row that names the field: its line, its cells, the field's and their separator."""
    for number, line in enumerate(islice(lines, _HEADER_LINES), 1):
        for separator in "\t,;|" if kind is FileFormat.TSV else ",\t;|":
            header = next(
                csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), []
            )
            if (column := _find(header, field)) is not None:
                return number, header, column, separator
    raise InputError(f"{path}: no header names a column {field!r}. Name one with --field.")


def _csv_rows(lines: Iterator[str], separator: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its lines."""
    csv.field_size_limit(MAX_MESSAGE_BYTES)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=width > 1, strict=True)
    before = 0
    for cells in reader:
        # In a single column, a separator without quotes can only be part of the text.
        yield (
            reader.line_num - before,
            cells if width > 1 else [separator.join(cells).rstrip(separator)],
        )
        before = reader.line_num


def _tab_rows(lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets quote cells and other tools do not, so only a whole quoted cell is unquoted."""
    for line in lines:
        cells = line.rstrip("\n").split("\t")
        quoted = map(_QUOTED_CELL.fullmatch, cells)
        yield (
            1,
            [
                match[1].replace('""', '"') if match else cell
                for match, cell in zip(quoted, cells, strict=True)
            ],
        )
