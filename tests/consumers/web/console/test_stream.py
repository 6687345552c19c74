import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.consumers.web.console.pages import pick, visit


def test_added_text_shows_in_the_figures_of_the_stream(page, node):
    view, before = visit(page, "stream"), node.client.info()
    expect(view.locator("#token-total")).to_have_text(f"{before.tokens:,} in all")
    expect(view.locator("#nodes")).to_contain_text(before.stores[0].id)
    view.get_by_label("Add text").fill("One more sentence. " * 100)
    page.keyboard.press("Control+Enter")
    expect(view.locator("#sentence-total")).to_have_text(f"{before.sentences + 100:,} in all")
    expect(view.locator("#token-rate")).to_have_text(re.compile("^[1-9]"))
    expect(view.locator("#freshness")).to_have_text(re.compile(r"\d m?s"))
    expect(view.get_by_label("Add text")).to_be_empty()


def test_text_sent_again_after_a_lost_reply_counts_once(page, node):
    def lose_reply(route):
        route.fetch()
        route.abort()

    page.route("**/v1/sentences", lose_reply, times=1)
    view = visit(page, "stream")
    view.get_by_label("Add text").fill("A quokka smiled.")
    for outcome in ("The service does not answer.", "Added 16 characters."):
        page.reload()
        view.get_by_role("button", name="Add").click()
        expect(view.locator("#added")).to_have_text(outcome)
    assert node.client.phrase("quokka").count == 1


def test_a_text_that_the_service_leaves_out_is_not_reported_as_added(page):
    view, text = visit(page, "stream"), '{"colour": 3}'
    view.get_by_label("Add text").fill(text)
    with page.expect_response("**/v1/sentences") as answered:
        view.get_by_role("button", name="Add").click()
    reply = answered.value.json()
    [cause] = reply.get("warnings") or [reply["error"]["message"]]
    expect(view.locator("#added")).to_contain_text(cause)
    expect(view.locator("#added")).not_to_contain_text("Added")
    expect(view.get_by_label("Add text")).to_have_value(text)


def test_forgetting_counts_first_and_removes_only_what_it_counted(page, node):
    node.client.add(["A dunnart hid.", "A dunnart slept.", "A kowari hid."], source="burrow")
    node.client.add(["A dunnart ran."], source="field")
    view = visit(page, "stream")
    view.get_by_text("Forget text").click()
    count, confirm = (view.get_by_role("button", name=each) for each in ("Count", "for good"))
    view.get_by_label("Containing").fill("dunnart")
    count.click()
    expect(view.locator("#forgetting")).to_contain_text("would forget 3 texts")
    pick(page, source="burrow")
    expect(confirm).to_be_hidden()
    count.click()
    expect(view.locator("#forgetting")).to_contain_text("would forget 2 texts")
    assert node.client.phrase("dunnart").count == 3
    confirm.click()
    expect(view.locator("#forgetting")).to_have_text("Forgot 2 texts (2 sentences, 8 tokens).")
    assert [node.client.phrase(each).count for each in ("dunnart", "kowari")] == [1, 1]


def test_a_span_does_not_move_between_counting_and_forgetting(page, node):
    node.client.add(["A planigale hid."])
    view = visit(page, "stream")
    pick(page, since="7d")
    view.get_by_text("Forget text").click()
    view.get_by_label("Containing").fill("planigale")
    view.get_by_role("button", name="Count").click()
    expect(view.locator("#forgetting")).to_contain_text("would forget 1 text")
    counted = datetime.now(UTC)
    with page.expect_request(lambda each: '"dry_run":false' in (each.post_data or "")) as sent:
        view.get_by_role("button", name="for good").click()
    since = datetime.fromisoformat(sent.value.post_data_json["view"]["since"])
    assert counted - timedelta(days=8) < since < counted - timedelta(days=7)
    expect(view.locator("#forgetting")).to_contain_text("Forgot 1 text")


def test_messages_that_only_another_replica_counted_are_named(page):
    def as_late_replica(route):
        route.fulfill(json=route.fetch().json() | {"lacking_messages": 12})

    page.route("**/v1/query", as_late_replica)
    visit(page, "stream")
    expect(page.locator("#trouble")).to_contain_text("Answers lack 12 messages")
