"""What holds for all views: their states, a narrow screen, and text that stays text."""

import re

from playwright.sync_api import expect

from tests.consumers.web.console.pages import MARKUP, PHONE, page_width, use_example, visit


def test_markup_stays_text(page, node):
    def with_markup(route):
        """Ingest removes tags, but a store of format 1 can still quote them."""
        reply = route.fetch()
        route.fulfill(response=reply, body=reply.text().replace("termites", MARKUP))

    node.client.add(["Numbats dig for termites."])
    page.route("**/v1/query", with_markup)
    view = visit(page, "phrase", phrase="numbats")
    expect(view.locator("#usage .lines")).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0
    page.unroute_all(behavior="wait")
    view = visit(page, "compare", a="numbats", b="<b>")
    expect(view.locator(".tiles")).to_be_visible()
    view = visit(page, "compare", rule="dig -> burrow", context="Numbats dig <b>deep</b>.")
    expect(view.locator(".verdict li")).to_contain_text(re.compile("< ?b ?>"))
    for name in ("compress", "repair", "summarize"):
        view = visit(page, name)
        for box in view.locator("textarea").all():
            box.fill(f"The council said that {MARKUP} was built on Monday.")
        view.locator(".primary").click()
        expect(view.locator(".panel")).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0


def test_empty_loading_and_error_states(page):
    view = visit(page, "compare")
    expect(view.locator(".empty")).to_be_visible()
    page.route("**/v1/query", lambda route: None)  # holds the reply back
    view.get_by_label("Rule").fill("no arrow here")
    with page.expect_request(lambda request: "no arrow" in (request.post_data or "")):
        page.keyboard.press("Enter")
    expect(view.locator("#comparison")).to_have_attribute("aria-busy", "true")
    page.unroute_all(behavior="ignoreErrors")
    expect(view.get_by_role("alert")).to_contain_text("A rule has a source and a target")
    page.context.set_offline(True)
    expect(page.locator("#trouble")).to_have_text("The service does not answer. Trying again.")
    page.context.set_offline(False)
    expect(page.locator("#trouble")).to_be_hidden()


def test_a_refusal_is_shown_once(page):
    view = visit(page, "phrase", phrase="word " * 13)
    expect(view.locator(".error")).to_have_count(4)
    expect(view.locator(".error:visible")).to_have_count(1)
    view = visit(page, "summarize")
    view.get_by_label("Most words").fill("1")
    view.get_by_label("Report 1").fill("The river flooded the old town on Sunday.")
    view.get_by_role("button", name="Summarize").click()
    expect(view.locator(".notice")).to_have_text(["No sentence fits in 1 word."])


def test_every_view_fits_a_narrow_dark_screen(page):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    for name in ["stream", "phrase", "compare", "compress", "repair", "summarize"]:
        view = visit(page, name)
        if name != "stream":
            use_example(view)
        expect(view.locator("table, .headword").first).to_be_visible()
        assert page_width(page) == 375, name
    expect(visit(page, "compare", a="must", b="should").locator(".leading")).to_be_visible()
    assert page_width(page) == 375
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.locator("nav").evaluate("nav => nav.scrollWidth === nav.clientWidth")
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 40


def test_an_answer_that_does_not_follow_the_stream_still_recovers_from_an_outage(page):
    view = visit(page, "compress")
    page.context.set_offline(True)
    use_example(view)
    expect(view.get_by_role("alert")).to_have_text("The service does not answer.")
    page.context.set_offline(False)
    expect(view.locator(".output")).to_contain_text("wall")


def test_a_browser_checks_for_newer_files_before_it_uses_its_own(node):
    for path in ("/", "/console/main.js"):
        assert node.http.get(path).headers["Cache-Control"] == "no-cache"
