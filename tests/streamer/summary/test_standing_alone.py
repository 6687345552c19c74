import pytest

FLOOD = "A storm flooded the harbour district of Port Ellis on Monday."


@pytest.mark.parametrize(
    "stray",
    [
        "The Ellis Echo is your number one source for island news.",
        "We use cookies to give you the best experience.",
        "Mary Holt contributed reporting.",
        '"The water came through the door in minutes."',
        '"It was awful. The water came through the door in minutes. Nothing is left," a man said.',
        "I have never seen the water so high in the harbour.",
    ],
)
def test_boilerplate_and_speech_without_a_speaker_are_left_out(summarize, stray):
    assert summarize(f"{stray} {FLOOD}", FLOOD).text == FLOOD


def test_a_quotation_with_its_speaker_may_stay(summarize):
    quotation = '"The water came through the door in minutes," said Mary Holt, a baker.'
    assert "came through the door" in summarize(f"{FLOOD} {quotation}", FLOOD).text


@pytest.mark.parametrize("noun", ["company", "firm", "carmaker"])
@pytest.mark.parametrize("max_words", [12, 100])
def test_the_company_never_comes_before_its_name(summarize, noun, max_words):
    cuts = f"The {noun} will cut 900 jobs at its factories."
    reports = [f"Veldt Motors had a poor year. {cuts}", cuts, cuts]
    text = summarize(*reports, max_words=max_words).text
    assert text.startswith("Veldt Motors")
    assert (cuts in text) == (max_words == 100)


def test_the_company_may_open_if_no_report_names_it(summarize):
    text = "The company will cut 900 jobs."
    assert summarize(text, text).text == text


def test_a_pronoun_comes_only_after_the_sentence_that_it_leans_on(summarize):
    text = "Anna Berg opened the bridge on Monday. She promised a second one by the spring."
    assert summarize(text).text == text
    assert "She" not in summarize(text, max_words=8).text


def test_sentences_without_a_full_stop_are_kept_apart(summarize):
    result = summarize("The river flooded the old town", "Schools will stay closed until Friday")
    assert sorted(each.text for each in result.sentences) == [
        "Schools will stay closed until Friday.",
        "The river flooded the old town.",
    ]


@pytest.mark.parametrize("word", ["them", "that"])
def test_an_object_comes_only_after_the_sentence_that_it_leans_on(summarize, word):
    text = f"Ministers imposed new tariffs on steel and glass on Monday. Peru matched {word} today."
    assert summarize(text).text == text
    assert word not in summarize(text, max_words=6).text


def test_a_point_that_one_report_makes_twice_is_made_once(summarize):
    text = "The mayor resigned on Monday. The mayor has stepped down. Crowds cheered outside."
    assert len(summarize(text).sentences) == 2
