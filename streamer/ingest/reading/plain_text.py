"""Reads a text file a block of lines at a time, and tells which lines only wrap a paragraph."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path

from streamer.errors import InputError, LimitError
from streamer.ingest.reading.columns import is_table, is_table_without_header
from streamer.ingest.reading.passages import Passage
from streamer.ingest.reading.payloads import OPENERS, cut_short, unpack
from streamer.ingest.reading.problems import Reason, RefusedError
from streamer.ingest.reading.records import RecordReader
from streamer.settings import FileFormat
from streamer.text.blocks import Line
from streamer.text.limits import MAX_MESSAGE_BYTES
from streamer.text.wrapping import find_wraps

# A block ends with the first sentence after this many characters, or else at the second number.
_BLOCK, _LONGEST_BLOCK = 1 << 14, 1 << 17
_WIDTHS = range(25, 133)
_FULL = 0.85
_CLOSED = re.compile(r"[.!?…][\"'”’)\]]{0,3}\s*$")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]{0,3}(?:\s|$)")
_MARGIN = "> \t"
_LIST_ITEM = re.compile(r"[>\s]*(?:[-*•#]+|(?P<number>\d{1,2})[.)])\s")
_FEW_LINES = 20


def read_plain_text(
    name: str, lines: Iterable[str | None], reader: RecordReader
) -> Iterator[Passage | None]:
    """Yields the passages of a file's lines. None stands for a pause, and is passed on."""
    if reader.settings.paragraphs:
        yield from _paragraphs(name, lines)
        return
    number, width = 1, None
    for block, is_paused in _blocks(lines):
        if number == 1 and not reader.settings.format:
            _refuse_table(name, block)
        found = _wrapping_width(block, was_wrapped=bool(width))
        # A few last lines are too little to judge by.
        width = found or (width if len(block) < _FEW_LINES else None)
        for part, margin in [(block, width)] if width else _paragraph_widths(block):
            if margin:
                yield from _wrapped(name, number, part, margin)
            else:
                yield from _apart(name, number, part, reader)
            number += len(part)
        if is_paused:
            yield None


def _refuse_table(name: str, lines: list[str]) -> None:
    if is_table(lines):
        advice = "a table. Use --format csv, and name the column with --field"
    elif not Path(name).suffix and is_table_without_header(lines):
        advice = "a table with no header. Add one that calls the column of text `text`"
    else:
        return
    raise InputError(f"{name} looks like {advice}. To count every cell, use --format text.")


def _blocks(lines: Iterable[str | None]) -> Iterator[tuple[list[str], bool]]:
    block, size = [], 0
    for line in lines:
        if line is not None:
            block.append(line)
            size += len(line)
            if size < _BLOCK or (size < _LONGEST_BLOCK and line.strip() and not _is_closed(line)):
                continue
        yield block, line is None
        block, size = [], 0
    yield block, False


def _paragraph_widths(block: list[str]) -> Iterator[tuple[list[str], int | None]]:
    """Cuts out the wrapped paragraphs of a block that is mostly other lines, such as code."""
    gaps = [at for at, line in enumerate(block) if line.isspace()]
    done = 0
    for before, after in pairwise([-1, *gaps, len(block)]) if gaps else ():
        rows = block[before + 1 : after]
        if len(rows) > 1 and (width := _wrapping_width(rows, was_wrapped=False)):
            yield block[done : before + 1], None
            yield rows, width
            done = after
    yield block[done:], None


def _apart(name: str, first: int, block: list[str], reader: RecordReader) -> Iterator[Passage]:
    """Takes each line as a text, or as a record if it is one, as in a log of both."""
    lines, start = list(map(str.strip, block)), 0
    opening = [at for at, line in enumerate(lines) if line and line[0] in OPENERS]
    for at in opening if reader.settings.format is not FileFormat.TEXT else ():
        if (record := _record_of(block[at])) is not None:
            yield _run(name, first + start, lines[start:at])
            yield from reader.find_or_note(record, f"{name}, line {first + at}")
            start = at + 1
    yield _run(name, first + start, lines[start:])


def _run(name: str, first: int, lines: list[str]) -> Passage:
    return Passage(list(filter(None, lines)), f"{name}, from line {first}")


def _record_of(line: str) -> str | RefusedError | None:
    """Returns the line unless it is prose, or a refusal if it is JSON that is half written."""
    bare = line.strip()
    try:
        return None if unpack(bare) is bare else bare
    except RefusedError as error:
        return cut_short() if error.reason is Reason.BROKEN_JSON and line[-1] != "\n" else bare


