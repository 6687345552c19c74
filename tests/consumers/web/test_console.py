"""The console in real Chromium, against a real service that needs a token."""

import itertools
import json
import re
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.corpus import sentences
from tests.programs import program
from tests.sharing import TIMEOUT

TOKEN = "only-for-tests"
MARKUP = "<img src=x onerror=document.title=1><b>bold</b>"
WORDY = (
    "In order to protect the harbor, the city council has made a decision "
    "to build a very large wall, which will be finished in the spring."
)
VIEWS = ["stream", "phrase", "compare", "compress", "repair", "summarize"]

expect.set_options(timeout=1000 * TIMEOUT)


@pytest.fixture(scope="module")
def node(module_service):
    service = module_service(env={"STREAMER_TOKEN": TOKEN}).start()
    service.client.add(sentences(1_500))
    return service


@pytest.fixture(scope="module")
def empty_node(module_service):
    return module_service().start()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@contextmanager
def page_of(browser, node):
    """Opens a page that must raise no error, break no policy and stay on the service."""
    problems = []
    with browser.new_context(base_url=node.url) as context:
        context.set_default_timeout(1000 * TIMEOUT)
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda it: "Content Security" in it.text and problems.append(it.text))
        page.on("request", lambda it: it.url.startswith(node.url) or problems.append(it.url))
        yield page
    assert problems == []


@pytest.fixture
def locked(browser, node):
    """A page without the token."""
    with page_of(browser, node) as page:
        yield page


@pytest.fixture
def page(locked):
    locked.add_init_script(f"sessionStorage.setItem('streamer-token', {json.dumps(TOKEN)})")
    return locked


def visit(page, view, **parameters):
    page.goto(f"/#{view}?{urlencode(parameters)}")
    return page.locator(f"[data-view={view}]")


def without(locator, tag):
    """The text of a diff, read without its deletions or without its insertions."""
    script = """(node, tag) => [...node.childNodes]
        .filter((child) => child.localName !== tag).map((child) => child.textContent).join("")"""
    return locator.evaluate(script, tag)


def compress_reply(page, action):
    """Does the action, and returns the compress request that it sends and the result."""
    with page.expect_response(lambda it: '"compress"' in (it.request.post_data or "")) as answered:
        action()
    return answered.value.request.post_data_json, answered.value.json()["result"]


def percentages(locator):
    """The last percentage in each element, as a share."""
    return [int(re.findall(r"(\d+)%", text)[-1]) / 100 for text in locator.all_text_contents()]


def test_the_token_is_asked_for_until_it_is_right_and_then_kept(locked):
    visit(locked, "phrase", phrase="America")
    dialog = locked.get_by_role("dialog")
    expect(dialog.get_by_label("Token")).to_be_focused()
    locked.keyboard.type("wröng ☃\n")
    expect(dialog.get_by_role("alert")).to_have_text("The service refused that token.")
    locked.keyboard.type(f"{TOKEN}\n")
    expect(locked.locator(".headword h2")).to_have_text("america")
    locked.reload()
    expect(locked.locator(".headword h2")).to_have_text("america")
    expect(dialog).to_be_hidden()


def test_a_dismissed_prompt_can_be_opened_again(locked):
    visit(locked, "stream")
    locked.get_by_role("button", name="Cancel").click()
    expect(locked.locator("#status")).to_have_text("Locked")
    locked.get_by_role("button", name="Enter the token").click()
    locked.keyboard.type(f"{TOKEN}\n")
    expect(locked.locator("#status")).to_contain_text("tokens")
    expect(locked.locator("#trouble")).to_be_hidden()


