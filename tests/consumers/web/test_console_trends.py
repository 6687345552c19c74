"""The console's picker, timeline and Trends view, on a service whose text has times and sources."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.consumers.cluster.test_cluster import wait_for_a_fresh_basis
from tests.consumers.web.test_console import MARKUP, browser, page_of, visit  # noqa: F401
from tests.streamer.trends.planted import NEW, OLD, planted, records


@pytest.fixture(scope="module")
def node(module_service):
    service = module_service().start()
    service.client.add(records(*planted()))
    service.client.add(["A numbat dug."], time="2019-01-01", source=MARKUP)
    wait_for_a_fresh_basis(service)
    return service


@pytest.fixture
def page(browser, node):  # noqa: F811
    with page_of(browser, node) as page:
        yield page


def pick(page, since="", source=""):
    picker = page.locator("#picker")
    if not picker.evaluate("box => box.open"):
        picker.locator("summary").click()
    picker.get_by_label("Since").fill(since)
    picker.get_by_label("Source").select_option(source)
    picker.get_by_role("button", name="Apply").click()
    return picker


def test_the_picker_narrows_a_phrase_and_lasts_through_links_reloads_and_back(page, node):
    def expect_count(phrase, view):
        count = node.client.phrase(phrase, view=view).count
        expect(page.locator(".headword")).to_contain_text(f"{phrase}seen {count:,} times")

    visit(page, "phrase", phrase="children")
    expect_count("children", None)
    picker = pick(page, source="old")
    expect_count("children", OLD)
    expect(picker).to_contain_text(f"{node.client.info(view=OLD).tokens:,} tokens of 1 source")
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

    visit(page, name).locator(".empty").locator("a, button").last.click()
    with page.expect_request(is_picked) as asked:
        pick(page, source="old")
    assert asked.value.response().ok


def test_a_time_that_cannot_be_read_is_refused_with_its_cause(page):
    visit(page, "stream")
    expect(pick(page, since="last week").get_by_role("alert")).to_contain_text("ISO 8601")


def test_the_timeline_plots_each_periods_rate_at_its_time(page, node):
    view = visit(page, "phrase", phrase="children")
    plot = view.locator("#timeline")
    expect(plot).to_contain_text("By week, in UTC. Highest in 2020-12-28")
    view.get_by_label("Timeline", exact=False).and_(view.locator("select")).select_option("year")
    view.get_by_role("button", name="Look up").click()
    expect(plot.locator(".times small")).to_have_text(["2019", "2021"])
    _, *periods = node.client.phrase("children", timeline="year").timeline
    expect(plot.locator("title").last).to_contain_text(f"2021: {periods[1].count} times")
    old, new = (column.bounding_box() for column in plot.locator("rect:not(.slot)").all())
    rates = [each.count / each.tokens for each in periods]
    assert old["height"] / new["height"] == pytest.approx(rates[0] / rates[1], rel=0.05)
    assert old["x"] + old["width"] < new["x"]
    expect(visit(page, "phrase", phrase="wombat").locator("#timeline")).to_contain_text("Nothing")


def test_trends_show_what_rose_and_what_changed(page, node):
    view = visit(page, "trends")
    view.get_by_role("button", name="Use an example").click()
    rising = [each.phrase for each in node.client.trending(view=NEW).phrases]
    expect(view.locator("#rising a")).to_have_text(rising)
    change = view.locator(".change").first
    expect(change.locator("h3 a")).to_have_text("freedom")
    credit = change.locator(".gained").get_by_role("link", name="_ credit")
    expect(credit).to_have_attribute("title", re.compile("of its uses, against 0%"))
    view.get_by_label("Phrase").fill("children")
    view.get_by_label("Source").select_option("old")
    view.get_by_role("button", name="Compare").click()
    expect(view.locator("#drifting")).to_contain_text("No change beyond chance and style.")
    page.reload()
    expect(view.get_by_label("Source")).to_have_value("old")
    view.get_by_role("link", name="Zorblax Mining").click()
    expect(page.locator(".headword h2")).to_have_text("zorblax mining")


def test_trends_say_when_either_side_is_empty(page):
    page.goto("/?source=nowhere#trends")
    expect(page.locator("#rising")).to_contain_text("hold no text")
    page.goto("/?since=1999#trends")
    expect(page.locator(".error:visible")).to_have_text([re.compile("no text outside the view")])


def test_markup_in_a_source_or_a_term_stays_text_and_fits_a_phone(page):
    """Ingest would strip or split the markup in a term, so it is put into the replies."""

    def with_markup(route):
        body = re.sub('"(freedom|IMFX|credit|tax)"', f'"{MARKUP}"', route.fetch().text())
        route.fulfill(body=body, content_type="application/json")

    page.set_viewport_size({"width": 375, "height": 700})
    page.route("**/v1/query", with_markup)
    page.goto(f"/?source=new#trends?{urlencode({'against_source': 'old'})}")
    for place in ("#rising", ".change h3", ".change .gained"):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    page.unroute_all(behavior="ignoreErrors")
    assert page.locator("main img, main b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    expect(pick(page, source=MARKUP).locator("summary")).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375
