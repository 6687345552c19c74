"""Opens each view in Firefox. Playwright cannot drive a stock Firefox, so this uses Selenium."""

from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from tests.consumers.web.console.pages import TOKEN, WAIT_MS
from tests.programs import program
from tests.service import until
from tests.sharing import free_port

# geckodriver turns off most of the browser's own calls. These are the rest.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.region.network.url": "",
    "app.normandy.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "toolkit.telemetry.server": "",
}
ANSWERS = {
    "#stream": ["#nodes td", "#throughput svg"],
    "#phrase?phrase=America": [".headword .bits", "#timeline svg", "#neighbors a"],
    "#compare?a=must&b=should": [".leading", ".differing"],
    "#compare?rule=a+number+of+NNS+->+many+NNS": [".verdict", ".alignment svg"],
    "#trends?against_source=firefox": ["#rising .quiet", "#drifting .quiet"],
    "#compress": [".output", ".diff del"],
    "#repair": [".output ins", ".source del"],
    "#summarize": [".output", ".source mark"],
}
FITS = "const page = document.documentElement; return page.scrollWidth <= page.clientWidth"


def start_firefox():
    options = webdriver.FirefoxOptions()
    # geckodriver wants the program itself, and not the script that starts it.
    options.binary_location = str(Path(program("firefox")).with_name("FirefoxApp") / "firefox")
    options.add_argument("-headless")
    for name, value in OFFLINE.items():
        options.set_preference(name, value)
    # Given a driver, Selenium does not run its manager, which downloads and sends statistics.
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), free_port()))


@pytest.fixture
def firefox():
    with start_firefox() as browser:
        yield browser


def test_every_view_answers_in_firefox_and_fits_a_narrow_window(firefox, node):
    def shown(selector):
        script = (
            "return [...document.querySelectorAll(arguments[0])].find(n => n.checkVisibility())"
        )
        return firefox.execute_script(script, selector)

    def wait_for(selector):
        def text():
            return f"{selector} is not in: {firefox.find_element(By.TAG_NAME, 'main').text}"

        return until(lambda: shown(selector), WAIT_MS / 1000, text)

    node.client.add([f"Foxes trot {number} miles." for number in range(30)], source="firefox")
    firefox.set_window_size(500, 800)
    firefox.get(node.url)
    wait_for("dialog input").send_keys(TOKEN, Keys.CONTROL, Keys.ENTER)
    for address, parts in ANSWERS.items():
        firefox.get(f"{node.url}/{address}")
        view = f"[data-view={address[1:].partition('?')[0]}]"
        if parts[0].startswith(".output"):
            wait_for(f"{view} .empty button").click()
        for part in parts:
            wait_for(f"{view} {part}")
        assert not shown("[role=alert]"), address
        assert firefox.execute_script(FITS), address
    typed = wait_for("textarea").get_property("value")
    firefox.refresh()
    assert wait_for("textarea").get_property("value") == typed != ""
