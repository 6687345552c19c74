"""Reads a table of phrase pairs and their ratings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from streamer.errors import InputError
from streamer.text import tables
from streamer.text.files import read_lines
from streamer.text.tables import TableRow
from streamer.text.tokens import Phrase, tokenize

_RATING_HEADINGS = ("score", "rating", "similarity")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?")
# Cells such as "", "#DIV/0!", "NA" and "about 9" are failed ratings, and never a column's heading.
_FAILED_RATING = re.compile(r"(?:[\W\d].*|na|n/a|nan|null|inf|infinity|.* [\d.,]+)?", re.IGNORECASE)


@dataclass(frozen=True)
class RatedPair:
    first: Phrase
    second: Phrase
    rating: float


def read_rated_pairs(path: Path, column: str | None = None) -> list[RatedPair]:
    """Reads two phrases and a rating from each row. `column` is the heading of the ratings."""
    lines = [(number, line) for number, line in enumerate(read_lines(path), 1) if line.strip()]
    separator = tables.choose_separator(
        lines[: tables.HEADER_SEARCH_LINES], "\t;,| ", lambda rows: any(map(_is_rated, rows))
    )
    rows = [row for row in tables.split_lines(lines, separator) if row.filled_cells]
    for start, row in enumerate(rows[: tables.HEADER_SEARCH_LINES]):
        if _is_rated(row):
            return list(_pairs(path, rows[:start], rows[start:], column))
    raise InputError(f"{path}: found no rows of two phrases and a rating.")


def _pairs(
    path: Path, above: list[TableRow], rated: list[TableRow], column: str | None
) -> Iterator[RatedPair]:
    """Yields the pairs in the rows from the first rated one on.

    The rows `above` it may be a title and a header. A pair among them lacks its rating: an error.
    """
    columns = range(len(rated[0].cells))
    numeric = [at for at in columns if _is_mostly_numbers([row.cell(at) for row in rated])]
    phrases = [at for at in columns if at not in numeric][:2]
    headings = [column] if column else _RATING_HEADINGS
    # The search runs upwards, because a title may hold a word such as "similarity" too.
    header = tables.find_header(reversed(above), lambda row: bool(_columns(row, headings)))
    if header:
        ratings = _columns(header, headings)[:1]
    else:
        ratings = [] if column else [at for at in numeric if at > max(phrases, default=0)]
    if len(ratings) != 1 or len(phrases) < 2:
        raise InputError(f"{path}: cannot tell the column of ratings. Name it with --column.")
    [rating] = ratings
    if header:
        unrated = [row for row in above if row.line > header.line]
    else:
        unrated = [row for row in above[-1:] if _is_unrated_pair(row, phrases, rating)]
    for row in [*unrated, *rated]:
        if not _NUMBER.fullmatch(row.cell(rating)):
            raise tables.line_error(path, row.line, f"column {rating + 1} holds no rating.")
        first, second = (tokenize(row.cell(at)) for at in phrases)
        if not (first and second):
            raise tables.line_error(path, row.line, "a pair needs two phrases.")
        yield RatedPair(first, second, float(row.cell(rating).replace(",", ".")))


def _is_rated(row: TableRow) -> bool:
    """Whether the row holds a number and at least two other cells."""
    numbers = _count_numbers(row.cells)
    return numbers > 0 and len(row.cells) - numbers > 1


def _is_mostly_numbers(cells: list[str]) -> bool:
    return 2 * _count_numbers(cells) >= len(cells)


def _count_numbers(cells: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)


def _columns(row: TableRow, headings: Sequence[str]) -> list[int]:
    """Returns the column of each of these headings, if the row is wide enough to be a header."""
    found = (tables.find_column(row.cells, heading) for heading in headings)
    return [at for at in found if at is not None] if len(row.cells) > 2 else []


def _is_unrated_pair(row: TableRow, phrases: list[int], rating: int) -> bool:
    """Whether the row holds two phrases and a failed rating, and so cannot be a header."""
    is_pair = rating < len(row.cells) and all(row.cell(at) for at in phrases)
    return is_pair and bool(_FAILED_RATING.fullmatch(row.cell(rating)))
