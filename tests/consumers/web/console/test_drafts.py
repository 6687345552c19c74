"""What the user has typed outlasts an example, a reload and a visit to another view."""

import pytest
from playwright.sync_api import expect

from tests.consumers.web.console.pages import MARKUP, use_example, visit

TYPED = f"My own 🌊 text.\n  It has {MARKUP} in it."


@pytest.mark.parametrize("name", ["compress", "repair", "summarize"])
def test_typed_text_outlasts_a_reload_and_an_example(page, name):
    view = visit(page, name)
    if name != "compress":
        view.get_by_role("button", name="Add a").click()
    box = view.locator("textarea").last
    box.fill(TYPED)
    page.reload()
    expect(box).to_have_value(TYPED)
    for _ in range(2):
        use_example(view)
        expect(view.locator(".output")).to_be_visible()
        expect(box).not_to_have_value(TYPED)
        page.reload()
    view.get_by_role("button", name="Bring it back").click()
    expect(box).to_have_value(TYPED)
    expect(view.get_by_role("button", name="Bring it back")).to_be_hidden()


def test_a_reload_keeps_the_settings_beside_the_text(page):
    view = visit(page, "compress")
    view.get_by_role("slider").fill("35")
    view.get_by_label("Keep").fill("$1,200")
    page.reload()
    expect(view.get_by_label("Set a length")).to_be_checked()
    expect(view.get_by_label("Never drop detail")).not_to_be_checked()
    expect(view.locator("#ratio")).to_contain_text("35%")
    expect(view.get_by_label("Keep")).to_have_value("$1,200")


def test_a_question_that_was_not_sent_waits_at_its_address(page):
    view = visit(page, "compare")
    context = view.get_by_label("Context")
    context.fill("They buy bread.")
    page.reload()
    view.get_by_role("link", name="reduce · navy").click()
    expect(context).to_be_empty()
    page.go_back()
    expect(context).to_have_value("They buy bread.")
