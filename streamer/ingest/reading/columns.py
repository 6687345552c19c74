"""Reads the rows of a CSV or TSV file as records, and recognises a table that has no suffix."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from streamer.errors import InputError
from streamer.settings import ReadingSettings
from streamer.text import tables
from streamer.text.tables import NumberedLine, TableRow

SEPARATORS = ",\t;|"

_HEADING = re.compile(r"(?:[^\W\d][\w.()/#-]*(?: [\w()/#-]+){0,2})?(?<!\.)")
_VALUE = re.compile(r"[\w.:+/@#-]++(?: [\w.:+-]++){0,2}+(?<!\.)")
_THOUSANDS = re.compile(r"\d{3}[^\d-]")
_FEWEST_ROWS = 2


def read_rows(
    path: Path, lines: Iterator[str], settings: ReadingSettings, separators: str = SEPARATORS
) -> Iterator[tuple[int, dict[str, str | None]]]:
    """Yields each row's line and the cells that matter. The likeliest separators come first."""
    separator, header = _read_header(path, lines, settings.text_fields[0], separators)
    for name in filter(None, (*settings.field, settings.time_field, settings.source_field)):
        if _column(header.cells, name) is None:
            raise tables.line_error(path, header.line, f"the header has no column {name!r}.")
    texts = [_column(header.cells, name) or 0 for name in settings.text_fields]
    others = (_column(header.cells, name) for name in (settings.time_path, settings.source_path))
    columns = [*texts, *(column for column in others if column is not None)]
    width = len(header.cells)
    for row in tables.stream_rows(path, lines, separator, header):
        count = len(row.cells)
        too_long = count > width and any(map(str.strip, row.cells[width:]))
        if too_long or (count <= min(texts) and row.filled_cells):
            problem = f"{count} cells under a header of {width}. Check its quotes."
            raise tables.line_error(path, row.line, problem)
        # Files that were joined end to end repeat their header.
        if row.cells != header.cells and any(map(str.strip, row.cells)):
            yield row.line, {header.cells[each]: row.cell(each).strip() or None for each in columns}


def is_header(line: str, field: str) -> bool:
    """Whether a line is plainly a table's header that names this column, and not a sentence."""
    return any(
        _column(cells, field) is not None
        for separator in SEPARATORS
        if (cells := _headings(line, separator))
    )


def is_table(lines: Sequence[str]) -> bool:
    """Whether a header stands among the first lines, above rows that are all as wide."""
    filled = [line for line in lines[: tables.HEADER_SEARCH_LINES] if line.strip()]
    for separator in SEPARATORS:
        widths = [len(tables.split_line(line, separator)) for line in filled]
        for at, line in enumerate(filled[:-1]):
            if cells := _headings(line, separator):
                below = widths[at + 1 :]
                enough = len(below) if at == 0 else max(len(below), _FEWEST_ROWS)
                if below.count(len(cells)) >= 0.8 * enough:
                    return True
    return False


def is_table_without_header(lines: Sequence[str]) -> bool:
    """Whether the first rows are all as wide, and start or end with a value such as an id."""
    head = lines[: tables.HEADER_SEARCH_LINES]
    for separator in SEPARATORS:
        rows = []
        with suppress(csv.Error):  # The last line may end within quotes.
            for cells in csv.reader(head, delimiter=separator):
                rows += [cells] if "".join(cells).strip() else []
        widths = Counter(len(cells) for cells in rows if _has_value_at_an_end(cells, separator))
        if max(widths.values(), default=0) >= max(_FEWEST_ROWS, 0.8 * len(rows)):
            return True
    return False


def _has_value_at_an_end(cells: list[str], separator: str) -> bool:
    """Prose has a space after a comma, and a log has one within a time, as in 09:30:00,125."""

    def is_cut(before: str, after: str) -> bool:
        is_in_number = separator == "," and before[-1:].isdigit() and _THOUSANDS.match(after)
        return not (is_in_number or after.startswith(" "))

    return len(cells) > 1 and (
        bool(_VALUE.fullmatch(cells[0]) and is_cut(*cells[:2]))
        or bool(_VALUE.fullmatch(cells[-1]) and is_cut(*cells[-2:]))
    )


def _headings(line: str, separator: str) -> list[str]:
    """Returns the cells of a line if they are short names with no spaces between, or else none."""
    if separator not in line or f"{separator} " in line:
        return []
    cells = tables.split_line(line, separator)
    return cells if sum(map(bool, cells)) > 1 and all(map(_HEADING.fullmatch, cells)) else []


def _column(headings: list[str], path: str) -> int | None:
    """Returns the column that a path names, or the one whose JSON it leads into."""
    while path and (column := tables.find_column(headings, path)) is None:
        path = path.rpartition(".")[0]
    return column if path else None


def _read_header(
    path: Path, lines: Iterator[str], field: str, separators: str
) -> tuple[str, TableRow]:
    """Returns the separator and the header. It reads no further, since a pipe may have no more."""
    head: list[NumberedLine] = []
    for line in enumerate(islice(lines, tables.HEADER_SEARCH_LINES), 1):
        head.append(line)
        separator = tables.choose_separator(
            head, separators, lambda rows: _header_naming(field, rows) is not None
        )
        if header := _header_naming(field, tables.split_lines(head, separator)):
            return separator, header
    raise InputError(f"{path}: no header names a column {field!r}. Name one with --field.")


def _header_naming(field: str, rows: list[TableRow]) -> TableRow | None:
    def names_field(row: TableRow) -> bool:
        if _column(row.cells, field) is None:
            return False
        # A title is narrower than its header. Under a row as wide, this is data with that word.
        looks_like_data = len(row.cells) > 2 or any(cell.isdigit() for cell in row.cells)
        widest_above = max((above.filled_cells for above in rows[: row.line - 1]), default=0)
        return not (looks_like_data and widest_above >= row.filled_cells)

    return tables.find_header(rows, names_field)
