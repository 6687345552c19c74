"""Opens each view in Firefox, which Playwright drives through WebDriver BiDi."""

import pytest
from playwright.sync_api import expect

from tests.consumers.web.console.pages import PHONE, TOKEN, page_of, page_width, use_example
from tests.programs import program

# Playwright turns off most of the browser's own calls. These are the rest.
OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
    "browser.region.network.url": "",
    "app.normandy.enabled": False,
    "toolkit.telemetry.server": "",
    "toolkit.telemetry.unified": False,
}
ANSWERS = {
    "/#stream": "#nodes td",
    "/#phrase?phrase=America": ".headword .bits, #timeline svg, #neighbors a",
    "/?source=firefox#trends": "#rising .quiet, #drifting > *",
    "/#compare?a=must&b=should": ".leading, .differing",
    "/#compare?rule=a+number+of+NNS+->+many+NNS": ".verdict, .alignment svg",
    "/#compress": ".output, .diff del",
    "/#repair": ".output ins, .source del",
    "/#summarize": ".output, .source mark",
}


@pytest.fixture(scope="module")
def firefox(playwright):
    options = {"executable_path": program("firefox"), "firefox_user_prefs": OFFLINE}
    with playwright.firefox.launch(channel="moz-firefox", **options) as browser:
        yield browser


def test_every_view_answers_in_firefox_and_fits_a_phone(firefox, node):
    node.client.add([f"Foxes trot {number} miles." for number in range(30)], source="firefox")
    with page_of(firefox, node, with_token=False) as page:
        page.goto("/")
        assert "Firefox" in page.evaluate("navigator.userAgent")
        page.get_by_role("dialog").get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Control+Enter")
        expect(page.locator("#status")).to_contain_text("tokens")
        page.set_viewport_size(PHONE)
        for address, parts in ANSWERS.items():
            page.goto(address)
            view = page.locator("[data-view]:visible")
            if ".output" in parts:
                use_example(view)
            for part in parts.split(", "):
                expect(view.locator(part).first, f"{part} at {address}").to_be_visible()
            expect(page.get_by_role("alert")).to_have_count(0)
            assert page_width(page) <= PHONE["width"], address
        typed = view.locator("textarea").first.input_value()
        page.reload()
        expect(view.locator("textarea").first).to_have_value(typed)
