"""Lists the file formats that `ingest` and `produce` read, and finds the texts in each.

A new format is a member of `FileFormat`, a function that reads it, and a row of `READERS`.
`streamer --help` imports this module, so a reader imports a large library only when it is called.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, groupby
from pathlib import Path

from streamer.errors import InputError, LimitError
from streamer.ingest.columns import column_texts
from streamer.settings import Settings, setting
from streamer.text.limits import MAX_MESSAGE_BYTES
from streamer.text.tables import find_column, line_error


class FileFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"


@dataclass(frozen=True, kw_only=True)
class FileSettings(Settings):
    """These settings say where the texts are in a file."""

    format: FileFormat | None = setting(
        None, "Default: by the first line and the suffix.", case_sensitive=False
    )
    field: str | None = setting(None, "The JSON field or the column with the text. Default: text.")
    paragraphs: bool = setting(False, "Join hard-wrapped lines; an empty line ends a paragraph.")

    @property
    def text_field(self) -> str:
        return self.field or "text"


@dataclass(frozen=True)
class FormatReader:
    """A format has a function from a file's lines to its texts, and the suffixes that imply it."""

    read: Callable[[Path, Iterator[str], FileSettings], Iterator[str]]
    suffixes: tuple[str, ...] = ()


def _read_plain_text(path: Path, lines: Iterator[str], settings: FileSettings) -> Iterator[str]:
    return _paragraphs(path, lines) if settings.paragraphs else lines


def _read_json_lines(path: Path, lines: Iterator[str], settings: FileSettings) -> Iterator[str]:
    """Yields one field of each record. Records without it, such as deletions, are passed over."""
    field, found = settings.text_field, False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if (record := _json_object(line)) is None:
            raise line_error(path, number, "JSON Lines needs one whole object a line.")
        if (column := find_column(list(record), field)) is None:
            continue
        if not isinstance(text := list(record.values())[column], str | None):
            raise line_error(path, number, f"the field {field!r} is not text.")
        found = True
        # JSON can hold half of an emoji, which UTF-8 cannot, so such a half is dropped.
        yield (text or "").encode(errors="ignore").decode()
    if not found:
        raise InputError(f"{path}: there is no field {field!r}. Name one with --field.")


def _read_csv(path: Path, lines: Iterator[str], settings: FileSettings) -> Iterator[str]:
    return column_texts(path, lines, settings.text_field, separators=",\t;|")


def _read_tsv(path: Path, lines: Iterator[str], settings: FileSettings) -> Iterator[str]:
    return column_texts(path, lines, settings.text_field, separators="\t,;|")


READERS = {
    FileFormat.TEXT: FormatReader(_read_plain_text),
    FileFormat.JSONL: FormatReader(_read_json_lines, (".jsonl", ".ndjson", ".json")),
    FileFormat.CSV: FormatReader(_read_csv, (".csv",)),
    FileFormat.TSV: FormatReader(_read_tsv, (".tsv",)),
}


def read_texts(path: Path, lines: Iterable[str], settings: FileSettings) -> Iterator[str]:
    """Returns the texts in a file's lines. Each is stripped, and none is empty."""
    lines, head = iter(lines), []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    if not head or not head[-1].strip():
        return iter(())
    file_format = settings.format or _detect_format(path, head[-1], settings)
    texts = READERS[file_format].read(path, chain(head, lines), settings)
    if settings.paragraphs and file_format is not FileFormat.TEXT:
        texts = ("\n".join(_paragraphs(path, text.splitlines())) for text in texts)
    return filter(None, map(str.strip, texts))


def _detect_format(path: Path, first_line: str, settings: FileSettings) -> FileFormat:
    if _json_object(first_line) is not None:
        return FileFormat.JSONL
    for suffix in path.suffixes[-2:]:  # The last one may name the compression.
        for file_format, reader in READERS.items():
            if suffix.lower() in reader.suffixes:
                return file_format
    return FileFormat.CSV if settings.field else FileFormat.TEXT


def _paragraphs(path: Path, lines: Iterable[str]) -> Iterator[str]:
    """Joins the lines between empty ones."""
    for filled, group in groupby(map(str.strip, lines), key=bool):
        paragraph = bytearray()
        for line in group if filled else ():
            paragraph += f"{line} ".encode()
            if len(paragraph) > MAX_MESSAGE_BYTES:
                raise LimitError(f"{path}: a paragraph is over 1 MiB. Empty lines end paragraphs.")
        yield paragraph.decode()


def _json_object(line: str) -> dict[str, object] | None:
    try:
        value = json.loads(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
