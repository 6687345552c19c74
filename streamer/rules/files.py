"""Reads a file of rules of any size: rule lines, or a list in two columns."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from streamer.errors import InputError
from streamer.rules.lines import BARS, parse_line
from streamer.rules.lists import Layout
from streamer.rules.rule import ANY, Rule
from streamer.text.files import read_lines

_NO_RULE = re.compile(r'[\s,;"]*$|\s*#|sep=.$')
_SAMPLE_LINES = 100


def read_rules(path: Path) -> Iterator[Rule]:
    lines = (
        (number, line.rstrip("\r\n"))
        for number, line in enumerate(read_lines(path), 1)
        if not _NO_RULE.match(line)
    )
    head = list(islice(lines, _SAMPLE_LINES))
    sample = [line for _, line in head]
    layout = None if any(BARS in line for line in sample) else Layout.of(sample)
    for number, line in chain(head[layout.header_rows if layout else 0 :], lines):
        try:
            if layout:
                line = f" {BARS} ".join([f"[{ANY}]", *layout.replacement(line)])
            yield parse_line(line)
        except InputError as error:
            raise type(error)(f"{path}, line {number}: {error}") from None
