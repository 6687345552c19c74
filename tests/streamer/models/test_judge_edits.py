import numpy as np
import pytest

from streamer.models.judge import EditLabel, shipped_judge
from streamer.models.judge_input import Mark

TEXT = "We really must make a decision on the plan by Friday."


def mark(words, target="", text=TEXT):
    return Mark(text.index(words), text.index(words) + len(words), target)


def labels(text, *marks):
    return [list(EditLabel)[row.argmax()] for row in shipped_judge().edit_logits(text, marks)]


def test_one_pass_judges_overlapping_edits():
    good, wrong = mark("make a decision", "decide"), mark("make a decision", "decided")
    assert labels(TEXT, good, wrong, mark("a decision")) == ["s", "b", "b"]


def test_a_verdict_does_not_depend_on_the_other_edits():
    marks = [mark(word) for word in TEXT.split()] + [mark("make a decision", "decide")]
    alone = np.concatenate([shipped_judge().edit_logits(TEXT, [each]) for each in marks])
    together = shipped_judge().edit_logits(TEXT, marks * 20)
    assert np.allclose(together, np.tile(alone, (20, 1)), atol=0.2)


def test_case_and_kinds_of_space_change_no_verdict():
    other = TEXT.upper().replace(" ", "\n", 1).replace(" ", "\N{NO-BREAK SPACE}", 1)
    first, second = (shipped_judge().edit_logits(each, [mark("really")]) for each in (TEXT, other))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("odd", ["[ x ]", "［ x ］", "▁", "[SEP]", "\u0301", "\x00", "İ"])
def test_odd_characters_still_give_one_verdict_for_each_edit(odd):
    text = f"We {odd} met {odd} today"
    marks = [Mark(0, 2), mark(odd, text=text), Mark(len(text) - 5, len(text), odd)]
    logits = shipped_judge().edit_logits(text, marks)
    assert logits.shape == (3, len(EditLabel))
    assert np.isfinite(logits).all()


def test_no_edits_give_no_verdicts():
    assert shipped_judge().edit_logits(TEXT, []).shape == (0, len(EditLabel))
