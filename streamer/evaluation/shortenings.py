"""Reads sentences with their shortenings, for tuning and evaluation."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from streamer.compression.length import at_ratio, count_words
from streamer.compression.task import check_length
from streamer.errors import InputError, LimitError
from streamer.text import tables
from streamer.text.files import read_lines
from streamer.text.tables import NumberedLine

log = logging.getLogger(__name__)

_MIN_RATIO, _MAX_RATIO = 0.5, 0.8
_MAX_HEADING_WORDS = 3


@dataclass(frozen=True)
class Pair:
    """A sentence comes with its reference shortenings, and with its line in the file."""

    source: str
    references: tuple[str, ...]
    line: int = 0

    def allowance(self, ratio: float | None) -> int:
        """Returns how many words an output may have: by the ratio, or as the first reference."""
        if ratio:
            return max(at_ratio(count_words(self.source), ratio), 1)
        return count_words(self.references[0])

    def share(self, ratio: float | None) -> float:
        """Returns the share of the source's words that an output may have."""
        return self.allowance(ratio) / count_words(self.source)


class _JsonRecord(BaseModel):
    source: str = ""
    references: tuple[str, ...] | str = Field(
        (), validation_alias=AliasChoices("references", "reference")
    )
    translations: tuple[str, ...] = ()


def read_pairs(path: Path) -> list[Pair]:
    """Reads two TSV columns, or JSON Lines with `source` and `references` or `translations`."""
    lines = [(n, line.strip()) for n, line in enumerate(read_lines(path), 1) if line.strip()]
    is_json = not any("\t" in line for _, line in lines) or lines[0][1].startswith("{")
    is_json &= any(line.startswith(("{", "[")) for _, line in lines)
    if not is_json and any("\t" in line for _, line in lines):
        lines = _without_title_and_header(lines)
    pairs = []
    for number, line in lines:
        try:
            for pair in _from_json(line) if is_json else _from_row(line):
                check_length(pair.source)
                pairs.append(replace(pair, line=number))
        except LimitError as error:
            log.warning("%s, line %d is left out. %s", path, number, error)
        except InputError as error:
            raise tables.line_error(path, number, error) from None
    if not pairs:
        raise InputError(f"{path} holds no sentence with a shortening.")
    return pairs


def _from_translations(translations: tuple[str, ...]) -> Pair | None:
    """Pairs the longest translation with the shortest, if their ratio is in the paper's range."""
    shortest, *_, longest = sorted(translations, key=count_words)
    ratio = count_words(shortest) / max(count_words(longest), 1)
    return Pair(longest, (shortest,)) if _MIN_RATIO < ratio <= _MAX_RATIO else None


def _from_json(line: str) -> Iterator[Pair]:
    try:
        fields = _JsonRecord.model_validate_json(line)
    except ValidationError as error:
        raise InputError(f"{error.errors()[0]['msg']}. Each line holds one object.") from None
    references = (fields.references,) if isinstance(fields.references, str) else fields.references
    if len(fields.translations) > 1:
        yield from filter(None, [_from_translations(fields.translations)])
    elif fields.source and references:
        yield from _pair_with_words(fields.source, references)
    else:
        raise InputError("it needs `source` and `references`, or two `translations` or more.")


def _from_row(line: str) -> Iterator[Pair]:
    source, *references = filter(None, tables.split_line(line, "\t"))
    if len(references) != 1:
        raise InputError("it needs two columns: a sentence, a tab and a shortening.")
    yield from _pair_with_words(source, tuple(references))


def _without_title_and_header(lines: list[NumberedLine]) -> list[NumberedLine]:
    lines = list(dropwhile(lambda numbered: "\t" not in numbered[1], lines))
    return lines[1:] if _is_header(tables.split_line(lines[0][1], "\t")) else lines


def _is_header(cells: list[str]) -> bool:
    """Whether every cell is too short to be a sentence, and lacks a full stop."""
    return all(count_words(cell) <= _MAX_HEADING_WORDS and not cell.endswith(".") for cell in cells)


def _pair_with_words(source: str, references: tuple[str, ...]) -> Iterator[Pair]:
    """Yields the pair without its empty references: to delete a sentence is not to shorten it."""
    if count_words(source) and (worded := tuple(filter(count_words, references))):
        yield Pair(source.strip(), worded)
