import textwrap

import pytest

from streamer.compression.length import count_words
from streamer.errors import InputError, LimitError
from streamer.text.limits import MAX_DOCUMENTS

REPORTS = [
    "The weather was mild. Zeroual announced early elections on Friday. "
    "Opposition parties welcomed the decision by Liamine Zeroual.",
    "ALGIERS (AFP) - Zeroual announced early elections. "
    "Opposition parties welcomed the decision by President Liamine Zeroual.",
    "Zeroual announced early elections in a speech. "
    "Algerian President Liamine Zeroual has governed for four years.",
]


def test_best_supported_point_comes_first_and_each_is_made_once(summarize):
    result = summarize(*REPORTS)
    assert [each.support for each in result.sentences] == [3, 2, 1, 1]
    assert result.text.count("announced early elections") == 1


def test_full_reference_comes_once_and_the_surname_after(summarize):
    text = summarize(*REPORTS).text
    assert text.startswith("Algerian President Liamine Zeroual announced")
    assert (text.count("Liamine"), text.count("President"), text.count("Zeroual")) == (1, 1, 3)


def test_each_sentence_names_its_source(summarize):
    sentences = summarize(*REPORTS).sentences
    assert sentences
    for sentence in sentences:
        assert sentence.source.text in REPORTS[sentence.source.document]
        assert sentence.source.translation is None


@pytest.mark.parametrize("max_words", [1, 5, 9, 14, 20])
def test_limit_holds(summarize, max_words):
    result = summarize(*REPORTS, max_words=max_words)
    assert result.words == count_words(result.text) <= max_words
    assert bool(result.text) != bool(result.warnings)


def test_sentence_is_compressed_to_fit(summarize):
    text = "The council, which met on Tuesday in the old town hall, approved the new budget."
    [sentence] = summarize(text, max_words=12).sentences
    assert sentence.compressed
    assert "approved" in sentence.text


def test_people_who_share_a_surname_keep_their_first_names(summarize):
    text = (
        "Bill Clinton praised Hillary Clinton on Monday. "
        "Large crowds of young voters later cheered Hillary Clinton in Ohio."
    )
    assert summarize(text).text.count("Hillary Clinton") == 2


@pytest.mark.parametrize(
    "text",
    [
        '"I trust President Barack Obama," said President Barack Obama\'s adviser.',
        "Police met Kate and Gerry McCann on Monday.",
    ],
)
def test_quotations_and_couples_are_left_alone(summarize, text):
    assert text in summarize(text, "Reporters followed doctor Gerry McCann to the airport.").text


def test_translated_documents_are_repaired_in_either_form(summarize):
    translations = {
        "a": ["The minister condemned the tendentious campaignings in the press."],
        "b": ["The minister condemned the malicious campaigns in the press."],
    }
    [sentence] = summarize(translations, {"translations": translations}).sentences
    assert (sentence.text, sentence.support) == (translations["b"][0], 2)


def test_two_other_documents_outvote_a_noun_phrase(summarize):
    text = summarize(
        "The special weapons of commission left Baghdad on Monday, ending talks and inspections.",
        "It seems the special weapons commission left Baghdad on Monday.",
        "It is said the special weapons commission left Baghdad, ending talks.",
    ).text
    assert text.startswith("The special weapons commission left Baghdad on Monday, ending")


def test_empty_document_is_skipped_with_a_warning(summarize):
    assert summarize("", REPORTS[0]).warnings == ["Document 1: The text is empty."]


def test_refusals_name_their_cause(summarize):
    with pytest.raises(InputError, match="no English text"):
        summarize()
    with pytest.raises(InputError, match="Document 2: The translations differ in length"):
        summarize(REPORTS[0], {"a": ["One.", "Two."], "b": ["One."]})
    with pytest.raises(LimitError, match=str(MAX_DOCUMENTS)):
        summarize(*REPORTS * MAX_DOCUMENTS)


def test_surname_under_another_title_is_not_given_a_first_name(summarize):
    text = summarize("Former President Clinton spoke in Ohio.", "Senator Hillary Clinton won.").text
    assert "Former President Clinton spoke" in text
    assert "Senator Hillary Clinton won" in text


