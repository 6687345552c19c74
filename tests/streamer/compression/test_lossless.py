"""Nothing is lost unless a length demands it, and the reply says what was lost at what risk."""

from math import prod

import pytest

from streamer.compression.length import count_words
from streamer.compression.review import MOST_RISK
from tests.streamer.compression.known_flaws import known_flaw
from tests.streamer.compression.test_compressor import LONG

WORDY = "We left the old house on Monday due to the fact that it rained."
TIGHT = "We left the old house on Monday because it rained."
ROUNDING = 3e-4  # A reply gives each risk to four places.


@pytest.mark.parametrize(
    ("text", "gone", "kept"),
    [
        pytest.param(
            "She saved money in order to buy a house.",
            "in order",
            "to buy a house",
            marks=known_flaw("The judge reads it like 'keep the receipts in order to help'."),
        ),
        ("The firm must deliver its orders prior to the weekend.", "prior to", "the weekend"),
        (WORDY, "the fact", "old house on Monday"),
        pytest.param(
            "We met in order to plan the new budget.",
            "in order",
            "the new budget",
            marks=known_flaw("The judge doubts that 'in order' can go after 'met'."),
        ),
        ("The board will make a decision about the merger in May.", "make a", "merger in May"),
        ("In the event that the pump fails, close the red valve.", "event", "the red valve"),
        ("The team meets on a weekly basis in Leeds.", "basis", "weekly in Leeds"),
    ],
)
def test_by_default_wordy_text_shrinks_and_keeps_its_detail(compress, text, gone, kept):
    result = compress(text)
    assert gone not in result.text
    assert kept in result.text
    assert (result.met, result.lossless, result.reason, result.notes) == (True, True, None, [])


@pytest.mark.parametrize(
    "text",
    [
        TIGHT,
        "The red car hit a stone wall near Leeds on Monday.",
        "Store the vaccine below 8 degrees and use it within six hours.",
        "It is late and we do not care.",  # Contractions alone make no text tighter.
    ],
)
def test_by_default_tight_text_is_left_alone(compress, text):
    result = compress(text)
    assert (result.text, result.edits, result.met, result.risk) == (text, [], True, 0)


def test_by_default_no_alternative_drops_detail(compress):
    result = compress(WORDY, nbest=50)
    assert result.alternatives
    for each in result.alternatives:
        assert each.lossless
        assert "old house" in each.text
        assert "Monday" in each.text


@pytest.mark.parametrize("style", ["concise", "headline"])
def test_lossless_meets_a_length_only_if_nothing_is_lost(compress, style):
    near, far = (compress(WORDY, max_words=n, lossless=True, style=style) for n in (10, 5))
    assert (near.text, near.met, near.lossless) == (TIGHT, True, True)
    assert (far.met, far.lossless) == (False, True)
    assert "old house" in far.text
    assert "Monday" in far.text


def test_lossless_leaves_a_text_that_already_fits(compress):
    assert compress(WORDY, max_words=14, lossless=True).text == WORDY


def test_detail_goes_only_once_paraphrase_is_not_enough(compress):
    shortest = count_words(compress(WORDY, max_words=1, lossless=True).text)
    for limit in range(shortest, count_words(WORDY)):
        result = compress(WORDY, max_words=limit)
        assert (result.met, result.lossless) == (True, True)
    result = compress(WORDY, max_words=shortest - 1)
    assert (result.met, result.lossless) == (True, False)


def test_one_sentence_is_paraphrased_before_another_loses_detail(compress):
    other = "The red car hit a stone wall near Leeds."
    assert compress(f"{other} {WORDY}", max_words=19).text == f"{other} {TIGHT}"


def test_each_edit_says_whether_it_loses_detail(compress):
    result = compress(WORDY, max_words=9, keep=["old house", "it rained"])
    assert result.text == "We left the old house because it rained."
    assert [(each.kind, each.lossless) for each in result.edits] == [
        ("deletion", False),
        ("paraphrase", True),
    ]
    assert not result.lossless
    assert all(0 < each.risk < 1 for each in result.edits)
    assert result.risk == pytest.approx(1 - prod(1 - e.risk for e in result.edits), abs=ROUNDING)


def test_an_adjustment_loses_nothing_and_has_no_risk(compress):
    edits = compress("However, the mayor, a keen golfer, resigned.", max_words=3).edits
    assert [(e.lossless, e.risk) for e in edits if e.kind == "adjustment"] == [(True, 0)]


def test_a_reordering_reports_the_detail_that_was_cut_inside_it(with_rules):
    compress = with_rules("[NP] ||| the [NN,1] of [NP,2] ||| [NP,2] 's [NN,1]")
    result = compress("The decision of the very old and famous court surprised us.", max_words=6)
    [edit] = result.edits
    assert edit.target.endswith("court's decision")
    assert (result.lossless, edit.lossless, edit.risk) == (False, False, result.risk)


@pytest.mark.parametrize("style", ["concise", "headline"])
def test_no_output_passes_the_limits_of_risk(for_one_text, style):
    compress, most = for_one_text(LONG, style=style, nbest=30), MOST_RISK[style]
    for result in (compress(ratio=ratio) for ratio in (0.1, 0.4, 0.7)):
        for output in (result, *result.alternatives):
            assert 0 < max(edit.risk for edit in output.edits) <= most.of_an_edit
            lossy = 1 - prod(1 - edit.risk for edit in output.edits if not edit.lossless)
            assert 0 < lossy <= most.of_a_sentence + ROUNDING
            assert output.risk >= lossy - ROUNDING


def test_a_users_own_rule_is_trusted_but_its_risk_is_reported(with_rules):
    text = "We bought an automobile."
    good, bad = (with_rules(f"automobile\t{word}")(text) for word in ("car", "under"))
    assert (good.text, bad.text) == ("We bought a car.", "We bought an under.")
    assert good.risk < MOST_RISK["concise"].of_an_edit < bad.risk
