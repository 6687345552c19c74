"""Reads a table of phrase pairs and their ratings."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from streamer.errors import InputError
from streamer.ingest.tables import find_name
from streamer.text.files import read_lines
from streamer.text.tokens import Phrase, tokenize

_RATING_NAMES = ("score", "rating", "similarity")
_NUMBER = re.compile(r"\s*[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?\s*")
# "", "#DIV/0!", "NA" and "about 9" stand in a rating's place, and head no column.
_NO_HEADING = re.compile(r"(?:[\W\d].*|na|n/a|nan|null|inf|infinity|.* [\d.,]+)?", re.IGNORECASE)
_HEADER_LINES = 30
_LONGEST_ROW = 100_000  # below the limit of `csv` on a cell


@dataclass(frozen=True)
class RatedPair:
    first: Phrase
    second: Phrase
    rating: float


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def is_rated(self) -> bool:
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in self.cells)
        return numbers > 0 and len(self.cells) - numbers > 1


def read_rated_pairs(path: Path, column: str | None = None) -> list[RatedPair]:
    lines = list(read_lines(path))
    for separator in "\t;,| ":
        rows = list(_rows(lines, separator))
        for start, row in enumerate(rows[:_HEADER_LINES]):
            if row.is_rated:
                return list(_pairs(path, rows[:start], rows[start:], column))
    raise InputError(f"{path}: found no rows of two phrases and a rating.")


def _rows(lines: list[str], separator: str) -> Iterator[_Row]:
    for number, line in enumerate(lines, 1):
        if line.replace(separator, "").strip():
            plain = line.rstrip("\n").split(separator)
            [cells] = csv.reader([line[:_LONGEST_ROW]], delimiter=separator, skipinitialspace=True)
            yield _Row(number, plain if separator == "\t" and len(plain) != len(cells) else cells)


def _pairs(
    path: Path, above: list[_Row], rated: list[_Row], column: str | None
) -> Iterator[RatedPair]:
    """`above` may hold a title, a header, and pairs that lack their rating."""
    columns = range(len(rated[0].cells))
    numeric = [at for at in columns if _is_mostly_numbers([row.cell(at) for row in rated])]
    phrases = [at for at in columns if at not in numeric][:2]
    header, ratings = _named_column(above, [column] if column else _RATING_NAMES)
    if not (ratings or column):
        ratings = [at for at in numeric if at > max(phrases, default=0)]
    if len(ratings) != 1 or len(phrases) < 2:
        raise InputError(f"{path}: cannot tell the column of ratings. Name it with --column.")
    [rating] = ratings
    if header is not None:
        unrated = above[header + 1 :]
    else:
        unrated = [row for row in above[-1:] if _lacks_rating(row, phrases, rating)]
    for row in [*unrated, *rated]:
        if not _NUMBER.fullmatch(row.cell(rating)):
            raise InputError(f"{path}, line {row.line}: column {rating + 1} holds no rating.")
        first, second = (tokenize(row.cell(at)) for at in phrases)
        if not (first and second):
            raise InputError(f"{path}, line {row.line}: a pair needs two phrases.")
        yield RatedPair(first, second, float(row.cell(rating).replace(",", ".")))


def _is_mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells)


def _named_column(rows: list[_Row], names: Sequence[str]) -> tuple[int | None, list[int]]:
    """The last row that heads a column with one of the names, and that column."""
    for index in reversed(range(len(rows))):
        for name in names:
            if len(cells := rows[index].cells) > 2 and (at := find_name(cells, name)) is not None:
                return index, [at]
    return None, []


def _lacks_rating(row: _Row, phrases: list[int], rating: int) -> bool:
    """Whether it is a pair, and no header."""
    is_pair = rating < len(row.cells) and all(row.cell(at).strip() for at in phrases)
    return is_pair and bool(_NO_HEADING.fullmatch(row.cell(rating).strip()))
