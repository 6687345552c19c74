"""The texts in a file: its lines or paragraphs, or a field of its JSON Lines or its table."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

from streamer.errors import InputError, LimitError
from streamer.ingest.tables import column_texts, find_name
from streamer.settings import FileFormat, FileSettings
from streamer.text.limits import MAX_MESSAGE_BYTES

_SUFFIXES = {
    ".jsonl": FileFormat.JSONL,
    ".ndjson": FileFormat.JSONL,
    ".json": FileFormat.JSONL,
    ".csv": FileFormat.CSV,
    ".tsv": FileFormat.TSV,
}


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
            texts = column_texts(path, lines, field, "\t,;|" if kind is FileFormat.TSV else ",\t;|")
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
        value = json.loads(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _json_texts(path: Path, lines: Iterable[str], field: str) -> Iterator[str]:
    """Streams mix in records without text, such as deletions. Those are passed over."""
    found = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if (fields := _json_object(line)) is None:
            raise InputError(f"{path}, line {number}: JSON Lines needs one whole object a line.")
        if (column := find_name(list(fields), field)) is None:
            continue
        if not isinstance(text := list(fields.values())[column], str | None):
            raise InputError(f"{path}, line {number}: the field {field!r} is not text.")
        found = True
        yield (text or "").encode(errors="ignore").decode()  # drops an emoji that was cut in half
    if not found:
        raise InputError(f"{path}: there is no field {field!r}. Name one with --field.")
