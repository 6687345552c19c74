"""Reads tables as spreadsheets save them and people type them, whatever their separator.

The standard `csv` module does the parsing. Unlike `pyarrow.csv`, it hands over each row as it
arrives, knows the line that the row came from, and reports a quote that is never closed.
"""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from streamer.errors import InputError
from streamer.text.limits import MAX_MESSAGE_BYTES

Separator = str | re.Pattern[str]
"""Cells are separated by one character, or by a pattern. With a pattern, quotes mean nothing."""

AnySeparator = TypeVar("AnySeparator", bound=Separator)

NumberedLine = tuple[int, str]

HEADER_SEARCH_LINES = 30
"""A header is looked for in this many lines, since a title may stand above it."""

_MAX_LINES_IN_TSV_ROW = 200
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
_SPACES_AFTER_QUOTE = re.compile(r'(?<!")" +(?=[,;|=\t]|$)')
_UNCLOSED_TSV_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+(?!")')


@dataclass(slots=True)
class TableRow:
    """A row holds its cells and the number of the line on which it starts, counted from 1."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """Returns the text in a column, which is empty if the row ends before it."""
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled_cells(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def line_error(path: Path, line: int, problem: str | InputError) -> InputError:
    """Puts the file and the line in front of a message. An error keeps its class."""
    kind = type(problem) if isinstance(problem, InputError) else InputError
    return kind(f"{path}, line {line}: {problem}")


def choose_separator(
    first_lines: Sequence[NumberedLine],
    separators: Iterable[AnySeparator],
    fit: Callable[[list[TableRow]], int],
) -> AnySeparator:
    """Returns the separator whose rows `fit` scores highest. The earlier one wins a tie."""
    return max(separators, key=lambda separator: fit(split_lines(first_lines, separator)))


def find_header(
    rows: Iterable[TableRow],
    is_header: Callable[[TableRow], bool],
    is_data: Callable[[TableRow], bool] = lambda row: False,
) -> TableRow | None:
    """Returns the first row that is a header, passing over titles but not over data."""
    for row in rows:
        if is_header(row):
            return row
        if is_data(row):
            break
    return None


def find_column(headings: list[str], name: str) -> int | None:
    """Returns the position of a name among the headings. Case is ignored if none is exact."""
    if name in headings:
        return headings.index(name)
    folded, name = [each.strip().casefold() for each in headings], name.strip().casefold()
    return folded.index(name) if name in folded else None


def split_lines(lines: Iterable[NumberedLine], separator: Separator) -> list[TableRow]:
    """Makes one row of each line, for tables whose cells hold no line breaks."""
    return [TableRow(number, split_line(line, separator)) for number, line in lines]


def split_line(line: str, separator: Separator, width: int | None = None) -> list[str]:
    """Returns a line's cells, stripped. Quotes that do not enclose a cell are part of its text.

    Most tools write TSV without quoting. So a quote reaches across a tab only if the table's
    `width` is given, and the line would otherwise have too many cells.
    """
    if not isinstance(separator, str):
        return [cell.strip() for cell in separator.split(line.strip())]
    cells = line.split(separator)
    if separator != "\t" or len(cells) > (width or len(cells)):
        # Strict parsing would refuse the spaces that people type after a closing quote.
        line = _SPACES_AFTER_QUOTE.sub('"', line)
        with suppress(csv.Error):
            [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
            return [cell.strip() for cell in cells]
    return [_unquote(cell.strip()).strip() for cell in cells]


def stream_rows(
    path: Path, lines: Iterator[str], separator: str, header: TableRow
) -> Iterator[TableRow]:
    """Yields rows from the lines that follow a header. A quoted cell may span several lines."""
    csv.field_size_limit(MAX_MESSAGE_BYTES + 1)
    number, width = header.line + 1, len(header.cells)
    rows = _tsv_rows(lines, width) if separator == "\t" else _csv_rows(lines, separator, width)
    try:
        for line_count, cells in rows:
            yield TableRow(number, cells)
            number += line_count
    except csv.Error as error:
        raise line_error(path, number, f"{error}. Check its quotes.") from None


def _csv_rows(lines: Iterator[str], separator: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Yields the number of lines that each row takes, and its cells."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=width > 1, strict=True)
    lines_read = 0
    for cells in reader:
        if width == 1:  # In a table of one column, a separator can only be part of the text.
            cells = [separator.join(cells).rstrip(separator)]
        yield reader.line_num - lines_read, cells
        lines_read = reader.line_num


def _tsv_rows(lines: Iterator[str], width: int) -> Iterator[tuple[int, list[str]]]:
    """Yields the number of lines that each row takes, and its cells.

    Spreadsheets quote the cells of TSV and other tools do not. So a quote reaches across a tab or
    a line break only if that gives the row as many cells as the header.
    """
    ahead: deque[str] = deque()
    while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
        if _UNCLOSED_TSV_CELL.search(line):
            ahead.extend(islice(lines, _MAX_LINES_IN_TSV_ROW - len(ahead)))
            if row := _quoted_tsv_row([line, *ahead], width):
                for _ in range(row[0] - 1):
                    ahead.popleft()
                yield row
                continue
        yield 1, list(map(_unquote, line.rstrip("\n").split("\t")))


def _quoted_tsv_row(lines: list[str], width: int) -> tuple[int, list[str]] | None:
    """Reads the first row as a spreadsheet would, unless each of its lines is a whole row."""
    reader = csv.reader(lines, delimiter="\t", strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    whole_rows = all(line.count("\t") + 1 == width for line in lines[: reader.line_num])
    return (reader.line_num, cells) if len(cells) == width and not whole_rows else None


def _unquote(cell: str) -> str:
    """Undoes a spreadsheet's quoting, and leaves the quotes that belong to the text."""
    quoted = _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
