"""Lists the text formats that `ingest` and `produce` read, and recognises each.

A new format is a member of `FileFormat`, a function that reads its records, and a row of `READERS`.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from streamer.errors import LimitError
from streamer.ingest.reading.columns import is_header, read_rows
from streamer.ingest.reading.json_files import read_json, read_json_lines
from streamer.ingest.reading.payloads import AS_TEXT, LIKE_JSON, parse_json
from streamer.ingest.reading.problems import RefusedError
from streamer.settings import FileFormat, ReadingSettings
from streamer.text.cleaning import visible_text
from streamer.text.limits import MAX_DOCUMENT_CHARACTERS

_OPENS_JSON = re.compile(r'[\[{]$|\[\s*(?:\{$|"(?:[^"\\]|\\.)*+"\s*(?:,|]$|$))')
_OPENS_HTML = re.compile(r"(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE)


@dataclass(frozen=True)
class FormatReader:
    """A format has a function from a file's lines to its records, each with its line's number."""

    read: Callable[[Path, Iterator[str], ReadingSettings], Iterator[tuple[int, object]]]
    suffixes: tuple[str, ...] = ()
    has_long_lines: bool = False
    """Whether a line may be over the limit, and then come in pieces."""
    closes_records: bool = False
    """Whether a record that could be read is whole, even with no line feed after it."""


def _read_html(
    path: Path, pieces: Iterator[str], settings: ReadingSettings
) -> Iterator[tuple[int, object]]:
    page, size = [], 0
    for piece in pieces:
        page.append(piece)
        if (size := size + len(piece)) > MAX_DOCUMENT_CHARACTERS:
            raise LimitError(f"{path}: a page of HTML may hold 64 MiB at most.")
    for block in visible_text("".join(page)).split("\n\n"):
        yield 1, block


READERS = {
    FileFormat.JSONL: FormatReader(read_json_lines, (".jsonl", ".ndjson"), closes_records=True),
    FileFormat.JSON: FormatReader(read_json, (".json",), has_long_lines=True, closes_records=True),
    FileFormat.CSV: FormatReader(read_rows, (".csv",)),
    FileFormat.TSV: FormatReader(partial(read_rows, separators="\t,;|"), (".tsv",)),
    FileFormat.HTML: FormatReader(_read_html, (".html", ".htm", ".xhtml"), has_long_lines=True),
}


def detect_format(path: Path, first_line: str, settings: ReadingSettings) -> FileFormat:
    """Recognises a file by its first line that is not empty, and otherwise by its suffix."""
    line = first_line.strip()
    if LIKE_JSON.match(line) or _OPENS_JSON.match(line):
        with suppress(RefusedError):
            if first_line.endswith("\n") and isinstance(parse_json(line), dict):
                return FileFormat.JSONL
        return FileFormat.JSON
    suffixes = [suffix.lower() for suffix in path.suffixes[-2:]]  # The last may be a compression's.
    for file_format, reader in READERS.items():
        if any(suffix in reader.suffixes for suffix in suffixes):
            return file_format
    if _OPENS_HTML.match(line):
        return FileFormat.HTML
    if line.startswith("<?xml") or ".xml" in suffixes:
        raise RefusedError(f"it is XML, which is not read. Convert it to JSON Lines. {AS_TEXT}")
    is_one_column = not suffixes and line == "text"
    if settings.field or is_one_column or is_header(line, "text"):
        return FileFormat.CSV
    return FileFormat.TEXT
