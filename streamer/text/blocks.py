"""Finds the lines of prose among a text's code, tables, markers and other Markdown or HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock

from streamer.text.markup import TAG, blank_out, find_elements

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_FRONT_MATTER = re.compile(
    r"\ufeff?(---|\+\+\+)\r?\n(?=[\w-]+ *[:=]|[#\[]).*?^(?:\1|\.\.\.)\r?$", re.DOTALL | re.MULTILINE
)
_RAW_ELEMENTS = frozenset({"pre", "script", "style", "table", "textarea", "svg", "math", "!--"})
_BLOCK_TAG = re.compile(rf"</?(?:br|{'|'.join(block_names)})(?:[\s/][^<>]*)?>", re.IGNORECASE)
# Markdown's markers, and those of lists that people type without it.
_MARKERS = re.compile(
    r"(?:[\s>\ufeff]|(?P<item>[-+*•◦▪‣–]|#{1,6}|\[[ xX]]|\[\^\w+]:|\d{1,2}(?:\.\d{1,2})*[.)]"
    r"|[a-z]\.|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})\))[ \t])*+"
)
_FIRST_MARKER = re.compile(r"(?:\d+[.)][ \t]+)?")
_NOT_PROSE = re.compile(rf"(?:(?:{TAG})\s*)++|\|.*\||[-=+*_~|: ]+")
_TIMING = re.compile(r"[\d:.,]+ --> [\d:.,]+")
_HIDDEN = "\0"
_RUN = re.compile(r"[^\s\0](?:[^\0]*[^\s\0])?")


@dataclass(frozen=True, slots=True)
class Line:
    """The prose of one line, without the markers before it or the white space around it."""

    start: int
    end: int
    text: str
    margin: str
    """The indentation and markers before the prose."""
    is_apart: bool
    """Whether markup parts this line from the one before it, so that they cannot be joined."""


def find_paragraphs(text: str) -> Iterator[list[Line]]:
    """Yields the lines of each paragraph, heading, list item and block of HTML."""
    visible = blank_out(text, _raw_blocks(text), _HIDDEN)
    rows = [row.span(1) for row in _LINE.finditer(text)]
    for block, is_html in _text_blocks(text):
        lines = _lines(visible, rows[block], is_html=is_html)
        yield from (list(filter(None, run)) for is_prose, run in groupby(lines, bool) if is_prose)


def plain_lines(text: str) -> Iterator[Line | None]:
    """Yields the lines of a text without parsing it as Markdown, and None between paragraphs."""
    for is_filled, rows in groupby(_LINE.finditer(text), lambda row: bool(row[1].strip("> \t"))):
        if is_filled:
            yield from _lines(text, [row.span(1) for row in rows], is_html=False)
        yield None


def _text_blocks(text: str) -> Iterator[tuple[slice, bool]]:
    """Yields the rows of each block that may hold prose, and whether the block is HTML."""
    tokens = _markdown().parse(text)
    for at, token in enumerate(tokens):
        if token.map and token.type == "html_block":
            yield slice(*token.map), True
        elif token.map and token.type == "inline" and tokens[at - 1].tag not in ("th", "td"):
            start, stop = token.map
            # Markdown takes the indented first line of a plain paragraph for code.
            above = tokens[at - 2]
            is_indented = above.type == "code_block" and above.map == [start - 1, start]
            yield slice(start - (is_indented and above.content.lstrip()[:1].isupper()), stop), False


@cache
def _markdown() -> MarkdownIt:
    """Builds a parser of blocks in which, as in mail, any line without ">" ends a block quote.

    Markdown's own rule lets such a line continue the quote, and can take quadratic time.
    """

    def ends_quote(state: StateBlock, _start: int, _end: int, is_a_test: bool) -> bool:
        return is_a_test and state.parentType == "blockquote"

    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
    parser.block.ruler.push("ends_quote", ends_quote, {"alt": ["blockquote"]})
    return parser


def _raw_blocks(text: str) -> Iterator[range]:
    if front_matter := _FRONT_MATTER.match(text):
        yield range(front_matter.end())
    yield from find_elements(text, _RAW_ELEMENTS)
    yield from (span for span in find_elements(text, {"code"}) if "\n" in text[span[0] : span[-1]])


def _lines(text: str, rows: list[tuple[int, int]], *, is_html: bool) -> Iterator[Line | None]:
    """Yields a block's lines of prose, and None wherever something else comes between them."""
    is_subtitle = is_broken = False
    for start, end in rows:
        row = text[start:end]
        if is_html:
            row = _BLOCK_TAG.sub(lambda tag: _HIDDEN * len(tag[0]), row)
        markers = _MARKERS.match(row)
        assert markers
        margin = markers[0]
        if start == rows[0][0] and (number := _FIRST_MARKER.match(row, len(margin))):
            margin += number[0]
        is_timing = bool(_TIMING.match(row, len(margin)))
        is_subtitle |= is_timing
        if is_timing or _NOT_PROSE.fullmatch(row[len(margin) :].rstrip()):
            yield None
            continue
        is_apart = is_broken or is_subtitle or bool(markers["item"])
        at = len(margin)
        for run in _RUN.finditer(row, at):
            if run.start() > at:
                yield None
            yield Line(start + run.start(), start + run.end(), run[0], margin, is_apart)
            at = run.end()
        if _HIDDEN in row[at:]:
            yield None
        is_broken = row.endswith(("  ", "\\", "<br>", "<br/>", "<br />"))
