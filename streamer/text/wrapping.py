"""Tells the line breaks that only wrap a paragraph from those that the writer meant."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from operator import or_

from streamer.text.blocks import Line, plain_lines
from streamer.text.word_lists import word_set

# Editors and mail programs wrap at these widths.
_USUAL_WIDTHS = range(30, 133)
# Lines that were wrapped by eye, or in a proportional font, are a little ragged.
_FULL = 0.85
_LONGEST_GREETING = 4
_NEVER_LAST = word_set("a an the and or but nor of than whose its their our your my")
_STOP = re.compile(r"[.!?…][\"'”’)\]*_]{0,4}(?:\s|$)")
_CLOSED = re.compile(r"[.!?…:][\"'”’)\]*_]{0,4}$")
_BROKEN_WORD = re.compile(r"\w(?:--?|—)$")
_BREAK_IN_A_WORD = re.compile(r"\n(?:(?<=\w[-—]\n)|(?<=\w--\n))")
_LABEL = re.compile(r"[*_]{0,2}\w[\w-]*(?: \w+)?[*_]{0,2}:[*_]{0,2}\s")
_OPENERS = "\"'“‘([*_`"
# Most texts have no line that could be wrapped, and this search is quicker than reading them.
_OPEN_LINE = re.compile(r"\n(?<![.!?\n]\n)(?<![.!?\n]\r\n)[ \t]*+\S")
_PARAGRAPH_END = re.compile(r"(\r\n(?:\r\n|\Z)|\n(?:\n|\Z))")
# A bare line starts with no margin or marker, and does not end in markup.
_BARE_START = r"[\"“]?(?:[A-Za-z]{2,}+(?!\))|[A-Za-z][ ']|\([A-Z]{2}|\$\d|\d[\d,]*+ (?!--))"
_NOT_BARE = re.compile(rf"\n(?:(?<![\w,.;:!?\"'”’)%—-]\n)|(?!{_BARE_START}|\Z))")
_WITHIN_A_SENTENCE = re.compile(r"\n(?<=[a-z,]\n)[a-z]")


def unwrap(text: str) -> str:
    """Joins the lines of a plain text that only wrap a paragraph."""
    if not _OPEN_LINE.search(text):
        return text
    if not ("\n\n" in text or "\r" in text or text.endswith("\n")):  # It is one paragraph.
        return _joined_at_once(text) or _joined(text)
    parts = _PARAGRAPH_END.split(text)
    parts[::2] = [_joined_at_once(each) or _joined(each) for each in parts[::2]]
    return "".join(parts)


def join_lines(text: str) -> str:
    """Replaces each line feed with a space, or with nothing where it breaks a word."""
    return _BREAK_IN_A_WORD.sub("", text).replace("\n", " ")


def _joined_at_once(paragraph: str) -> str | None:
    """Joins bare prose whose lines are all full. `_joined` would do the same, but more slowly."""
    text = paragraph.replace("\r\n", "\n")
    if "\r" in text or "\0" in text:
        return None
    if _NOT_BARE.search(f".\n{text}\n") or not _WITHIN_A_SENTENCE.search(text):
        return None
    rows = text.split("\n")
    if text.count(":") > 1 and sum(map(bool, map(_LABEL.match, rows))) > 1:
        return None
    longest = max(rows, key=len)
    least = _FULL * len(longest)
    for row, after in pairwise(rows):
        is_short = len(row) < least and len(row) + 1 + len(after.split(maxsplit=1)[0]) <= least
        if is_short or " " not in row:
            return None
    is_wrapped = " " in longest and len(longest) in _USUAL_WIDTHS and _STOP.search(rows[-1])
    return join_lines(text) if is_wrapped else None


def _joined(text: str) -> str:
    parts, copied = [], 0
    for is_prose, lines in groupby(plain_lines(text), bool):
        for span, glue in find_wraps(list(filter(None, lines))) if is_prose else ():
            parts += [text[copied : span.start], glue]
            copied = span.stop
    return "".join([*parts, text[copied:]])


def find_wraps(lines: Sequence[Line]) -> Iterator[tuple[range, str]]:
    """Yields the span of each line break that wraps a paragraph, and the text that replaces it."""
    width = max((_width(line) for line in lines if " " in line.text), default=0)
    stops = [bool(_STOP.search(line.text)) for line in lines]
    ends_later = list(accumulate(reversed(stops), or_))[::-1]
    is_sentence = not _starts_small(lines[0]) or bool(lines[0].margin.strip("> \t"))
    pairs = {at: pair for at, pair in enumerate(pairwise(lines)) if _may_join(*pair)}
    wraps = {
        at
        for at, (line, after) in pairs.items()
        if _runs_on(line, after, width, is_sentence=is_sentence, ends_later=ends_later[at + 1])
    }
    # Once a paragraph is known to be wrapped, its other full lines are wrapped too.
    for at, (line, after) in reversed(pairs.items()) if wraps else ():
        if at in wraps:
            continue
        goes_on = stops[at + 1] or at + 1 in wraps or not _CLOSED.search(line.text)
        if goes_on and width < _USUAL_WIDTHS.stop and _is_full(line, after, width):
            wraps.add(at)
    for line, after in (pairs[at] for at in sorted(wraps)):
        yield range(line.end, after.start), "" if _BROKEN_WORD.search(line.text) else " "


def _may_join(line: Line, after: Line) -> bool:
    are_fields = _LABEL.match(line.text) and _LABEL.match(after.text)
    are_entries = " " not in line.text + after.text and not _CLOSED.search(after.text)
    is_same_quote = line.margin.count(">") == after.margin.count(">")
    return is_same_quote and not (after.is_apart or are_fields or are_entries)


def _runs_on(line: Line, after: Line, width: int, *, is_sentence: bool, ends_later: bool) -> bool:
    """Whether a sentence plainly goes on from one line to the next."""
    words = line.text.split()
    if len(words) > 1 and words[-1] in _NEVER_LAST:
        return True
    if _CLOSED.search(line.text) or (len(words) > 1 and _width(line) >= _USUAL_WIDTHS.stop):
        return False
    is_full = _is_full(line, after, width)
    fills_a_page = is_full and width in _USUAL_WIDTHS
    if not _starts_small(after):
        is_title = 2 * sum(word[0].islower() for word in words) < len(words)
        return fills_a_page and ends_later and not is_title and not _LABEL.match(after.text)
    if not ends_later:
        return fills_a_page and is_sentence
    is_greeting = line.text.endswith(",") and not fills_a_page
    return len(words) > _LONGEST_GREETING or (is_full and not is_greeting)


def _is_full(line: Line, after: Line, width: int) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    return _width(line) + 1 + len(after.text.split(maxsplit=1)[0]) > _FULL * width


def _width(line: Line) -> int:
    return len(line.margin) + len(line.text)


def _starts_small(line: Line) -> bool:
    return line.text.lstrip(_OPENERS)[:1].islower()