@pytest.mark.parametrize(
    ("name", "later"),
    [
        ("Kim Jong Un", "Kim Jong Un"),
        ("Lee Hsien Loong", "Lee Hsien Loong"),
        ("Gabriel Garcia Marquez", "Gabriel Garcia Marquez"),
        ("Yao Ming", "Yao Ming"),
        ("George W. Bush", "Bush"),
        ("Angela Merkel", "Merkel"),
    ],
)
def test_name_is_shortened_only_to_a_certain_surname(summarize, name, later):
    text = f"President {name} sent a letter of greeting. {name} also tested a missile over the sea."
    assert f"greeting. {later} also tested" in summarize(text, text).text


def test_hyphenated_given_name_is_no_surname(summarize):
    [person] = summarize("President Ma Ying-jeou sent a letter of greeting.").people
    assert person.surname == "Ma Ying-jeou"


def test_tie_between_reports_does_not_change_a_rank(summarize):
    reports = [
        "Deputy Prime Minister Anna Berg resigned after a long dispute over taxes.",
        "Prime Minister Anna Berg opened a new bridge across the river on Monday.",
    ]
    for order in (reports, reports[::-1]):
        first = summarize(*order).sentences[0]
        assert first.text.removeprefix("One report says: ") == first.source.text


STORM = [
    "A storm flooded the harbour district of Port Ellis on Monday.",
    "Firefighters rescued twelve people from their homes.",
    "The council closed the coast road until Friday.",
    "Engineers said the sea wall had cracked in three places.",
    "Repairs will cost about four million pounds.",
]


@pytest.mark.parametrize(
    "text",
    [
        "[2] ".join(STORM),
        "¹ ".join(STORM),
        "[citation needed] ".join(STORM),
        "".join(STORM),
        textwrap.fill(" ".join(STORM), 50),
    ],
)
def test_footnotes_spaces_and_wrapped_lines_do_not_change_a_summary(summarize, text):
    clean = summarize(" ".join(STORM), max_words=25).text
    assert summarize(text, max_words=25).text == clean
    assert clean.startswith(STORM[0])


def test_a_name_that_a_dash_joins_to_another_is_no_dateline(summarize):
    text = "NATO–Russia talks broke down on Monday."
    assert summarize(text).text == summarize(f"BRUSSELS – {text}").text == text


def test_text_in_capitals_keeps_its_lead(summarize):
    assert summarize(" ".join(STORM).upper(), max_words=25).text.startswith(STORM[0].upper())


@pytest.mark.parametrize(
    ("sentences", "max_words"),
    [
        (
            [
                "The company will pay no tax on sales to the govt. if the order is placed "
                "before June.",
                "Its shares rose on the news.",
            ],
            15,
        ),
        (
            [
                "The Dept. of Transport closed the coast road on Monday after a storm.",
                "Repairs will cost about four million pounds.",
            ],
            100,
        ),
        (
            [
                "The firm will move its factory to the U.S.",
                "Workers at the old plant called a strike for next week.",
                "Talks resume on Friday.",
            ],
            10,
        ),
        (
            [
                "The ferry sank off the coast at dawn on Monday.",
                "40 people were saved by a passing trawler.",
                "3 of the crew are still missing.",
            ],
            12,
        ),
    ],
)
def test_a_summary_is_made_from_whole_single_sentences(summarize, sentences, max_words):
    text = " ".join(sentences)
    assert sentences[0] in [each.source.text for each in summarize(text).sentences]
    result = summarize(text, max_words=max_words)
    assert {each.source.text for each in result.sentences} <= set(sentences)
    assert "no tax" not in result.text or "if the order" in result.text


@pytest.mark.parametrize(
    "sentence",
    [
        "The Justice Department's lawyers withdrew the appeal.",
        "Several states sued the Trump administration over the rule.",
        "Farmers still want the Trump-era tariffs to end.",
    ],
)
def test_a_name_inside_the_name_of_a_thing_is_left_alone(summarize, sentence):
    other = "Reporters asked the Justice Department about a speech by President Donald Trump."
    for text in (f"{sentence} {other}", f"{other} {sentence}"):
        result = summarize(text)
        assert sentence in result.text
        assert [each.name for each in result.people] == ["Donald Trump"]


def test_an_adjective_before_a_title_is_not_taken_for_part_of_it(summarize):
    reports = [
        "Auditors tried to pry loose President Lind's tax returns on Monday.",
        "President Karl Lind flew to Oslo. President Karl Lind met the king.",
    ]
    assert "pry loose" in summarize(*reports).text
