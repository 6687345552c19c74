import itertools
import json
import re

import pytest
from playwright.sync_api import expect

from tests.consumers.web.console.pages import (
    PHONE,
    asks,
    visit,
)


def test_a_phrase_and_its_neighbours_follow_the_stream(page, node):
    view = visit(page, "phrase", phrase="Wombat", model="ngram")
    expect(view).to_contain_text("Not seen yet")
    expect(view.locator("#neighbors")).to_contain_text("None yet")
    # A word that is always beside the same other word would be a fragment, and no neighbour.
    frames = ["A drowsy {} burrows."] * 11 + ["A plump {} waddles."] * 9
    node.client.add([frame.format(animal) for frame in frames for animal in ("wombat", "bilby")])
    expect(view.locator(".headword")).to_contain_text("seen 20 times")
    expect(view.locator(".pair a")).to_have_text(["drowsy", "plump", "burrows", "waddles"])
    expect(view.locator("mark").first).to_have_text("wombat")
    expect(view.locator("#neighbors a").first).to_have_text("bilby")
    view.get_by_role("link", name="bilby", exact=True).click()
    expect(view.locator(".headword h2")).to_have_text("bilby")
    page.go_back()
    expect(view.get_by_label("Phrase", exact=True)).to_have_value("Wombat")


def test_a_paraphrase_appears_apart_from_the_neighbours(page, node):
    view = visit(page, "phrase", phrase="Numbat Rescue League")
    expect(view.locator("#paraphrases")).to_contain_text("None found")
    node.client.add(["We thank the Numbat Rescue League (NRL)."])
    expect(view.locator("#paraphrases .badge")).to_have_text(["abbreviation"])
    expect(view.locator("#paraphrases mark")).to_have_text(re.compile("NRL", re.IGNORECASE))
    view.locator("#paraphrases").get_by_role("link", name="NRL").click()
    expect(view.locator("#paraphrases a")).to_have_text(["Numbat Rescue League"])


def test_neighbours_are_by_blend_until_another_model_is_chosen(page):
    view = visit(page, "phrase", phrase="America")
    expect(view.get_by_label("Model")).to_have_value("blend")
    expect(view.locator("#neighbors")).to_contain_text("By blend,")
    view.get_by_label("Model").select_option("ppmi")
    expect(view.locator("#neighbors")).to_contain_text("By ppmi,")
    page.go_back()
    expect(view.get_by_label("Model")).to_have_value("blend")


def test_a_phrase_of_twelve_tokens_is_looked_up_and_compared(page, node):
    phrase = "the old ferry left the quiet harbor an hour before the storm"
    node.client.add([f"Then {phrase} broke."] * 3)
    view = visit(page, "phrase", phrase=phrase)
    expect(view.locator(".headword")).to_contain_text("seen 3 times")
    view = visit(page, "compare", a=phrase, b="America")
    expect(view.locator("figcaption a")).to_have_text([phrase, "america"] * 2)  # ngram and syntax
    view = visit(page, "compare", a=phrase.replace("old ferry", "old-ferry"), b="America")
    expect(view.locator("figcaption")).to_have_count(0)
    expect(view.locator(".leading")).to_contain_text(re.compile(r"0\.\d\d"))


def test_a_phrase_with_a_hyphen_is_marked_in_its_examples(page, node):
    node.client.add(["We saw a ring-tailed possum."])
    view = visit(page, "phrase", phrase="ring-tailed")
    expect(view.locator("mark")).to_have_text("ring - tailed")


def test_a_refresh_does_not_take_a_link_from_under_a_click(page):
    def ever_changing(route):
        reply = route.fetch().json()
        if asks("phrase")(route.request):
            reply["result"]["count"] = next(counts)
        route.fulfill(json=reply)

    counts = itertools.count(100)
    page.route("**/v1/query", ever_changing)
    view = visit(page, "phrase", phrase="America")
    link = view.locator(".pair a").first
    word = link.text_content()
    link.hover()
    page.mouse.down()
    for _ in range(2):  # the second is sent once the first is dealt with
        page.wait_for_event("request", asks("phrase"))
    page.mouse.up()
    expect(view.locator(".headword h2")).to_have_text(word)


@pytest.mark.parametrize("model", ["ppmi", "syntax"])
def test_following_a_neighbour_keeps_the_model_and_starts_at_the_top(page, model):
    page.set_viewport_size(PHONE)
    view = visit(page, "phrase", phrase="America", model=model, period="year")
    expect(view.locator(".headword")).to_be_visible()
    link = view.locator("#neighbors a").last
    link.scroll_into_view_if_needed()
    assert page.evaluate("scrollY") > 0
    link.click()
    expect(view.locator(".headword h2")).not_to_have_text("america")
    expect(view.get_by_role("heading", name="A phrase")).to_be_in_viewport()
    expect(view.get_by_label("Model")).to_have_value(model)
    expect(view.locator("#neighbors")).to_contain_text(f"By {model},")
    expect(view.locator("#timeline")).to_contain_text("By year,")


def test_the_focus_stays_on_a_context_that_is_on_both_sides_as_it_moves(page, node):
    node.client.add(["So potoroo so."] + ["So potoroo ran."] * 2)
    view = visit(page, "phrase", phrase="potoroo")
    after = view.locator(".pair ol").last.get_by_role("link")
    expect(after).to_have_text(["ran", "so"])
    after.last.focus()
    node.client.add(["So potoroo so."] * 5)
    expect(after).to_have_text(["so", "ran"])
    expect(after.first).to_be_focused()


def test_a_phrases_vector_is_downloaded_unless_the_model_has_none(page, node):
    view = visit(page, "phrase", phrase="American people", model="ngram")
    with page.expect_download() as download:
        view.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "american people.ngram.json"
    saved = json.loads(download.value.path().read_text())
    [expected] = node.client.vectors(["American people"], model="ngram").vectors
    assert saved["vectors"][0] == pytest.approx(expected, abs=1e-4)
    visit(page, "phrase", phrase="zorbly", model="ppmi")
    expect(view.locator("#vector")).to_be_empty()
    view.get_by_role("button", name="Download").click()
    expect(view.locator("#vector")).to_contain_text("no evidence")


def test_the_keyboard_alone_reaches_a_phrase(page):
    page.goto("/")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="A phrase")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.type("America\n")
    expect(page.locator(".headword h2")).to_have_text("america")
