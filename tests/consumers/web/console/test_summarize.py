import re

import pytest
from playwright.sync_api import expect

from tests.consumers.web.console.pages import copied, fill_boxes, visit, without


def test_a_summary_marks_its_sources_and_its_edits(page):
    view = visit(page, "summarize")
    view.get_by_label("Most words").fill("9")
    view.get_by_role("button", name="Use an example").click()
    diff = view.locator("[data-label=Sentence] .text")
    expect(diff.locator("del").first).to_be_visible()
    assert without(diff, "del") == view.locator(".output").text_content()
    assert without(diff, "ins").split() == view.locator(".source mark").text_content().split()


@pytest.mark.parametrize(
    "sentence",
    [
        "Marks &amp; Sons opened a shop in the old town on Monday.",
        "&quot;Caf&eacute; Nord&quot; didn&#39;t open in the 🌊 town on Monday.",
        "The baker , who is 80 , opened a shop in the old town .",
        "The baker opened a shop,[2] a café and a mill in the old town.[13]",
    ],
    ids=["ampersand", "escapes", "tokenised", "footnotes"],
)
def test_a_sentence_that_the_service_cleaned_is_marked_as_it_was_typed(page, sentence):
    view = visit(page, "summarize")
    fill_boxes(view, [sentence, sentence, ""])
    view.get_by_role("button", name="Summarize").click()
    expect(view.locator(".source mark")).to_have_text([sentence])


def test_an_empty_first_box_is_skipped_and_the_others_keep_their_names(page):
    view, report = visit(page, "summarize"), "The river flooded the old town on Sunday."
    fill_boxes(view, ["", report, "Река затопила старый город в воскресенье."])
    view.get_by_role("button", name="Summarize").click()
    expect(view.locator(".notice")).to_have_text(re.compile("^Report 3: .* not in English"))
    expect(view.locator("[data-label=From]")).to_have_text("Report 2")
    assert copied(view) == report
    view.get_by_label("Report 2").fill("Школы закрыты до четверга.")
    page.keyboard.press("Control+Enter")
    expect(view.get_by_role("alert")).to_contain_text(re.compile("Report 2: .* Report 3: "))


def test_a_disagreement_shows_each_side_with_its_reports(page):
    guilty, cleared = "The court found the minister guilty.", "The court cleared the minister."
    view = visit(page, "summarize")
    fill_boxes(view, [guilty, cleared, "The minister was not guilty."])
    view.get_by_role("button", name="Summarize").click()
    sides = view.locator(".disagreement .source")
    expect(sides.locator("h3")).to_have_text(["Report 2 and Report 3 majority", "Report 1"])
    expect(sides.last).to_contain_text(guilty)
    expect(view.locator("[data-label='Said by']")).to_contain_text("2 of 3 reports")
    view.get_by_label("Report 3").clear()
    page.keyboard.press("Tab")
    expect(view.locator(".disagreement")).to_contain_text("with no majority")
    expect(view.locator(".disagreement .badge")).to_have_count(0)
