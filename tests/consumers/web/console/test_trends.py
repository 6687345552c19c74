import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.consumers.web.console.pages import MARKUP, PHONE, page_of, page_width, pick, visit
from tests.corpus import messages
from tests.streamer.trends.planted import NEW


@pytest.fixture
def page(dated_page):
    return dated_page


def test_the_timeline_plots_each_periods_rate_at_its_time(page, dated_node):
    view = visit(page, "phrase", phrase="children")
    plot = view.locator("#timeline")
    expect(plot).to_contain_text("By week, in UTC. Highest in 2020-12-28")
    view.get_by_label("Timeline", exact=False).and_(view.locator("select")).select_option("year")
    expect(plot.locator(".times small")).to_have_text(["2019", "2021"])
    _, *periods = dated_node.client.phrase("children", timeline="year").timeline
    expect(plot.locator("title").last).to_contain_text(f"2021: {periods[1].count} times")
    old, new = (column.bounding_box() for column in plot.locator("rect:not(.slot)").all())
    rates = [each.count / each.tokens for each in periods]
    assert old["height"] / new["height"] == pytest.approx(rates[0] / rates[1], rel=0.05)
    assert old["x"] + old["width"] < new["x"]
    expect(visit(page, "phrase", phrase="wombat").locator("#timeline")).to_contain_text("Nothing")


def test_trends_show_what_rose_and_what_changed(page, dated_node):
    view = visit(page, "trends")
    view.get_by_role("button", name="Use an example").click()
    rising = [each.phrase for each in dated_node.client.trending(view=NEW).phrases]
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

    page.set_viewport_size(PHONE)
    page.route("**/v1/query", with_markup)
    page.goto(f"/?source=new#trends?{urlencode({'against_source': 'old'})}")
    for place in ("#rising", ".change h3", ".change .gained"):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    page.unroute_all(behavior="ignoreErrors")
    assert page.locator("main img, main b").count() == 0
    assert page_width(page) == 375
    expect(pick(page, source=MARKUP).locator("summary")).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0
    assert page_width(page) == 375


def test_trends_follow_the_stream(browser, node):
    with page_of(browser, node) as page:
        page.goto("/?source=reef#trends")
        expect(page.locator("#rising")).to_contain_text("hold no text")
        node.client.add(messages(30), source="reef")
        expect(page.locator("#rising")).to_contain_text("tokens against")
