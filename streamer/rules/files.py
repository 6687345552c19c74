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
from streamer.rules.lists import ListLayout
from streamer.rules.rule import ANY, Rule
from streamer.text.files import read_lines
from streamer.text.tables import line_error

# Empty rows, comments and Excel's `sep=;` hold no rule.
_SKIPPED_LINE = re.compile(r'[\s,;"]*$|\s*#|sep=.$')
_SAMPLE_LINES = 100


def read_rules(path: Path) -> Iterator[Rule]:
    """Yields a file's rules. It is read as a two-column list if its first lines hold no `|||`."""
    lines = (
        (number, line.rstrip("\r\n"))
        for number, line in enumerate(read_lines(path), 1)
        if not _SKIPPED_LINE.match(line)
    )
    head = list(islice(lines, _SAMPLE_LINES))
    layout = None if any(BARS in line for _, line in head) else ListLayout.detect(head)
    for number, line in chain(head, lines):
        try:
            if not layout:
                yield parse_line(line)
            elif number > layout.header_line:
                sides = layout.replacement(line, is_first=number == head[0][0])
                yield parse_line(f" {BARS} ".join([f"[{ANY}]", *sides]))
        except InputError as error:
            raise line_error(path, number, error) from None


@contextmanager
def write_lines(path: Path) -> Iterator[Callable[[str], object]]:
    """Gives a function that writes one line to a file, or to standard output for the path `-`.

    The file is compressed as its suffix says, and gets its name only once it is complete.
    """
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
