"""The browser and the services that all of the console's tests share."""

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import service_maker
from tests.consumers.cluster.test_cluster import wait_for_a_fresh_basis
from tests.consumers.web.console.pages import MARKUP, TOKEN, page_of
from tests.corpus import sentences
from tests.programs import program
from tests.streamer.trends.planted import planted, records


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def browser(playwright):
    return playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(scope="package")
def console_service(tmp_path_factory):
    with service_maker(tmp_path_factory.mktemp("services")) as make:
        yield make


@pytest.fixture(scope="package")
def node(console_service):
    """A service with real text and the syntax model, which needs a token."""
    service = console_service("--syntax", env={"STREAMER_TOKEN": TOKEN}).start()
    service.client.add(sentences(1_500))
    # On a first run these compile, and load their models.
    service.client.neighbors("america")
    service.client.paraphrases("america")
    service.client.rule("must -> should")
    service.client.compress("It was a very large wall.", ratio=0.5)
    service.client.repair({"a": ["A plan of the flood came."], "b": ["A flood plan came."]})
    service.client.summarize(["The river flooded the town.", "The town was flooded."])
    return service


@pytest.fixture(scope="package")
def dated_node(console_service):
    """A service whose text has times and sources, with changes planted in it."""
    service = console_service().start()
    service.client.add(records(*planted()))
    service.client.add(["A numbat dug."], time="2019-01-01", source=MARKUP)
    wait_for_a_fresh_basis(service)
    service.client.drift(view={"source": "new"})
    return service


@pytest.fixture
def page(browser, node):
    with page_of(browser, node) as page:
        yield page


@pytest.fixture
def dated_page(browser, dated_node):
    with page_of(browser, dated_node) as page:
        yield page
