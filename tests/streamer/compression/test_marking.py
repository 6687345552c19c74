import pytest

from streamer.compression.marking import mark_of
from streamer.compression.options import EditOption, NewWord, cut
from streamer.compression.request import EditKind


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
    assert mark_of(sentence, option) == (0, 7, "we'll")
