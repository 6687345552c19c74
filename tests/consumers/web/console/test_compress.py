import re

import pytest
from playwright.sync_api import expect

from tests.consumers.web.console.pages import copied, exchange, percentages, visit, without

WORDY = (
    "In order to protect the harbor, the city council has made a decision "
    "to build a very large wall, which will be finished in the spring."
)


def test_the_diff_gives_back_both_texts_after_an_emoji(page):
    text = "The 🌊🌊 report said that the council, which met on Monday, built a very large wall."
    view = visit(page, "compress")
    view.get_by_label("Text").fill(text)
    _, result = exchange(page, "compress", lambda: view.get_by_role("slider").press("ArrowLeft"))
    expect(view.locator("#ratio")).to_contain_text("75%")
    expect(view.locator("[data-label=Rule]").first).not_to_be_empty()
    outputs = [each["text"] for each in [result, *result["alternatives"]]]
    assert len(outputs) > 1
    for option, output in zip(view.get_by_role("radio").all(), outputs, strict=True):
        option.check()
        expect(view.locator(".output")).to_have_text(output)
        assert [without(view.locator(".diff"), tag) for tag in ("ins", "del")] == [text, output]


def test_compress_loses_nothing_until_a_length_is_set(page):
    view = visit(page, "compress")
    view.get_by_label("Text").fill(WORDY)
    request, result = exchange(page, "compress", view.get_by_role("button", name="Compress").click)
    assert request["style"] == "concise" and not {"ratio", "lossless"} & request.keys()
    assert result["edits"]
    expect(view.locator(".output")).to_have_text(result["text"])
    expect(view.locator(".output + .facts")).to_contain_text("nothing lost")
    expect(view.locator(".diff .lossy, table .lossy, .notice")).to_have_count(0)
    request, _ = exchange(page, "compress", lambda: view.get_by_role("slider").fill("50"))
    assert request["ratio"] == 0.5
    request, _ = exchange(page, "compress", view.get_by_label("Set a length").uncheck)
    assert "ratio" not in request


def test_edits_that_lose_detail_are_marked_in_words_and_shape_with_their_risk(page):
    view = visit(page, "compress")
    view.get_by_label("Text").fill(WORDY)
    _, result = exchange(page, "compress", lambda: view.get_by_role("slider").fill("50"))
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
    exchange(page, "compress", view.get_by_label("Keep").blur)
    request, result = exchange(page, "compress", view.get_by_label("Never drop detail").check)
    assert request["lossless"] and result["reason"] and result["notes"]
    expect(view.locator(".notice")).to_have_text([result["reason"], *result["notes"]])
    expect(view.locator(".lossy, b")).to_have_count(0)


def test_an_edit_shows_what_in_the_stream_backs_it(page, node):
    node.client.add([f"Mayor {number} has decided to build a wall." for number in range(20)])
    view = visit(page, "compress")
    view.get_by_label("Text").fill(WORDY)
    _, result = exchange(page, "compress", view.get_by_role("button", name="Compress").click)
    evidence = [edit["evidence"] for edit in result["edits"] if edit["evidence"]]
    assert evidence
    expect(view.locator("[data-label=Rule] .quiet")).to_have_text(evidence)


def test_keep_is_split_at_commas_but_not_inside_a_number(page):
    view = visit(page, "compress")
    view.get_by_label("Text").fill("In 2019 the council paid $1,200 for a very large wall.")
    view.get_by_label("Keep").fill("$1,200, very large,2019,council, ")
    with page.expect_request(lambda request: '"compress"' in (request.post_data or "")) as sent:
        page.keyboard.press("Enter")
    assert sent.value.post_data_json["keep"] == ["$1,200", "very large", "2019", "council"]
    expect(view.locator(".output")).to_contain_text("$1,200")


def test_the_output_follows_the_keep_box_and_the_text(page):
    view = visit(page, "compress")
    view.get_by_label("Text").fill(WORDY)
    view.get_by_role("slider").fill("50")
    expect(view.locator(".output")).not_to_contain_text("In order to")
    view.get_by_label("Keep").fill("In order to")
    page.keyboard.press("Tab")
    expect(view.locator(".output")).to_contain_text("In order to")
    view.get_by_label("Text").fill("The ferry left.")
    expect(view.locator(".panel")).to_contain_class("outdated")
    page.keyboard.press("Tab")
    expect(view.locator(".output")).to_contain_text(re.compile("ferry", re.IGNORECASE))
    expect(view.locator(".panel")).not_to_contain_class("outdated")
    view.get_by_label("Text").clear()
    view.get_by_role("slider").fill("70")
    expect(view.locator(".empty")).to_be_visible()
    expect(view.locator(".output")).to_have_count(0)


def test_a_paragraphs_alternatives_show_only_how_they_differ(page):
    plain = "Ships sail north. Gulls circle them. Nets dry here. Crews mend ropes. Tides turn."
    view = visit(page, "compress")
    view.get_by_label("Text").fill(f"{plain} {WORDY}")
    _, result = exchange(page, "compress", view.get_by_role("button", name="Compress").click)
    options = view.locator(".option:has(.facts) .text")
    expect(options).to_have_count(1 + len(result["alternatives"]))
    assert result["alternatives"] and "Gulls circle" in result["text"]
    for option, alternative in zip(options.all()[1:], result["alternatives"], strict=True):
        assert option.locator("ins, del").count() > 0
        assert "Gulls circle" not in option.text_content()
        for tag, text in {"del": alternative["text"], "ins": result["text"]}.items():
            for piece in without(option, tag).split("…"):
                assert "".join(piece.split()) in "".join(text.split())
    view.get_by_role("radio").last.check()
    assert copied(view) == result["alternatives"][-1]["text"]
