import random
import textwrap

import pytest

from streamer.compression.options import EditOption, NewWord, cut
from streamer.compression.protection import Protection
from streamer.compression.request import EditKind
from streamer.compression.style import Style
from streamer.similarity.evidence import Evidence
from tests.streamer.compression.test_compressor import LONG, apply_edits

MARKUP = [
    "`rm -rf very old , build .`",
    "`an  Apple , a egg`",
    "https://example.org/a-very-old/page?in=order",
    "ann.lee@example.org",
    "~/very/old-notes.txt",
    "--dry-run",
    "[a very long guide](docs/guide.md)",
    "![a very old map](map.png)",
    "{name}",
    "{{ the first name }}",
    "${HOME}",
    "%s",
    "<NAME>",
    "[FIRST NAME]",
    "$VAR",
    "<b>very good, old</b>",
    "&amp;",
    "**very long, and detailed**",
    "_all of the_",
]
QUOTATIONS = ['"a very good idea in theory"', "“all of the records”", "'it isn't very new'"]
FRAMES = [
    "However, {} was finally shown to the very old committee in order to settle the matter.",
    "The manager, who had only just arrived, quickly added {} to the long report on Monday.",
    "In the end they chose a rather unusual {}, which nobody in the office really liked.",
    "{} is, in fact, one of the very few things that we still use every day (with {}).",
    "We said on Tuesday that all of the new staff will soon need {}.",
]


def reword(span):
    return EditOption(EditKind.PARAPHRASE, span, (NewWord("it", "it", False),), "rule")


@pytest.mark.parametrize(
    ("option", "is_allowed"),
    [
        (cut(range(1, 2), "before"), True),
        (cut(range(3, 7), "the whole quotation"), True),
        (reword(range(3, 7)), False),
        (cut(range(4, 5), "inside the quotation"), False),
        (cut(range(3, 7), "its marks", range(4, 6)), False),
        (EditOption(EditKind.PARAPHRASE, range(4, 6), (5, 4), "swap"), False),
        (cut(range(7, 11), "the whole code"), False),
        (cut(range(12, 13), "a kept word"), False),
        (reword(range(11, 12)), True),
    ],
)
def test_an_option_may_take_only_a_whole_quotation(compressor, option, is_allowed):
    [sentence] = compressor.parse(['We then typed "very old" into `ls` at home today.'])
    assert Protection(sentence, keep=[("home", "today")]).allows(option) == is_allowed


def test_plain_sentences_are_protected_too(compressor):
    [sentence] = compressor.parse(
        ['Type "all of the records" or **a very old name** in order to go.']
    )
    [problem] = compressor.propose([sentence], Style.CONCISE, Evidence())
    removed = {sentence.forms[at] for option in problem.options for at in option.removed}
    assert "order" in removed
    assert "very" not in removed


@pytest.mark.parametrize("seed", range(20))
def test_protected_spans_survive_and_edits_rebuild_the_output(compress, seed):
    chance = random.Random(seed)
    spans = chance.sample(MARKUP, 3) + chance.sample(QUOTATIONS, 1)
    chance.shuffle(spans)
    text = " ".join(chance.choice(FRAMES).replace("{}", span) for span in spans)
    margin, newline = chance.choice(["", "> "]), chance.choice(["\n", "\r\n"])
    lines = textwrap.wrap(text.replace("  ", "\xa0\xa0"), chance.randrange(40, 90))
    source = newline.join(margin + line for line in lines).replace("\xa0", " ")
    style = chance.choice(["concise", "headline"])
    result = compress(source, ratio=chance.choice([0.2, 0.5, 0.7]), nbest=8, style=style)
    for output in (result, *result.alternatives):
        assert apply_edits(source, output.edits) == output.text
        for span in spans:
            if span in MARKUP:
                assert output.text.count(span) == text.count(span)
            else:
                assert output.text.count(span) == output.text.count(span[-7:-1])


@pytest.mark.parametrize("length", [{"ratio": 0.4}, {"max_chars": 120}])
@pytest.mark.parametrize("width", [30, 47, 60, 72])
def test_a_wrapped_text_gives_the_output_of_the_unwrapped_one(compress, width, length):
    text = f"- {LONG} The long-awaited new road was also closed for several days."
    source = "\r\n  ".join(textwrap.wrap(text, width))
    result = compress(source, **length)
    assert result.text == compress(text, **length).text
    assert apply_edits(source, result.edits) == result.text


def test_a_joined_line_break_is_an_adjustment(compress):
    [edit] = compress("It rained all day in the\nnorth.", ratio=1).edits
    assert (edit.kind, edit.source, edit.target) == ("adjustment", "\n", " ")


def test_only_the_prose_of_a_document_is_shortened(compress):
    page = "---\ntitle: A very old page\n---\n# Roads\n\n1. {0}\n\n```\n{1}\n```\n| {1} |\n|---|"
    result = compress(page.format(LONG, LONG), ratio=0.1)
    assert result.text == page.format(compress(LONG, ratio=0.01).text, LONG)


def test_a_text_without_prose_comes_back_unchanged(compress):
    text = f"```\n{LONG}\n```"
    result = compress(text, ratio=0.5, nbest=3)
    assert (result.text, result.met, result.edits) == (text, False, [])


def test_a_quotation_over_several_sentences_is_not_reworded(compress):
    quotation = f'"We are very happy. {LONG} It was a really good day,"'
    assert quotation in compress(f"{quotation} the old mayor said on Monday.", ratio=0.3).text


def test_code_that_comes_to_open_a_sentence_keeps_its_case(every_output):
    assert "`ls` lists the files." in every_output("However, `ls` lists the files.")
