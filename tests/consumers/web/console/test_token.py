import pytest
from playwright.sync_api import expect

from tests.consumers.web.console.pages import TOKEN, page_of, visit


@pytest.fixture
def locked(browser, node):
    with page_of(browser, node, with_token=False) as page:
        yield page


def test_the_token_is_asked_for_until_it_is_right_and_then_kept(locked):
    visit(locked, "phrase", phrase="America")
    dialog = locked.get_by_role("dialog")
    expect(dialog.get_by_label("Token")).to_be_focused()
    locked.keyboard.type("wröng ☃\n")
    expect(dialog.get_by_role("alert")).to_have_text("The service refused that token.")
    locked.keyboard.type(f"{TOKEN}\n")
    expect(locked.locator(".headword h2")).to_have_text("america")
    locked.reload()
    expect(locked.locator(".headword h2")).to_have_text("america")
    expect(dialog).to_be_hidden()


def test_a_dismissed_prompt_can_be_opened_again(locked):
    visit(locked, "stream")
    locked.get_by_role("button", name="Cancel").click()
    expect(locked.locator("#status")).to_have_text("Locked")
    locked.get_by_role("button", name="Enter the token").click()
    locked.keyboard.type(f"{TOKEN}\n")
    expect(locked.locator("#status")).to_contain_text("tokens")
    expect(locked.locator("#trouble")).to_be_hidden()


def test_a_refusal_that_comes_as_the_prompt_closes_keeps_the_token(locked):
    visit(locked, "stream")
    locked.get_by_role("dialog").get_by_label("Token").fill(TOKEN)
    submit_and_ask_again = """async (button) => {
        const { askForToken } = await import("/console/token.js");
        button.click();
        return askForToken();
    }"""
    assert locked.get_by_role("button", name="Connect").evaluate(submit_and_ask_again)
    expect(locked.locator("#status")).to_contain_text("tokens")
    expect(locked.get_by_role("dialog")).to_be_hidden()


def test_control_enter_submits_the_token(locked):
    visit(locked, "stream")
    locked.get_by_role("dialog").get_by_label("Token").fill(TOKEN)
    locked.keyboard.press("Control+Enter")
    expect(locked.locator("#status")).to_contain_text("tokens")


def test_an_answer_that_lacked_the_token_comes_once_it_is_entered(locked):
    view = visit(locked, "compare", a="must", b="should")
    locked.get_by_role("button", name="Cancel").click()
    expect(view.get_by_role("alert")).to_have_text("This service needs its token.")
    locked.get_by_role("button", name="Enter the token").click()
    locked.keyboard.type(f"{TOKEN}\n")
    expect(view.locator(".leading")).to_be_visible()
