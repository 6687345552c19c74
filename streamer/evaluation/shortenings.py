"""Reads sentences with their shortenings, for tuning and evaluation."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from streamer.compression.compressor import check_length
from streamer.compression.length import at_ratio, count_words
from streamer.errors import InputError, LimitError
from streamer.text.files import read_lines

log = logging.getLogger(__name__)

_LEAST_RATIO, _GREATEST_RATIO = 0.5, 0.8
_HEADER_WORDS = 3


@dataclass(frozen=True)
class Pair:
    source: str
    references: tuple[str, ...]
    line: int = 0

    def allowance(self, ratio: float | None) -> int:
        """The words that an output may have. Without a ratio, the first reference's."""
        if ratio:
            return max(at_ratio(count_words(self.source), ratio), 1)
        return count_words(self.references[0])

    def share(self, ratio: float | None) -> float:
        return self.allowance(ratio) / count_words(self.source)


class _Line(BaseModel):
    source: str = ""
    references: tuple[str, ...] | str = Field(
        (), validation_alias=AliasChoices("references", "reference")
    )
    translations: tuple[str, ...] = ()


def read_pairs(path: Path) -> list[Pair]:
    """JSON Lines with `source` and `references`, or with `translations`; or two TSV columns."""
    lines = [(n, line.strip()) for n, line in enumerate(read_lines(path), 1) if line.strip()]
    is_json = not any("\t" in line for _, line in lines) or lines[0][1].startswith("{")
    is_json &= any(line.startswith(("{", "[")) for _, line in lines)
    if not is_json and any("\t" in line for _, line in lines):
        lines = list(dropwhile(lambda numbered: "\t" not in numbered[1], lines))  # a title
        lines = lines[_is_header(lines[0][1]) :]
    pairs = []
    for number, line in lines:
        try:
            for pair in _from_json(line) if is_json else _from_row(line):
                check_length(pair.source)
                pairs.append(replace(pair, line=number))
        except LimitError as error:
            log.warning("%s, line %d is left out. %s", path, number, error)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not pairs:
        raise InputError(f"{path} holds no sentence with a shortening.")
    return pairs


def pair_of_translations(translations: tuple[str, ...]) -> Pair | None:
    """The paper's recipe: the longest and the shortest, if their lengths differ suitably."""
    shortest, *_, longest = sorted(translations, key=count_words)
    ratio = count_words(shortest) / max(count_words(longest), 1)
    return Pair(longest, (shortest,)) if _LEAST_RATIO < ratio <= _GREATEST_RATIO else None


def _from_json(line: str) -> Iterator[Pair]:
    try:
        fields = _Line.model_validate_json(line)
    except ValidationError as error:
        raise InputError(f"{error.errors()[0]['msg']}. Each line holds one object.") from None
    references = (fields.references,) if isinstance(fields.references, str) else fields.references
    if len(fields.translations) > 1:
        yield from filter(None, [pair_of_translations(fields.translations)])
    elif fields.source and references:
        yield from _worded(fields.source, references)
    else:
        raise InputError("it needs `source` and `references`, or two `translations` or more.")


def _from_row(line: str) -> Iterator[Pair]:
    source, *references = filter(None, map(_unquoted, line.split("\t")))
    if len(references) != 1:
        raise InputError("it needs two columns: a sentence, a tab and a shortening.")
    yield from _worded(source, tuple(references))


def _is_header(line: str) -> bool:
    cells = list(map(_unquoted, line.split("\t")))
    return all(count_words(cell) <= _HEADER_WORDS and not cell.endswith(".") for cell in cells)


def _unquoted(cell: str) -> str:
    """Undoes a spreadsheet's quoting, and leaves a sentence's own quotes."""
    cell = cell.strip()
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return (
        cell[1:-1].replace('""', '"')
        if is_quoted and '"' not in cell[1:-1].replace('""', "")
        else cell
    )


def _worded(source: str, references: tuple[str, ...]) -> Iterator[Pair]:
    """Editors sometimes strike out a whole sentence, which is no shortening."""
    if count_words(source) and (worded := tuple(filter(count_words, references))):
        yield Pair(source.strip(), worded)