def test_a_refusal_that_comes_as_the_prompt_closes_keeps_the_token(locked):
    visit(locked, "stream")
    locked.get_by_role("dialog").get_by_label("Token").fill(TOKEN)
    submit_and_ask_again = """async (button) => {
        const { askForToken } = await import("/console/token.js");
        button.click();
        return askForToken();
    }"""
    assert locked.get_by_role("button", name="Connect").evaluate(submit_and_ask_again)
    expect(locked.locator("#status")).to_contain_text("tokens")
    expect(locked.get_by_role("dialog")).to_be_hidden()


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
        view.get_by_role("button", name="Add").click()
        expect(view.locator("#added")).to_have_text(outcome)
    assert node.client.phrase("quokka").count == 1


def test_lag_kafka_and_missing_nodes_are_shown(page):
    def as_cluster(route):
        reply = route.fetch().json()
        reply["result"]["stores"][0]["lag"] = {"sentences/0": 30, "sentences/1": 12}
        route.fulfill(json=reply | {"missing_stores": missing})

    missing, connected = ["0123456789abcdef"], ["1.0"]
    gauge = 'streamer_kafka_connected{group="g"} '
    page.route("**/v1/query", as_cluster)
    page.route("**/metrics", lambda route: route.fulfill(body=gauge + connected[0]))
    view = visit(page, "stream")
    expect(view.locator("#lag")).to_have_text("42")
    expect(view.get_by_role("row", name=missing[0])).to_contain_text("no answer")
    missing[:], connected[:] = [], ["0.0"]
    expect(page.locator("#trouble")).to_contain_text("Kafka is out of reach")
    page.unroute_all(behavior="ignoreErrors")


def test_a_replaying_store_is_shown_until_it_has_caught_up(page, node):
    def as_restored(route):
        gaps = {"replaying_stores": [store], "lacking_messages": 12}
        route.fulfill(json=route.fetch().json() | gaps)

    store = node.client.info().stores[0].id
    page.route("**/v1/query", as_restored)
    row = visit(page, "stream").get_by_role("row", name=store)
    expect(page.locator("#trouble")).to_contain_text(f"still replay: {store}. Answers lack 12")
    expect(row).to_contain_text("replaying")
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("#trouble")).to_be_hidden()
    expect(row).not_to_contain_text("replaying")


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
    expect(view.locator("#paraphrases")).to_contain_text("supports none")
    node.client.add(["We thank the Numbat Rescue League (NRL)."])
    expect(view.locator("#paraphrases .badge")).to_have_text(["abbreviation"])
    view.locator("#paraphrases").get_by_role("link", name="NRL").click()
    expect(view.locator("#paraphrases a")).to_have_text(["Numbat Rescue League"])


def test_neighbours_are_by_blend_until_another_model_is_chosen(page):
    view = visit(page, "phrase", phrase="America")
    expect(view.get_by_label("Model")).to_have_value("blend")
    expect(view.locator("#neighbors")).to_contain_text("By blend,")
    view.get_by_label("Model").select_option("ppmi")
    view.get_by_role("button", name="Look up").click()
    expect(view.locator("#neighbors")).to_contain_text("By ppmi,")
    page.go_back()
    expect(view.get_by_label("Model")).to_have_value("blend")


def test_a_phrase_of_twelve_tokens_is_looked_up_and_compared(page, node):
    phrase = "the old ferry left the quiet harbor an hour before the storm"
    node.client.add([f"Then {phrase} broke."] * 3)
    view = visit(page, "phrase", phrase=phrase)
    expect(view.locator(".headword")).to_contain_text("seen 3 times")
    view = visit(page, "compare", a=phrase, b="America")
    expect(view.locator("figcaption a")).to_have_text([phrase, "america"])
    view = visit(page, "compare", a=phrase.replace("old ferry", "old-ferry"), b="America")
    expect(view.locator("figcaption")).to_have_count(0)
    expect(view.locator(".leading")).to_contain_text(re.compile(r"0\.\d\d"))


def test_a_phrase_with_a_hyphen_is_marked_in_its_examples(page, node):
    node.client.add(["We saw a ring-tailed possum."])
    view = visit(page, "phrase", phrase="ring-tailed")
    expect(view.locator("mark")).to_have_text("ring - tailed")


