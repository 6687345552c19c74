import re
from pathlib import Path

import pytest

from streamer.errors import InputError, LimitError
from streamer.text import tables
from streamer.text.tables import TableRow


@pytest.mark.parametrize(
    ("line", "separator", "cells"),
    [
        ('a , "b, ""c"""\n', ",", ["a", 'b, "c"']),
        ('"a, b" ,"c" \n', ",", ["a, b", "c"]),
        ('"big" deal,"b"', ",", ['"big" deal', "b"]),
        ('"Hello.\tGoodbye."\t"c"\n', "\t", ['"Hello.', 'Goodbye."', "c"]),
        ("a   b 1", " ", ["a", "b", "1"]),
        (" a b -> c ", re.compile("->"), ["a b", "c"]),
    ],
)
def test_quotes_count_only_around_a_whole_cell(line, separator, cells):
    assert tables.split_line(line, separator) == cells


def test_quotes_hold_a_tab_if_the_row_would_be_too_wide():
    assert tables.split_line('"a\tb"\tc', "\t", width=2) == ["a\tb", "c"]


def test_the_best_separator_wins_and_the_earlier_breaks_a_tie():
    def lines_split(rows):
        return sum(len(row.cells) > 1 for row in rows)

    lines = [(1, "a,b;c"), (2, "d;e")]
    assert tables.choose_separator(lines, ",;", lines_split) == ";"
    assert tables.choose_separator(lines[:1], ",;", lines_split) == ","


def test_a_header_may_follow_a_title_but_not_data():
    def header_of(*lines):
        rows = tables.split_lines(enumerate(lines, 1), ",")
        return tables.find_header(rows, lambda r: "to" in r.cells, lambda r: r.filled_cells > 1)

    assert header_of("Title,", "from,to") == TableRow(2, ["from", "to"])
    assert header_of("a,b", "from,to") is None


@pytest.mark.parametrize("separator", ",\t")
def test_a_streamed_row_has_the_number_of_its_first_line(separator):
    lines = iter([f'1{separator}"a\n', 'b"\n', f"2{separator}c\n"])
    rows = tables.stream_rows(Path("a"), lines, separator, TableRow(3, ["id", "text"]))
    assert list(rows) == [TableRow(4, ["1", "a\nb"]), TableRow(6, ["2", "c"])]


@pytest.mark.parametrize(
    ("problem", "kind"), [("No.", InputError), (LimitError("No."), LimitError)]
)
def test_an_error_names_its_line_and_keeps_its_class(problem, kind):
    error = tables.line_error(Path("a.csv"), 7, problem)
    assert (type(error), str(error)) == (kind, "a.csv, line 7: No.")