def _wrapping_width(block: list[str], *, was_wrapped: bool) -> int | None:
    """Returns the width at which the lines were wrapped, unless they could be texts of their own.

    Wrapped sentences break in the middle, only at the margin, and still end with a stop.
    """
    if not block or _usual_width(block) > _WIDTHS.stop + 1:  # Most files need no closer look.
        return None
    lines = list(map(str.rstrip, block))
    filled = len(lines) - lines.count("")
    small = [pair for pair in pairwise(lines) if pair[1].lstrip(_MARGIN)[:1].islower() and pair[0]]
    if 10 * len(small) <= filled:
        return None
    # Where even the first line starts small, small letters do not show that a sentence goes on.
    if not was_wrapped and (text := " ".join(lines).strip())[0].islower():
        inner_stops = sum(". " in line for line in lines)
        if not _is_closed(text) or 6 * inner_stops < filled:
            return None
    width = _usual_width(lines)
    broken = [(line, after) for line, after in small if not _is_closed(line)]
    at_the_margin = sum(_is_full(line, after, width) for line, after in broken)
    ends = sum(bool(_SENTENCE_END.search(line)) for line in lines)
    is_wrapped = 10 * at_the_margin > max(filled, 8 * len(broken)) and 12 * ends >= filled
    return width if is_wrapped and width in _WIDTHS else None


def _usual_width(lines: list[str]) -> int:
    """Returns the length of the longest lines, apart from a few such as addresses."""
    return sorted(map(len, lines))[len(lines) * 97 // 100]


def _wrapped(name: str, first: int, block: list[str], width: int) -> Iterator[Passage]:
    place = f"{name}, from line {first}"
    for rows in _runs_of_lines(block):
        is_prose = _has_a_stop(rows)
        joins = [is_prose and _is_full(*pair, width) for pair in pairwise(rows)]
        if not all(joins):  # A closer look may join more.
            for span, _ in find_wraps([_line(at, row) for at, row in enumerate(rows)]):
                joins[span.start] = True
        parts = [rows[0].lstrip()]
        for row, is_joined, is_item in zip(rows[1:], joins, _list_items(rows)[1:], strict=True):
            if is_item or not is_joined:
                yield Passage(parts, place, is_wrapped=True)
                parts = []
            parts.append(row.lstrip())
        yield Passage(parts, place, is_wrapped=True)


def _list_items(rows: list[str]) -> list[bool]:
    """Marks the rows that start an item. A lone number is more often a sentence's last word."""
    items = list(map(_LIST_ITEM.match, rows))
    is_numbered = sum(bool(item["number"]) for item in items if item) > 1
    return [item is not None and (is_numbered or not item["number"]) for item in items]


def _runs_of_lines(block: list[str]) -> Iterator[list[str]]:
    """Yields the lines between empty ones. In mail, each depth of quotation has its own."""
    for depth, rows in groupby(map(str.rstrip, block), _quote_depth):
        if depth is None:
            yield from ([row] for row in rows if row)
        else:
            yield list(rows)


def _quote_depth(row: str) -> int | None:
    """Counts the marks of a mail's quotation before a line, or returns None if it has no more."""
    text = row.lstrip(_MARGIN)
    return row.count(">", 0, -len(text)) if text else None


def _has_a_stop(rows: list[str]) -> bool:
    return any(map(_SENTENCE_END.search, reversed(rows)))


def _line(at: int, row: str) -> Line:
    """Describes a row for `find_wraps`, with its number in place of its offsets."""
    text = row.lstrip(_MARGIN) or row
    return Line(at, at, text, row[: -len(text)], bool(_LIST_ITEM.match(row)))


def _paragraphs(name: str, lines: Iterable[str | None]) -> Iterator[Passage | None]:
    parts, size = [], 0
    for line in lines:
        if line is None:
            yield None
        elif line := line.strip():
            parts.append(line)
            if (size := size + len(line) + 1) > MAX_MESSAGE_BYTES:
                raise LimitError(f"{name}: a paragraph is over 1 MiB. Empty lines end paragraphs.")
        else:
            yield Passage(parts, name, is_wrapped=True)
            parts, size = [], 0
    yield Passage(parts, name, is_wrapped=True)


def _is_full(line: str, after: str, width: int) -> bool:
    """Whether the line is within the width, and the next word would hardly have fitted on it."""
    word = (after.lstrip(_MARGIN) or after).split(maxsplit=1)[0]
    return len(line) <= width / _FULL and len(line) + 1 + len(word) > _FULL * width


def _is_closed(line: str) -> bool:
    return bool(_CLOSED.search(line.rstrip()[-4:]))
