import re

from playwright.sync_api import expect

from tests.consumers.web.console.pages import copied, fill_boxes, visit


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


def test_the_whole_text_can_be_copied_and_empty_boxes_and_lines_are_skipped(page):
    lines = ["The ferry left the harbor at noon.", "It reached the island before dark."]
    view = visit(page, "repair")
    fill_boxes(view, ["", "\n\n".join(lines), "\n".join(lines)])
    view.get_by_role("button", name="Repair").click()
    assert copied(view) == "\n".join(lines)
    expect(view.locator(".source .text")).to_have_text([each for each in lines for _ in range(2)])
    expect(view.locator(".source h3").first).to_contain_text("Translation 2")


def test_a_warning_and_an_error_name_the_box_on_screen(page):
    view, english = visit(page, "repair"), "The ferry left the harbor at noon."
    fill_boxes(view, ["", english, "Паром вышел из гавани в полдень."])
    view.get_by_role("button", name="Repair").click()
    expect(view.locator(".notice")).to_have_text(re.compile("^Translation 3 is not in"))
    view.get_by_label("Translation 3", exact=True).fill(f"{english}\nIt sank.")
    page.keyboard.press("Control+Enter")
    expect(view.get_by_role("alert")).to_contain_text("Translation 3 has 2")