def test_a_refresh_does_not_take_a_link_from_under_a_click(page):
    def is_phrase(request):
        return '"op":"phrase"' in (request.post_data or "")

    def ever_changing(route):
        reply = route.fetch().json()
        if is_phrase(route.request):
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
        page.wait_for_event("request", is_phrase)
    page.mouse.up()
    expect(view.locator(".headword h2")).to_have_text(word)
    page.unroute_all(behavior="ignoreErrors")


def test_two_phrases_show_the_scores_and_the_bits_that_differ(page, node):
    view = visit(page, "compare", a="must", b="should")
    first, second = (int(node.client.phrase(each).signature, 16) for each in ("must", "should"))
    differing = (first ^ second).bit_count()
    scores = node.client.similarity("must", "should").scores
    expect(view.locator(".meter dt")).to_have_text(["blend", "ppmi", "ngram", "syntax"])
    expect(view.locator(".leading")).to_contain_text(f"{scores.blend:.2f}")
    expect(view.locator(".notice")).to_have_count(0)
    expect(view.locator(".differing .set")).to_have_count(differing)
    expect(view).to_contain_text(f"{differing} of 256 bits differ")
    expect(view.locator(".meter", has_text="ngram")).to_contain_text(f"{scores.ngram:.2f}")
    expect(view.locator(".meter", has_text="syntax")).to_contain_text("no evidence")


def test_what_the_stream_has_not_seen_is_named(page):
    view = visit(page, "compare", a="the zorbly snark", b="people the must")
    expect(view.locator(".notice")).to_have_text(
        [
            "The stream has not seen “zorbly” and “snark”.",
            "The stream has seen “people the must” only in parts.",
        ]
    )


def test_an_empty_store_compares_phrases_and_judges_rules(browser, empty_node):
    with page_of(browser, empty_node) as page:
        view = visit(page, "compare", a="buy", b="purchase")
        blend = empty_node.client.similarity("buy", "purchase").scores.blend
        expect(view.locator(".meter dt + dd")).to_have_text([f"{blend:.2f}", "–", "–", "–"])
        expect(view.locator(".notice")).to_contain_text("“buy” and “purchase”")
        view = visit(page, "compare", rule="buy -> purchase")
        expect(view.locator(".verdict h2")).to_have_text("Same meaning")
        view = visit(page, "phrase", phrase="buy")
        expect(view.locator("#neighbors")).to_contain_text("None yet")


