"""Reads a list of replacements in two columns, as spreadsheets save it and people type it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from streamer.errors import InputError
from streamer.rules.lines import ARROW
from streamer.text import tables
from streamer.text.tables import NumberedLine, Separator, TableRow

# The earlier ones are preferred, because they are less likely to be part of a phrase.
_SEPARATORS: list[Separator] = ["\t", ARROW, ";", "|", "=", ",", re.compile(r"\s{2,}")]
_SOURCE_NAMES = "source|from|phrase1|original|find|search|before|old|long|wordy|phrase|word|term"
_TARGET_NAMES = "target|to|phrase2|replacement|replace(with)?|after|new|short|concise|paraphrase"
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t])"\w[^"]*$')


@dataclass(frozen=True)
class ListLayout:
    """A layout says how a list's lines are split, and in which columns the two phrases are."""

    separator: Separator
    source_column: int
    target_column: int
    width: int
    header_line: int = 0
    """Replacements start below this line, which is 0 if the list has no header."""

    @classmethod
    def detect(cls, first_lines: Sequence[NumberedLine]) -> Self:
        """Takes the separator that splits the most lines, and the columns that a header names."""
        separator = tables.choose_separator(
            first_lines, _SEPARATORS, lambda rows: sum(len(row.cells) > 1 for row in rows)
        )
        rows = tables.split_lines(first_lines, separator)
        if header := tables.find_header(rows, _is_header, _has_two_phrases):
            source, target = (_columns(header, names) for names in (_SOURCE_NAMES, _TARGET_NAMES))
            return cls(separator, source[0], target[0], len(header.cells), header.line)
        margin = min((at for row in rows for at, cell in enumerate(row.cells) if cell), default=0)
        return cls(separator, margin, margin + 1, margin + 2)

    def replacement(self, line: str, *, is_first: bool) -> tuple[str, str]:
        """Returns the phrase on a line, and what replaces it."""
        cells = tables.split_line(line, self.separator, self.width)
        if '"' in line and _OPEN_QUOTE.search(line):
            raise InputError("A quotation mark is left open. Keep each replacement on one line.")
        if len(cells) <= max(self.source_column, self.target_column):
            raise InputError(
                "Expected a phrase and its replacement, parted by a tab, a comma or ->, "
                "or a rule with |||. Start a title or a note with #."
            )
        if any(cells[self.width :]):
            raise InputError(
                "More columns than expected. Put a phrase that holds the separator in quotes, "
                "or add a header that names the columns source and target."
            )
        if is_first and not cells[self.target_column]:
            raise InputError(
                "This may be a title or a phrase to delete. Start a title with #, "
                "or add a header that names the columns source and target."
            )
        return cells[self.source_column], cells[self.target_column]


def _is_header(row: TableRow) -> bool:
    return bool(_columns(row, _SOURCE_NAMES) and _columns(row, _TARGET_NAMES))


def _has_two_phrases(row: TableRow) -> bool:
    return sum(map(bool, _letters_and_digits(row))) > 1


def _columns(row: TableRow, names: str) -> list[int]:
    """Returns the columns that one of the names heads, in forms such as "Source phrase" too."""
    heading = re.compile(f"(?:{names})s?(?:phrase|text|form)?")
    return [at for at, cell in enumerate(_letters_and_digits(row)) if heading.fullmatch(cell)]


def _letters_and_digits(row: TableRow) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in row.cells]
