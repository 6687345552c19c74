"""The console while a real service, broker or node is slow, down or catching up."""

import re
import shutil

from playwright.sync_api import expect

from tests.consumers.web.console.pages import page_of, visit
from tests.service import FAULTY
from tests.topics import Topics

SOME = re.compile("^[1-9]")


def slowed(trigger, kind):
    """The variables that hold up a node's counting for as long as the file exists."""
    trigger.touch()
    fault = f"consumers.kafka.intake:Intake.add:before:{kind}"
    return {"FAULT": fault, "FAULT_TRIGGER": str(trigger)}


def test_rates_are_unknown_in_an_outage_and_a_failed_lookup_recovers(browser, service):
    node = service().start()
    node.client.add(["A quoll hunts."])
    with page_of(browser, node) as page:
        view = visit(page, "stream")
        expect(view.locator("#token-rate")).to_have_text("0")
        node.client.add(["A quoll sleeps."] * 100)
        expect(view.locator("#token-rate")).to_have_text(SOME)
        node.kill()
        expect(page.locator("#trouble")).to_have_text("The service does not answer. Trying again.")
        expect(view.locator(".tiles dt + dd")).to_have_text(["–"] * 4)
        expect(view.locator("#nodes")).to_contain_text("Unknown")
        view = visit(page, "phrase", phrase="quoll")
        expect(view.locator("#usage")).to_have_text("The service does not answer.")
        node.start()
        expect(view.locator(".headword")).to_contain_text("seen 101 times")
        expect(view.locator("#timeline svg")).to_be_visible()
        expect(page.locator("#trouble")).to_be_hidden()
        view = visit(page, "stream")
        expect(view.locator("#token-rate")).to_have_text("0")
        expect(view.locator("polyline")).to_have_count(2)


def test_lag_is_shown_until_it_is_gone_and_is_unknown_without_kafka(
    browser, service, own_broker, tmp_path
):
    slow = slowed(trigger := tmp_path / "slow", kind=1)
    with Topics(own_broker) as topics:
        topics.send(["Quolls hunt."] * 900)
    # A node that parses polls only a few messages at a time, so these will last it a minute.
    node = service(*topics.options, "--syntax", "--batch-tokens", 40, command=FAULTY, env=slow)
    with page_of(browser, node.start(probe="/healthz")) as page:
        view = visit(page, "stream")
        node.wait_for_sentences(1)
        expect(view.locator("#lag")).to_have_text(re.compile(r"^[1-8]\d\d$"))
        expect(view.locator("[data-label=Lag]")).to_have_text(SOME)
        expect(view.locator("[data-label=Partitions]")).to_have_text("3")
        trigger.unlink()
        node.wait_for_sentences(900)
        expect(view.locator("#lag")).to_have_text("0")
        own_broker.stop()
        node.wait(node.causes)
        expect(page.locator("#trouble")).to_contain_text("Kafka is out of reach")
        expect(view.locator("#lag, [data-label=Lag]")).to_have_text(["–", "–"])
        own_broker.start()
        node.wait(lambda: not node.causes())
        expect(page.locator("#trouble")).to_be_hidden()
        expect(view.locator("#lag")).to_have_text("0")


def test_a_lost_node_is_shown_as_missing_and_then_as_replaying(browser, service, topics, tmp_path):
    options = [*topics.options, "--cluster", topics.prefix, "--session-timeout", 4]
    first, second = service(*options).launch(), service(*options).launch()
    for node in (first, second):
        node.wait(lambda node=node: node.answers("/readyz"))
    first.wait(lambda: [bool(each.lag) for each in first.client.info().stores] == [True] * 2)
    topics.send(["A quoll hunts."] * 900)
    first.wait_for_sentences(900)
    [lost] = [each.id for each in first.client.info().stores if each.url == second.url]
    with page_of(browser, first) as page:
        row = visit(page, "stream").get_by_role("row", name=lost)
        expect(row).to_contain_text(second.url)
        second.kill()
        expect(page.locator("#trouble")).to_contain_text(f"do not answer: {lost}.")
        expect(row).to_contain_text("no answer")
        view = visit(page, "phrase", phrase="quoll")
        expect(view.locator("#usage").get_by_role("alert")).to_contain_text(lost)

        shutil.rmtree(second.folder)
        second.command, second.env = FAULTY, slowed(trigger := tmp_path / "slow", "hold")
        second.start("--replace", lost, probe="/healthz")
        second.wait(lambda: "replaying" in second.causes())
        expect(page.locator("#trouble")).to_contain_text(f"still replay: {lost}.")
        visit(page, "stream")
        expect(row).to_contain_text("replaying")
        trigger.unlink()
        first.wait_for_sentences(900)
        expect(page.locator("#trouble")).to_be_hidden()
        expect(row).not_to_contain_text("replaying")
        page.go_back()
        expect(view.locator(".headword")).to_contain_text("seen 900 times")
