"""A reply gives the true reason for a length that is not met, and notes what it could not do."""

import pytest

FRENCH = "Le gouvernement a annoncé hier une nouvelle réforme des retraites."
NOT_ENGLISH = "The text is not in English, which is all that compress can shorten."
UNSAFE = "The shortest safe output has {}. More cuts would risk a broken or misleading sentence{}."
LOSSLESS = "The shortest output that loses nothing has 3 words, not 1."


@pytest.mark.parametrize(
    ("text", "fields", "reason"),
    [
        ("It rained.", {"max_words": 2}, None),
        ("It rained.", {}, None),
        ("It rained.", {"max_words": 1}, UNSAFE.format("2 words, not 1", "")),
        ("It rained.", {"max_chars": 4}, UNSAFE.format("10 characters, not 4", "")),
        ("Hello", {"ratio": 0.5}, UNSAFE.format("1 word, not 0", "")),
        ("Old dogs bark.", {"max_words": 1, "lossless": True}, LOSSLESS),
        (
            "Old dogs bark.",
            {"max_words": 1, "lossless": True, "keep": ["dogs"]},
            f"{LOSSLESS} More cuts would drop detail, or take words that must be kept.",
        ),
        (
            "Old dogs bark.",
            {"max_words": 1, "keep": ["old dogs"]},
            UNSAFE.format("3 words, not 1", ", or take words that must be kept"),
        ),
        (
            "Run `ls -l`.",
            {"max_words": 1},
            UNSAFE.format("3 words, not 1", ", or change a quotation or markup"),
        ),
        (
            f"It rained. {FRENCH}",
            {"max_words": 1},
            UNSAFE.format("12 words, not 1", ", or change a sentence that is not in English"),
        ),
        pytest.param(
            f"The old {'xq7zk9vw3j ' * 90}is here.",
            {"max_words": 1},
            UNSAFE.format("94 words, not 1", ", or change a sentence that is too long to check"),
            id="too many word pieces",
        ),
        (FRENCH, {"ratio": 0.5}, NOT_ENGLISH),
        (FRENCH, {}, NOT_ENGLISH),
        (FRENCH, {"ratio": 1}, None),
        (
            "```\nprint the old file\n```",
            {"max_words": 1},
            "The text has 4 words, not 1, and is all code or markup, which is never changed.",
        ),
    ],
)
def test_the_reason_names_what_stood_in_the_way(compress, text, fields, reason):
    result = compress(text, **fields)
    assert (result.reason, result.met, result.notes) == (reason, reason is None, [])


def test_a_phrase_to_keep_that_is_not_in_the_text_is_noted(compress):
    note = "'rain', to be kept, is not in the text."
    met = compress("It rained.", keep=["rain", "IT  Rained", "rain", " "])
    assert (met.met, met.reason, met.notes) == (True, None, [note])
    missed = compress("It rained.", keep=["rain", ""], max_words=1)
    assert missed.reason == f"{UNSAFE.format('2 words, not 1', '')} {note}"


def test_a_phrase_to_keep_may_run_over_two_sentences(compress):
    text, phrase = "We left the house on Monday. Big dogs ran in the park.", "on Monday. Big dogs"
    assert phrase not in compress(text, max_words=1).text
    result = compress(text, max_words=1, keep=[phrase])
    assert phrase in result.text
    assert result.notes == []


@pytest.mark.parametrize(
    ("source", "target", "text", "objection"),
    [
        ("did not", "did", "We did not win.", "drop 'not' and keep what depends on it"),
        ("is quite", "is not", "It is quite good.", "change a negation or a number"),
        ("new york", "town", "We flew to New York.", "change a name"),
        ("long", "big", "We need a long-term plan.", "split a word, a name or a number"),
        ("lowered", "raised", "We lowered it.", "replace a word with its opposite"),
        ("may be", "is", "The plan may be good.", "drop a hedge or a condition"),
        ("( old", "old", "The (old) car left.", "break a pair of brackets or quotation marks"),
        ("all of", "all", 'Type "all of it".', "change markup, a quotation or words to keep"),
    ],
)
def test_a_users_rule_that_is_refused_is_noted_once(with_rules, source, target, text, objection):
    compress, twice = with_rules(f"{source}\t{target}"), f"{text} {text}"
    note = f"The rule [X] ||| {source} ||| {target} was not used: it would {objection}."
    result = compress(twice)
    assert (result.text, result.notes) == (twice, [note])
    assert compress(text, max_words=1).reason.endswith(note)


def test_a_refused_rule_of_an_extracted_grammar_is_not_noted(with_rules):
    result = with_rules("[X] ||| did not ||| did ||| p(e|f)=0.1")("We did not win.")
    assert (result.text, result.notes) == ("We did not win.", [])
