import pytest
from playwright.sync_api import expect

from tests.consumers.web.console.pages import PHONE, page_of, page_width, percentages, visit


def test_two_phrases_show_the_scores_and_the_bits_that_differ(page, node):
    view = visit(page, "compare", a="must", b="should")
    phrases = [node.client.phrase(each) for each in ("must", "should")]
    scores = node.client.similarity("must", "should").scores
    expect(view.locator(".meter dt")).to_have_text(["blend", "ppmi", "ngram", "syntax"])
    expect(view.locator(".leading")).to_contain_text(f"{scores.blend:.2f}")
    expect(view.locator(".notice")).to_have_count(0)
    for model, field in {"ngram": "signature", "syntax": "syntax_signature"}.items():
        first, second = (int(getattr(each, field), 16) for each in phrases)
        differing, card = (first ^ second).bit_count(), view.locator(".card", has_text=model)
        expect(card.locator(".differing .set")).to_have_count(differing)
        expect(card).to_contain_text(f"{differing} of 256 bits differ")
        expect(view.locator(".meter", has_text=model)).to_contain_text(f"{scores.of(model):.2f}")


def test_what_the_stream_has_not_seen_is_named(page):
    view = visit(page, "compare", a="the zorbly snark", b="people the must")
    expect(view.locator(".notice")).to_have_text(
        [
            "The stream has not seen “zorbly” and “snark”.",
            "The stream has seen “people the must” only in parts.",
        ]
    )


def test_an_empty_store_compares_phrases_and_judges_rules(browser, service):
    empty_node = service().start()
    with page_of(browser, empty_node) as page:
        view = visit(page, "compare", a="buy", b="purchase")
        blend = empty_node.client.similarity("buy", "purchase").scores.blend
        expect(view.locator(".meter dt + dd")).to_have_text([f"{blend:.2f}", "–", "–", "–"])
        expect(view.locator(".meter", has_text="syntax")).to_contain_text("no evidence")
        expect(view.locator(".notice")).to_contain_text("“buy” and “purchase”")
        view = visit(page, "compare", rule="buy -> purchase")
        expect(view.locator(".verdict h2")).to_have_text("Same meaning")
        view = visit(page, "phrase", phrase="buy")
        expect(view.locator("#neighbors")).to_contain_text("None yet")


def test_the_other_scores_are_shown_when_the_encoder_cannot_be_fetched(browser, service, tmp_path):
    node = service(env={"XDG_CACHE_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}).start()
    node.client.add(["A red fox ran.", "A grey wolfen ran."])
    with page_of(browser, node) as page:
        view = visit(page, "compare", a="red fox", b="grey wolfen")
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


def test_a_wide_alignment_scrolls_on_a_phone_and_stays_while_text_arrives(page, node):
    page.set_viewport_size(PHONE)
    rule = "mammothwomwom pademelons hop over the old fence -> wallabies leap over the old fence"
    view = visit(page, "compare", rule=rule)
    frame, words = view.get_by_role("group", name="Alignment"), view.locator(".alignment span")
    assert words.first.bounding_box()["x"] >= frame.bounding_box()["x"]
    frame.evaluate("frame => frame.scrollLeft = frame.scrollWidth")
    scrolled = frame.evaluate("frame => frame.scrollLeft")
    last, edges = words.last.bounding_box(), frame.bounding_box()
    assert scrolled > 0 and last["x"] + last["width"] <= edges["x"] + edges["width"]
    evidence = view.locator("[data-label=ngram]")
    before = evidence.all_text_contents()
    node.client.add([f"Then {side} again." for side in rule.split(" -> ")] * 5)
    expect(evidence).not_to_have_text(before)
    assert frame.evaluate("frame => frame.scrollLeft") == scrolled
    assert page_width(page) == PHONE["width"]
