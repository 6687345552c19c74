from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.rules.lines import parse_typed
from streamer.rules.pairs import phrase_pairs
from streamer.rules.rule import Gap, Rule
from streamer.text.alignment import align

sides = st.lists(st.sampled_from([*"abcdefg", Gap("NP", 1)]), min_size=1, max_size=9).map(tuple)


def plain_pairs(rule):
    def phrases(side):
        spans = (range(start, start + size) for start in range(len(side)) for size in (1, 2, 3, 4))
        return [
            span
            for span in spans
            if span.stop <= len(side) and all(isinstance(side[at], str) for at in span)
        ]

    return [
        (rule.source[left.start : left.stop], rule.target[right.start : right.stop])
        for left, right in product(phrases(rule.source), phrases(rule.target))
        if any(i in left for i, _ in rule.alignment)
        and all((i in left) == (j in right) for i, j in rule.alignment)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "one JJ instance of NP -> a JJ case of NP",
            ["one/a", "instance/case", "instance of/case of", "of/of"],
        ),
        ("the NN of NP -> NP 's NN", ["of/'s"]),
        ("in order to -> to", ["in order to/to", "order to/to", "to/to"]),
        ("kicked the bucket -> passed away", ["kicked the bucket/passed away"]),
    ],
)
def test_pairs_of_a_typed_rule(text, expected):
    pairs = phrase_pairs(parse_typed(text))
    assert [f"{' '.join(source)}/{' '.join(target)}" for source, target in pairs] == expected


@given(sides, sides, st.data())
def test_pairs_equal_the_definition(source, target, data):
    links = st.tuples(st.integers(0, len(source) - 1), st.integers(0, len(target) - 1))
    rule = Rule("X", source, target, alignment=tuple(data.draw(st.sets(links, max_size=8))))
    assert phrase_pairs(rule) == plain_pairs(rule)


@given(sides, sides)
def test_the_guessed_alignment_is_symmetric(source, target):
    assert set(align(source, target)) == {(i, j) for j, i in align(target, source)}


def test_a_repeated_word_is_linked_to_the_twin_with_its_neighbours():
    assert (4, 1) in align(("at", "the", "end", "of", "the", "war"), ("by", "the", "war", "end"))


@given(st.integers(1, 30), st.integers(5, 30))
def test_long_phrases_with_no_word_in_common_have_pairs_of_single_words(left, right):
    pairs = phrase_pairs(Rule("X", ("a",) * left, ("b",) * right))
    assert pairs.count((("a",), ("b",))) == min(left, right)
