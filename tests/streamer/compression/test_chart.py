from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.compression.chart import Arc, Chart
from streamer.compression.options import cut

TOKENS = 6


@st.composite
def arcs(draw):
    start = draw(st.integers(0, TOKENS - 1))
    span = range(start, draw(st.integers(start + 1, TOKENS)))
    ends = sorted(draw(st.lists(st.integers(span.start, span.stop), max_size=4)))
    gaps = [
        range(a, b) for a, b in zip(ends[::2], ends[1::2], strict=False) if 0 < b - a < len(span)
    ]
    option = cut(span, "rule", *draw(st.permutations(gaps)))
    return Arc(option, draw(st.integers(-5, 2)), draw(st.integers(1, 3)))


def enumerate_all(span, arcs):
    """The (score, saving) of every derivation."""
    if not span:
        return [(0, 0)]
    found = enumerate_all(span[1:], arcs)
    for option, score, saving in arcs:
        if option.span.start == span.start and option.span.stop <= span.stop:
            parts = [*option.gaps, range(option.span.stop, span.stop)]
            for choice in product(*(enumerate_all(part, arcs) for part in parts)):
                found.append(
                    (score + sum(s for s, _ in choice), saving + sum(s for _, s in choice))
                )
    return found


@given(st.lists(arcs(), max_size=8), st.integers(0, 7))
def test_derivations_are_all_that_save_enough_in_order_of_score(arcs, saving):
    expected = enumerate_all(range(TOKENS), arcs)
    chart = Chart(TOKENS, arcs)
    assert chart.greatest_saving == max(saved for _, saved in expected)
    scores = [each.score for each in chart.derivations(saving)]
    assert scores == pytest.approx(sorted((s for s, n in expected if n >= saving), reverse=True))


def test_ties_do_not_stall_the_search():
    ties = [Arc(cut(range(at, at + 1), "rule"), -0.1, 1) for at in range(200)]
    assert len(next(Chart(200, ties).derivations(100)).options) == 100
