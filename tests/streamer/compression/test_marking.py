from itertools import chain, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.compression.marking import Mark, in_layers, mark_of, marked_text
from streamer.compression.options import EditOption, NewWord, cut
from streamer.compression.request import EditKind
from streamer.models.judge import shipped_judge


def rewrite(span, *target):
    symbols = (NewWord(each, each, False) if isinstance(each, str) else each for each in target)
    return EditOption(EditKind.PARAPHRASE, span, tuple(symbols), "rule")


@pytest.mark.parametrize(
    ("option", "source", "target"),
    [
        (cut(range(2, 3), "a word"), "sadly", ""),
        (cut(range(1, 4), "with its commas"), "sadly", ""),
        (cut(range(1, 2), "a comma alone"), ",", ""),
        (cut(range(8, 10), "with the next word held", 9), "big", ""),
        (rewrite(range(4, 7), "decided"), "made a decision", "decided"),
        (rewrite(range(4, 7), 4, "the", 6), "a", "the"),
        (rewrite(range(6, 10), range(8, 10), 6), "decision on big roads", "big roads decision"),
        (rewrite(range(4, 5), 4, "up"), "made", "made up"),
    ],
)
def test_a_mark_covers_only_what_changes(compressor, option, source, target):
    [sentence] = compressor.parse(["We, sadly, made a decision on big roads."])
    mark = mark_of(sentence, option)
    assert (sentence.text[mark.start : mark.end], mark.target) == (source, target)


def test_a_contraction_is_marked_as_whole_words(compressor):
    [sentence] = compressor.parse(["We will go."])
    option = EditOption(EditKind.PARAPHRASE, range(2), (0, NewWord("'ll", "'ll", True)), "rule")
    assert marked_text(sentence.text, [mark_of(sentence, option)]) == "[ we will | we'll ] go."


def test_marks_are_written_into_the_text():
    marks = [Mark(3, 9), Mark(15, 30, "Decide")]
    assert (
        marked_text("We really must make a decision\n now.", marks)
        == "we [ really ] must [ make a decision | decide ] now."
    )


def test_the_texts_own_brackets_cannot_pass_for_marks():
    marked = marked_text("See [ 1 ] or “a | b” now", [Mark(21, 24, "[ x ]")])
    assert marked == 'see ( 1 ) or "a / b" [ now | ( x ) ]'


@pytest.mark.parametrize("odd", ["[ x ]", "［ x ］", "▁[", "[SEP]", "\u0301", "\x00", "İ"])
def test_the_judge_finds_one_edit_for_each_mark(odd):
    text = f"We {odd} met {odd} today"
    marks = [Mark(0, 2), Mark(len(text) - 5, len(text), odd)]
    assert len(shipped_judge().edit_logits(marked_text(text, marks))) == 2


def test_marks_share_a_layer_only_with_more_than_a_comma_between_them():
    a, b, c = Mark(0, 2), Mark(4, 6), Mark(5, 9)
    assert in_layers([c, b, a]) == [[a, c], [b]]


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 5))))
def test_layers_hold_each_mark_once_in_order_and_apart(places):
    marks = [Mark(start, start + size) for start, size in places]
    layers = in_layers(marks)
    assert sorted(chain(*layers)) == sorted(marks)
    assert all(layers)
    assert all(a.end <= b.start for layer in layers for a, b in pairwise(layer))
