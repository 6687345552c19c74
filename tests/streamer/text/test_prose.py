import textwrap

import pytest

from streamer.text.prose import Prose

PARAGRAPH = (
    "The minister said on Tuesday that she would meet President Macron in Paris. Her long-awaited "
    "visit, which was first planned in 2019, will last three days. It ends with a dinner at the "
    "palace, where 200 guests are expected to hear both leaders speak."
)


def sentences(text):
    prose = Prose(text)
    found = list(prose.sentences())
    assert all(prose.text[each.place] == each.text for each in found)
    return [each.text for each in found]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("first", "rest"), [("", ""), ("- ", "  "), ("1. ", "   "), ("> ", "> "), ("    ", "")]
)
def test_a_paragraph_is_joined_at_any_width(newline, first, rest):
    for width in range(24, 121):
        lines = textwrap.wrap(PARAGRAPH, width, initial_indent=first, subsequent_indent=rest)
        assert Prose(newline.join(lines) + newline).text == first + PARAGRAPH + newline, width


@pytest.mark.parametrize(
    "text",
    [
        "The bridge fell down on Monday after days of rain.\nThe road is closed until the spring.",
        "Mayor opens the new bridge over the river\nCouncil votes to raise taxes again",
        "The Fall of the Old Bridge at Avignon\nIt fell on Monday.",
        "buy some milk at the corner shop\ncall the bank about the new loan\nwalk the dog",
        "Hi Tom,\nthanks for the report that you sent.\nBest regards,\nAnna",
        "Acme Widgets International Limited\n12 High Street\nLondon N1 4AB",
        "From: Ann Lee of the accounts department\nSubject: The report is late.",
        "You will need all of these things\n• a pen with some ink\n• a sheet of paper.",
        "The tenant shall in each of the years\n(a) pay the rent, and\n(b) mend the roof.",
        "1\n00:00:01,000 --> 00:00:04,000\nI told you that we really should\nnever have come.",
        "The rose is red and the violet is blue  \nand sugar is sweet.",
        "> Can you send me the report by the end of\nyes, here it is.",
        "https://example.org/one/long/address\nhttps://example.org/another/one\nSee both.",
        "Here is my code:\nimport os\nimport sys",
    ],
)
def test_lines_that_are_not_wrapped_stay_apart(text):
    assert Prose(text).text == text


def test_a_letter_keeps_its_greeting_and_sign_off():
    letter = "Dear Ms Lee,\n{}\nBest regards,\nAnna"
    for width in range(40, 100):
        assert Prose(letter.format(textwrap.fill(PARAGRAPH, width))).text == letter.format(
            PARAGRAPH
        )


@pytest.mark.parametrize(
    "block",
    [
        "```sh\nrun all of it\n\nand more\n```",
        "~~~\nrun all of it\n~~~",
        "    run all of it",
        "| a very old | table |\n|---|---|\n| with some | cells |",
        "a very old | table\n---|---\nwith some | cells",
        "+-----+\n| a b |\n+-----+",
        "<table>\n<tr><td>A very old cell.</td></tr>\n\n<tr><td>And more.</td></tr>\n</table>",
        "<pre>\nA very old line.\n\nAnd more.\n</pre>",
        "<div><script>let a = 'b c';</script><style>p { a: b }</style></div>",
        "<code>\nrun all of it\n</code>",
        "<!-- A very old note. -->",
        '[guide]: https://example.org "A very old guide"',
        "* * *",
    ],
)
def test_code_and_tables_are_not_prose(block):
    assert sentences(f"It rained.\n\n{block}\n\nIt froze.") == ["It rained.", "It froze."]


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: A very old page\n---\nIt rained. It froze.",
        "## It rained.\n> - It froze.",
        "It rained.\n===\n100. It froze.",
        "- [x] It rained.\n  1) It froze.",
        '<ul>\n<li class="a b">It rained.</li><li>It froze.</li>\n</ul>',
        "<task>\nIt rained.\nIt froze.\n</task>",
    ],
)
def test_markers_are_not_prose(text):
    assert sentences(text) == ["It rained.", "It froze."]


@pytest.mark.parametrize(
    "expected",
    [
        ["Run `echo Done. Bye` now.", "{name} waits."],
        ["**Take care.**", "It is [hot. Very hot](a.md)."],
        ["<b>Take care.</b>", "It is hot."],
    ],
)
def test_sentences_end_around_markup_and_not_inside_code(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_quotation_over_several_sentences_is_fixed_in_each():
    prose = Prose('She said: "We won. It was hard. We rest," and left.')
    assert [
        (each.text[span.start : span.end], span.is_deletable)
        for each in prose.sentences()
        for span in each.protected
    ] == [('"We won.', False), ("It was hard.", False), ('We rest,"', False)]
