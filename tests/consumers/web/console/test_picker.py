"""The period and the source that every view reads."""

import pytest
from playwright.sync_api import expect

from tests.consumers.web.console.pages import pick, use_example, visit
from tests.streamer.trends.planted import NEW, OLD


@pytest.fixture
def page(dated_page):
    return dated_page


def test_the_picker_narrows_a_phrase_and_lasts_through_links_reloads_and_back(page, dated_node):
    def expect_count(phrase, view):
        count = dated_node.client.phrase(phrase, view=view).count
        expect(page.locator(".headword")).to_contain_text(f"{phrase}seen {count:,} times")

    visit(page, "phrase", phrase="children")
    expect_count("children", None)
    picker = pick(page, source="old")
    expect_count("children", OLD)
    expect(picker).to_contain_text(
        f"{dated_node.client.info(view=OLD).tokens:,} tokens from 1 source"
    )
    pick(page, since="2021")
    expect_count("children", NEW)
    page.get_by_role("link", name="Stream", exact=True).click()
    pick(page, source="new")
    page.get_by_role("link", name="Phrase", exact=True).click()
    expect_count("children", NEW)
    pick(page, source="old")
    pick(page)
    page.go_back()
    expect_count("children", OLD)
    page.locator(".pair").get_by_role("link", name="our", exact=True).click()
    page.reload()
    expect_count("our", OLD)
    expect(picker.locator("summary")).to_have_text("Reading the text from old")
    picker.locator("summary").click()
    expect(picker.get_by_label("Source")).to_have_value("old")
    picker.get_by_role("button", name="Read all").click()
    expect_count("our", None)


@pytest.mark.parametrize("name", ["compare", "compress", "repair", "summarize"])
def test_every_view_asks_again_about_the_picked_text(page, name):
    def is_picked(request):
        fields = request.post_data_json if request.method == "POST" else {}
        return fields.get("op") not in (None, "info") and fields.get("view") == OLD

    use_example(visit(page, name))
    with page.expect_request(is_picked) as asked:
        pick(page, source="old")
    assert asked.value.response().ok


def test_a_time_that_cannot_be_read_is_refused_with_its_cause(page):
    visit(page, "stream")
    expect(pick(page, since="last week").get_by_role("alert")).to_contain_text("Since: should")
