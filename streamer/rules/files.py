"""Reads and writes files of rules of any size: rule lines, or a list in two columns."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from xopen import xopen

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
                sides = layout.replacement(line, is_first=number == head[0][0])
                line = f" {BARS} ".join([f"[{ANY}]", *sides])
            yield parse_line(line)
        except InputError as error:
            raise type(error)(f"{path}, line {number}: {error}") from None


@contextmanager
def write_lines(path: Path) -> Iterator[Callable[[str], object]]:
    """Compresses by the suffix. The file appears only when it is whole; `-` is standard output."""
    is_stream = str(path) == "-" or (path.exists() and not path.is_file())
    unfinished = path if is_stream else path.with_name(f"unfinished-{os.getpid()}.{path.name}")
    try:
        with xopen(str(unfinished), "wt", encoding="utf-8", threads=0) as file:
            yield lambda line: file.write(f"{line}\n")
        if not is_stream:
            unfinished.replace(path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not is_stream:
            unfinished.unlink(missing_ok=True)
