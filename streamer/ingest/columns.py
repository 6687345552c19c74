"""Reads the texts in one column of a CSV or TSV file."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from streamer.errors import InputError
from streamer.text import tables
from streamer.text.tables import NumberedLine, TableRow


def column_texts(path: Path, lines: Iterator[str], field: str, separators: str) -> Iterator[str]:
    """Yields the cells under the heading `field`. The likeliest separators come first."""
    separator, header = _read_header(path, lines, field, separators)
    column, width = tables.find_column(header.cells, field), len(header.cells)
    assert column is not None
    for row in tables.stream_rows(path, lines, separator, header):
        count = len(row.cells)
        too_long = count > width and any(map(str.strip, row.cells[width:]))
        if too_long or (count <= column and row.filled_cells):
            problem = f"{count} cells under a header of {width}. Check its quotes."
            raise tables.line_error(path, row.line, problem)
        yield row.cell(column)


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
    def is_header(row: TableRow) -> bool:
        if tables.find_column(row.cells, field) is None:
            return False
        # A title is narrower than its header. Under a row as wide, this is data with that word.
        looks_like_data = len(row.cells) > 2 or any(cell.isdigit() for cell in row.cells)
        widest_above = max((above.filled_cells for above in rows[: row.line - 1]), default=0)
        return not (looks_like_data and widest_above >= row.filled_cells)

    return tables.find_header(rows, is_header)
