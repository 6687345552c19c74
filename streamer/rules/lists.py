"""Reads a list of replacements in two columns, as spreadsheets save it and people type it."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from streamer.errors import InputError
from streamer.rules.lines import ARROW

_SOURCE_NAMES = "source|from|phrase1|original|find|search|before|old|long|wordy|phrase|word|term"
_TARGET_NAMES = "target|to|phrase2|replacement|replace(with)?|after|new|short|concise|paraphrase"
_HEADINGS = [
    re.compile(f"(?:{names})s?(?:phrase|text|form)?") for names in (_SOURCE_NAMES, _TARGET_NAMES)
]
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t])"\w[^"]*$')

Splitter = Callable[[str], list[str]]


@dataclass(frozen=True)
class Layout:
    split: Splitter
    source: int = 0
    target: int = 1
    width: int = 2
    header_rows: int = 0
    """The header and any title above it."""

    @classmethod
    def of(cls, head: Sequence[str]) -> "Layout":
        """From the first lines: the separator that parts most of them, and the header if any."""
        split = max(_splitters(), key=lambda split: sum(len(split(line)) > 1 for line in head))
        rows = list(map(split, head))
        for number, cells in enumerate(rows, 1):
            names = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
            columns = [
                [at for at, name in enumerate(names) if heading.fullmatch(name)]
                for heading in _HEADINGS
            ]
            if all(columns):
                return cls(split, columns[0][0], columns[1][0], len(cells), number)
            if sum(map(bool, names)) > 1:
                break
        margin = min((_indent(cells) for cells in rows if any(cells)), default=0)
        return cls(split, margin, margin + 1, margin + 2)

    def replacement(self, line: str, *, is_first: bool) -> tuple[str, str]:
        cells = self.split(line)
        if '"' in line and _OPEN_QUOTE.search(line):
            raise InputError("A quotation mark is left open. Keep each replacement on one line.")
        if len(cells) <= max(self.source, self.target):
            raise InputError(
                "Expected a phrase and its replacement, parted by a tab, a comma or ->, "
                "or a rule with |||. Start a title or a note with #."
            )
        if any(cells[self.width :]):
            raise InputError(
                "More columns than expected. Put a phrase that holds the separator in quotes, "
                "or add a header that names the columns source and target."
            )
        if is_first and not cells[self.target]:
            raise InputError(
                "This may be a title or a phrase to delete. Start a title with #, "
                "or add a header that names the columns source and target."
            )
        return cells[self.source], cells[self.target]


def _splitters() -> Iterator[Splitter]:
    """In order of preference: the first are the least likely to be part of a phrase."""
    yield partial(_cells, "\t")
    yield lambda line: [cell.strip() for cell in ARROW.split(line)]
    for separator in ";|=,":
        yield partial(_cells, separator)
    yield lambda line: re.split(r"\s{2,}", line.strip())


def _cells(separator: str, line: str) -> list[str]:
    cells = line.split(separator)
    if '"' in line:
        with suppress(csv.Error):  # then the quotation marks are part of the phrase
            [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
    return [cell.strip() for cell in cells]


def _indent(cells: list[str]) -> int:
    return next(at for at, cell in enumerate(cells) if cell)
