import textwrap
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.text import boundaries, wrapping
from streamer.text.prose import Prose
from streamer.text.sentences import locate_sentences, split_sentences
from streamer.text.tokens import TOKENIZER, tokenize
from tests.streamer.text.test_prose import PARAGRAPH
from training.manifest import sha256

# A bar marks each boundary.
TEXTS = {
    "plain": "It rained.| We left!| Why?",
    "lower case": "it rained.| we left.",
    "capitals": "MR. SMITH WENT TO THE U.S. EMBASSY ON JAN. 5 WITH DR. JONES.| HE LEFT.",
    "tokenised": "the cat sat .| the dog ran .",
    "known abbreviations": "Dr. Li met J. K. Roy in the U.S. on Jan. 5, e.g. at No. 10.",
    "unknown abbreviation": "It pays no tax on sales to the govt. if it orders now.| Shares rose.",
    "unknown abbreviations": "Ship it to the whse. before the mtg. starts.",
    "abbreviated name": "The Dept. of Transport closed the road.| Repairs will be dear.",
    "unknown titles": "Lt. Col. Dan Reeve and Ald. Burke met Abp. Tutu.",
    "initials before a name": "He joined the U.S. Marines and then the U.S. Forest Service.",
    "initials at the end": "The firm will move to the U.S.| Workers at the old plant struck.",
    "time at the end": "The talks ended at 4 p.m.| Nobody spoke.",
    "time before a day": "It starts at 9 a.m. Monday in Room 4.",
    "letter at the end": "Take vitamin C.| It helps.",
    "digits": "The ship sank at dawn.| 40 people were saved.| 3 are missing.| $4 million was lost.",
    "emoji first": "We won the cup.| 🎉 Thanks to all who came.",
    "emoji last": "We won the cup 🎉| Thanks to all who came.",
    "emoji inside": "I ❤️ New York in the spring.",
    "footnotes": "The mill closed in spring.[4]| The town[5] shrank.[6][7]| It died.¹| Few cared.",
    "spaced footnote": "It ended in May. [3]| The next began.[citation needed]| It failed.",
    "missing spaces": "The mill closed.|Nobody came back.|He left Paris in 2010.|The end.",
    "missing space in a name": "Ask Mrs.Jones about it.",
    "names in code": "Make sure that limits.Timeout is set.| We use strings.Split on each row.",
    "space of no width": "The wall cracked.\u200b|Nobody saw it.",
    "list": "Open the box.| 1. Open the valve.| 2. Wait a minute.",
    "list after a colon": "Steps: 1. Mix the flour.| 2. Add water.| 3. Bake.",
    "long ellipsis": "It was over....| We went home.",
    "ellipsis inside": "Wait... what is 3.5 times two?",
    "spaced dots": "I waited . . . and waited.| He paused. . . .| Then he spoke.",
    "quotations": '"Why?" he asked.| She said "No."| (Then she left.)| It was late.',
    "addresses": "See http://a.com/x.html.| Visit https://a.com/x for Windows builds.",
    "log line": "2024-01-05 10:00:01 ERROR Connection to 10.0.0.1 failed: Timeout after 30 s",
}


@pytest.mark.parametrize("kind", TEXTS)
def test_sentences_are_split(kind):
    expected = [each.strip() for each in TEXTS[kind].split("|")]
    text = TEXTS[kind].replace("|", "")
    assert split_sentences(text) == expected
    assert [each.text for each in Prose(text).sentences()] == expected


def test_a_list_keeps_its_numbers_with_their_items():
    items = ["1. Open the valve.", "2. Wait a minute."]
    assert split_sentences(" ".join(items)) == items


def test_a_line_ends_a_sentence():
    assert split_sentences("A title\r\n\r\nThe text\u2028More") == ["A title", "The text", "More"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("margin", ["", "    "])
def test_wrapped_lines_do_not_end_a_sentence(newline, margin):
    expected = ["A title", *split_sentences(PARAGRAPH), "- a pen", "- some ink"]
    assert len(expected) == 6
    for width in range(30, 121):
        lines = textwrap.wrap(PARAGRAPH, width, initial_indent=margin, subsequent_indent=margin)
        text = newline.join(["A title", "", *lines, "", "- a pen", "- some ink"])
        assert split_sentences(text) == expected, width


def test_the_quick_way_to_join_a_paragraph_agrees_with_the_careful_one():
    random, quick = Random(0), 0
    odd = [
        "-",
        "well-",
        "thus—",
        "(UN)",
        "(A)",
        "$5",
        "1,000",
        "1.",
        "ii)",
        "a.",
        "Note:",
        ">",
        "<br>",
        "\n",
        "\n\n",
        "12 --> 13",
        "x" * 50,
    ]
    for _ in range(2_000):
        words = PARAGRAPH.split()
        for _ in range(random.randrange(6)):
            words.insert(random.randrange(len(words) + 1), random.choice(odd))
        lines = textwrap.wrap(" ".join(words), random.randint(20, 140), replace_whitespace=False)
        text = random.choice(["\n", "\r\n"]).join(lines)
        assert wrapping.unwrap(text) == wrapping._joined(text)
        quick += bool(wrapping._joined_at_once(text))
    assert quick > 200


LINES = st.lists(st.sampled_from(" ".join(TEXTS.values()).replace("|", "").split()), max_size=8)


@given(st.lists(LINES.map(" ".join), max_size=5))
def test_a_line_is_split_alike_whatever_stands_around_it(lines):
    text = "\n".join(lines)
    alone = [line[place] for line in lines for place in locate_sentences(line)]
    assert [text[place] for place in locate_sentences(text)] == alone


@given(st.text(st.sampled_from('abAB1.?"[]² \n\u200b\xad🎉') | st.characters(codec="utf-8")))
def test_the_sentences_hold_all_the_tokens(text):
    sentences = [tokenize(text[place]) for place in locate_sentences(text)]
    assert all(sentences)
    assert sum(sentences, ()) == tokenize(text)


def test_gaps_are_scored_alike_in_blocks_of_any_size(monkeypatch):
    text = " ".join(TEXTS.values()).replace("|", "")
    whole = split_sentences(text)
    monkeypatch.setattr(boundaries, "_GAPS_AT_ONCE", 3)
    assert split_sentences(text) == whole


def test_the_tokenisers_version_names_this_boundary_model():
    """Stores count by sentence, so a model that is trained again needs a new version."""
    assert (TOKENIZER, sha256(boundaries.SHIPPED_MODEL)[:16]) == ("spacy-3.8/2", "d5af8cbb9f5d2b62")
