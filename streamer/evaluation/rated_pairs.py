"""Reads a table of phrase pairs and their ratings."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from streamer.errors import InputError
from streamer.ingest.tables import find_name
from streamer.text.files import read_lines
from streamer.text.tokens import Phrase, tokenize

_RATING_NAMES = ("score", "rating", "similarity")
_NUMBER = re.compile(r"\s*[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?\s*")
_MISSING = {"na", "n/a", "nan", "null"}
_HEADER_LINES = 30

Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class RatedPair:
    first: Phrase
    second: Phrase
    rating: float


def read_rated_pairs(path: Path, column: str | None = None) -> list[RatedPair]:
    lines = list(read_lines(path))
    for separator in "\t;,| ":
        rows = list(_rows(lines, separator))
        for start, (_, cells) in enumerate(rows[:_HEADER_LINES]):
            words = [at for at, cell in enumerate(cells) if not _NUMBER.fullmatch(cell)]
            if len(words) > 1 and _are_data(cells[words[1] + 1 :]):
                header = rows[start - 1][1] if start else []
                return _pairs(path, header, rows[start:], column)
    raise InputError(f"{path}: found no rows of two phrases and a rating.")


def _rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, 1):
        if line.replace(separator, "").strip():
            plain = line.rstrip("\n").split(separator)
            quoted = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            yield number, plain if separator == "\t" and len(plain) != len(quoted) else quoted


def _are_data(cells: list[str]) -> bool:
    """A header's cells after the phrases are neither numbers nor marks of a missing one."""
    missing = (cell.strip().casefold() in _MISSING for cell in cells)
    return any(map(_NUMBER.fullmatch, cells)) or any(missing)


def _pairs(path: Path, header: list[str], rows: Rows, column: str | None) -> list[RatedPair]:
    width = len(rows[0][1])
    padded = [(number, [*cells, *[""] * width]) for number, cells in rows]
    numeric = [
        2 * sum(bool(_NUMBER.fullmatch(cells[at])) for _, cells in padded) >= len(rows)
        for at in range(width)
    ]
    first, second, *_ = [at for at in range(width) if not numeric[at]] + [width, width]
    named = (find_name(header, name) for name in ([column] if column else _RATING_NAMES))
    unnamed = [] if column else [at for at in range(second, width) if numeric[at]]
    ratings = [at for at in named if at is not None][:1] or unnamed
    if len(ratings) != 1 or second == width:
        raise InputError(f"{path}: cannot tell the column of ratings. Name it with --column.")
    pairs = []
    for number, cells in padded:
        if not _NUMBER.fullmatch(rating := cells[ratings[0]]):
            raise InputError(f"{path}, line {number}: column {ratings[0] + 1} holds no rating.")
        phrases = tokenize(cells[first]), tokenize(cells[second])
        pairs.append(RatedPair(*phrases, float(rating.replace(",", "."))))
    return pairs