def test_the_other_scores_are_shown_when_the_encoder_cannot_be_fetched(browser, service, tmp_path):
    node = service(env={"XDG_CACHE_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}).start()
    node.client.add(["A red fox ran.", "A grey wolf ran."])
    with page_of(browser, node) as page:
        view = visit(page, "compare", a="red fox", b="grey wolf")
        expect(view.locator(".notice")).to_contain_text("streamer models fetch")
        expect(view.locator(".leading")).to_contain_text("not available")
        expect(view.locator(".meter", has_text="ngram")).to_contain_text("1.00")


@pytest.mark.parametrize(
    ("rule", "relation"),
    [
        ("buy -> purchase", "Same meaning"),
        ("dog -> poodle", "Narrower"),
        ("poodle -> dog", "Broader"),
        ("rise -> fall", "Opposite"),
        ("monday -> friday", "Different"),
    ],
)
def test_a_rule_shows_its_relation_and_probability(page, node, rule, relation):
    verdict = visit(page, "compare", rule=rule).locator(".verdict")
    expect(verdict.get_by_role("heading").first).to_have_text(relation)
    shown = percentages(verdict.locator("dt + dd"))
    assert shown == pytest.approx([node.client.rule(rule).scores.blend], abs=0.011)


def test_a_rule_is_judged_in_the_context_and_the_address_keeps_it(page):
    view = visit(page, "compare")
    view.get_by_label("Rule").fill("buy -> purchase")
    view.get_by_label("Context").fill("They buy bread & milk.")
    page.keyboard.press("Enter")
    expect(view.locator(".verdict li")).to_have_text(["they buy bread & milk."])
    page.reload()
    expect(view.get_by_label("Context")).to_have_value("They buy bread & milk.")
    expect(view.locator(".verdict mark")).to_have_text("buy")
    view.get_by_label("Context").fill("They sell bread.")
    page.keyboard.press("Enter")
    expect(view.get_by_role("alert")).to_contain_text("does not hold the rule's source")
    view.get_by_label("Context").fill(" ")
    page.keyboard.press("Enter")
    expect(view.locator(".verdict")).to_contain_text("Judged with no words around it.")


def test_a_rule_shows_its_alignment_and_pairs(page, node):
    rule = "a number of NNS -> many NNS"
    view, result = visit(page, "compare", rule=rule), node.client.rule(rule)
    assert result.alignment and result.pairs
    expect(view.locator(".alignment span")).to_have_text(result.source + result.target)
    expect(view.locator(".alignment path")).to_have_count(len(result.alignment))
    expect(view.locator("[data-label=Source]")).to_have_text([it.source for it in result.pairs])


def test_the_diff_gives_back_both_texts_after_an_emoji(page):
    text = "The 🌊🌊 report said that the council, which met on Monday, built a very large wall."
    view = visit(page, "compress")
    view.get_by_label("Text").fill(text)
    view.get_by_role("slider").press("ArrowLeft")
    expect(view.locator("#ratio")).to_contain_text("75%")
    expect(view.locator("[data-label=Rule]").first).not_to_be_empty()
    outputs = view.locator(".option .text").all_text_contents()
    assert len(outputs) > 1
    for option, output in zip(view.get_by_role("radio").all(), outputs, strict=True):
        option.check()
        expect(view.locator(".output")).to_have_text(output)
        assert [without(view.locator(".diff"), tag) for tag in ("ins", "del")] == [text, output]


def test_compress_loses_nothing_until_a_length_is_set(page):
    view = visit(page, "compress")
    view.get_by_label("Text").fill(WORDY)
    request, result = compress_reply(page, view.get_by_role("button", name="Compress").click)
    assert request["style"] == "concise" and not {"ratio", "lossless"} & request.keys()
    assert result["edits"]
    expect(view.locator(".output")).to_have_text(result["text"])
    expect(view.locator(".output + .facts")).to_contain_text("nothing lost")
    expect(view.locator(".diff .lossy, table .lossy, .notice")).to_have_count(0)
    request, _ = compress_reply(page, lambda: view.get_by_role("slider").fill("50"))
    assert request["ratio"] == 0.5
    request, _ = compress_reply(page, view.get_by_label("Set a length").uncheck)
    assert "ratio" not in request


def test_edits_that_lose_detail_are_marked_in_words_and_shape_with_their_risk(page):
    view = visit(page, "compress")
    view.get_by_label("Text").fill(WORDY)
    _, result = compress_reply(page, lambda: view.get_by_role("slider").fill("50"))
    outputs, edits = [result, *result["alternatives"]], result["edits"]
    assert {edit["lossless"] for edit in edits} == {True, False} and len(outputs) > 1

    def wordings(items):
        return ["nothing lost" if each["lossless"] else "loses detail" for each in items]

    expect(view.locator("[data-label=Detail]")).to_have_text(wordings(edits))
    expect(view.locator(".output + .facts .badge")).to_have_text("loses detail")
    expect(view.locator(".option .badge")).to_have_text(wordings(outputs))
    lost = [edit["source"] for edit in edits if edit["source"] and not edit["lossless"]]
    expect(view.locator(".diff del.lossy")).to_have_text(lost)
    expect(view.locator(".diff .lossy").first).to_have_css("border-style", "dashed")
    expect(view.locator(".diff :not(.lossy)").first).to_have_css("border-style", "none")
    risks = {"[data-label=Risk]": edits, ".output + .facts": [result], ".option .facts": outputs}
    for place, items in risks.items():
        expected = [each["risk"] for each in items]
        assert percentages(view.locator(place)) == pytest.approx(expected, abs=0.011), place


def test_never_dropping_detail_shows_why_the_length_is_not_met_and_the_notes(page):
    view = visit(page, "compress")
    view.get_by_role("slider").fill("20")
    view.get_by_label("Text").fill(WORDY)
    view.get_by_label("Keep").fill("<b>lighthouse</b>")
    request, result = compress_reply(page, view.get_by_label("Never drop detail").check)
    assert request["lossless"] and result["reason"] and result["notes"]
    expect(view.locator(".notice")).to_have_text([result["reason"], *result["notes"]])
    expect(view.locator(".lossy, b")).to_have_count(0)


def test_keep_is_split_at_commas_but_not_inside_a_number(page):
    view = visit(page, "compress")
    view.get_by_label("Text").fill("In 2019 the council paid $1,200 for a very large wall.")
    view.get_by_label("Keep").fill("$1,200, very large,2019,council, ")
    with page.expect_request(lambda request: '"compress"' in (request.post_data or "")) as sent:
        page.keyboard.press("Enter")
    assert sent.value.post_data_json["keep"] == ["$1,200", "very large", "2019", "council"]
    expect(view.locator(".output")).to_contain_text("$1,200")


def test_repair_marks_the_edit_in_each_translation(page):
    poor, good = "plan of the flood protection", "flood protection plan"
    view = visit(page, "repair")
    for box, wording in zip(view.get_by_role("textbox").all(), [poor, good, good], strict=True):
        box.fill(f"The 🌊 government announced a new {wording} on Monday.\n\n")
    view.get_by_label("Rewrite").select_option("Translation 1")
    view.get_by_role("button", name="Repair").click()
    edited = {".output ins": [good], ".source del": [poor], ".source mark": [good, good]}
    for marks, wordings in edited.items():
        expect(view.locator(marks)).to_have_text([re.compile(f"{it}$") for it in wordings])


def test_a_summary_marks_its_sources_and_its_edits(page):
    view = visit(page, "summarize")
    view.get_by_label("Most words").fill("9")
    view.get_by_role("button", name="Use an example").click()
    diff = view.locator("[data-label=Sentence] .text")
    expect(diff.locator("del").first).to_be_visible()
    assert without(diff, "del") == view.locator(".output").text_content()
    assert without(diff, "ins").split() == view.locator(".source mark").text_content().split()


def test_markup_stays_text(page, node):
    def with_markup(route):
        """Ingest removes tags, but a store of format 1 can still quote them."""
        reply = route.fetch()
        route.fulfill(response=reply, body=reply.text().replace("termites", MARKUP))

    node.client.add(["Numbats dig for termites."])
    page.route("**/v1/query", with_markup)
    view = visit(page, "phrase", phrase="numbats")
    expect(view.locator(".lines")).to_contain_text(MARKUP)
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
    expect(view.locator(".error")).to_have_count(3)
    expect(view.locator(".error:visible")).to_have_count(1)
    view = visit(page, "summarize")
    view.get_by_label("Most words").fill("1")
    view.get_by_role("button", name="Use an example").click()
    expect(view.locator(".notice")).to_have_text(["No sentence fits in 1 word."])


def test_the_keyboard_alone_reaches_a_phrase(page):
    page.goto("/")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="A phrase")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.type("America\n")
    expect(page.locator(".headword h2")).to_have_text("america")


def test_every_view_fits_a_narrow_dark_screen(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    for name in VIEWS:
        view = visit(page, name)
        if name != "stream":
            view.locator(".empty").locator("a, button").last.click()
        expect(view.locator("table, .headword").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 375, name
    expect(visit(page, "compare", a="must", b="should").locator(".leading")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.locator("nav").evaluate("nav => nav.scrollWidth === nav.clientWidth")
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 40
