"""Opens the console's pages in a real browser, and reads them."""

import json
import re
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect

TOKEN = "only-for-tests"
MARKUP = "<img src=x onerror=document.title=1><b>bold</b>"
PHONE = {"width": 375, "height": 700}
# Fixtures wait for services to start and for models to load, so a page never needs long.
WAIT_MS = 60_000

expect.set_options(timeout=WAIT_MS)


@contextmanager
def page_of(browser, node, *, with_token=True):
    """Opens a page that must raise no error, break no policy and stay on the service."""
    problems = []
    with browser.new_context(base_url=node.url) as context:
        context.set_default_timeout(WAIT_MS)
        page = context.new_page()
        if with_token and (token := node.env.get("STREAMER_TOKEN")):
            page.add_init_script(f"sessionStorage.setItem('streamer-token', {json.dumps(token)})")
        page.on("pageerror", problems.append)
        page.on("console", lambda it: "Content Security" in it.text and problems.append(it.text))
        page.on("request", lambda it: it.url.startswith(node.url) or problems.append(it.url))
        yield page
        page.unroute_all(behavior="ignoreErrors")
    assert problems == []


def visit(page, view, **parameters):
    page.goto(f"/#{view}?{urlencode(parameters)}")
    return page.locator(f"[data-view={view}]")


def use_example(view):
    view.locator(".empty").locator("a, button").last.click()


def pick(page, since="", source=""):
    picker = page.locator("#picker")
    if not picker.evaluate("box => box.open"):
        picker.locator("summary").click()
    picker.get_by_label("Since").fill(since)
    picker.get_by_label("Source").select_option(source)
    picker.get_by_role("button", name="Apply").click()
    return picker


def fill_boxes(view, texts):
    for box, text in zip(view.locator("textarea").all(), texts, strict=True):
        box.fill(text)


def asks(op):
    """A test of whether a request is for this operation."""
    return lambda request: f'"op":"{op}"' in (request.post_data or "")


def exchange(page, op, action):
    """Does the action, and returns the request that it sends and the result."""
    with page.expect_request(asks(op)) as asked:
        action()
    return asked.value.post_data_json, asked.value.response().json()["result"]


def copied(card):
    """Presses the Copy button, and returns what the clipboard then holds."""
    card.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    card.get_by_role("button", name="Copy").click()
    expect(card.get_by_role("button", name="Copied")).to_be_visible()
    return card.page.evaluate("navigator.clipboard.readText()")


def without(locator, tag):
    """The text of a diff, read without its deletions or without its insertions."""
    script = """(node, tag) => [...node.childNodes]
        .filter((child) => child.localName !== tag).map((child) => child.textContent).join("")"""
    return locator.evaluate(script, tag)


def percentages(locator):
    """The last percentage in each element, as a share."""
    return [int(re.findall(r"(\d+)%", text)[-1]) / 100 for text in locator.all_text_contents()]


def page_width(page):
    return page.evaluate("document.documentElement.scrollWidth")
