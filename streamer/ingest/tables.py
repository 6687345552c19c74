"""One column of a CSV or TSV file, as people and programs save them."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from streamer.errors import InputError
from streamer.text.limits import MAX_MESSAGE_BYTES

Row = tuple[int, list[str]]
"""The number of its lines, and its cells."""

_HEADER_LINES = 30
_LINES_IN_A_TAB_ROW = 200
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
_OPEN_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+(?!")')


def column_texts(path: Path, lines: Iterator[str], field: str, separators: str) -> Iterator[str]:
    csv.field_size_limit(MAX_MESSAGE_BYTES + 1)
    number, width, column, separator = _header(path, lines, field, separators)
    rows = _tab_rows(lines, width) if separator == "\t" else _csv_rows(lines, separator, width)
    try:
        for line_count, cells in rows:
            if _filled(cells[width:]) or (len(cells) <= column and _filled(cells)):
                raise csv.Error(f"{len(cells)} cells under a header of {width}")
            number += line_count
            yield cells[column] if column < len(cells) else ""
    except csv.Error as error:
        raise InputError(f"{path}, line {number + 1}: {error}. Check its quotes.") from None


def find_name(names: list[str], name: str) -> int | None:
    """In any letter case, unless one matches exactly."""
    if name in names:
        return names.index(name)
    plain, name = [each.strip().casefold() for each in names], name.strip().casefold()
    return plain.index(name) if name in plain else None


def _header(
    path: Path, lines: Iterator[str], field: str, separators: str
) -> tuple[int, int, int, str]:
    """The header's line and width, the field's column, and the separator."""
    widest = dict.fromkeys(separators, 0)
    for number, line in enumerate(islice(lines, _HEADER_LINES), 1):
        for separator in separators:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            # Under a row as wide, it is data that happens to hold the name; a title is narrower.
            like_data = len(cells) > 2 or any(cell.strip().isdigit() for cell in cells)
            under_header = like_data and widest[separator] >= _filled(cells)
            if (column := find_name(cells, field)) is not None and not under_header:
                return number, len(cells), column, separator
            widest[separator] = max(widest[separator], _filled(cells))
    raise InputError(f"{path}: no header names a column {field!r}. Name one with --field.")


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _csv_rows(lines: Iterator[str], separator: str, width: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=width > 1, strict=True)
    before = 0
    for cells in reader:
        if width == 1:  # a separator without quotes can only be part of the text
            cells = [separator.join(cells).rstrip(separator)]
        yield reader.line_num - before, cells
        before = reader.line_num


def _tab_rows(lines: Iterator[str], width: int) -> Iterator[Row]:
    """Spreadsheets quote cells and other tools do not, so a quote counts only where it fits."""
    ahead: deque[str] = deque()
    while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
        if _OPEN_CELL.search(line):
            ahead.extend(islice(lines, _LINES_IN_A_TAB_ROW - len(ahead)))
            if row := _quoted_row([line, *ahead], width):
                for _ in range(row[0] - 1):
                    ahead.popleft()
                yield row
                continue
        yield 1, list(map(_unquoted, line.rstrip("\n").split("\t")))


def _quoted_row(lines: list[str], width: int) -> Row | None:
    """A row with a line break or a tab in a quoted cell, unless its lines are whole rows."""
    reader = csv.reader(lines, delimiter="\t", strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    whole_rows = all(line.count("\t") + 1 == width for line in lines[: reader.line_num])
    return (reader.line_num, cells) if len(cells) == width and not whole_rows else None


def _unquoted(cell: str) -> str:
    quoted = _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
