import pytest

from streamer.text.english import foreign_words, is_english


@pytest.mark.parametrize(
    "text",
    [
        "Add the egg yolks and whisk.",
        "A fox ate the hen.",
        "We'll see.",
        "Thanks!",
        "Jean-Luc Mélenchon met François Hollande.",
        "Ask whether carbamazepine, clozapine or entacapone interact with it.",
        "See https://example.org/de/la/une for details.",
    ],
)
def test_english_passes(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "La séance est levée.",
        "Der Minister verurteilte die Kampagnen in der Presse.",
        "El gobierno aprobó la ley por mayoría.",
        "Vláda schválila nový zákon.",
        "Правительство приняло закон.",
        "大臣は非難した。",
    ],
)
def test_other_languages_fail(text):
    assert not is_english(text)


def test_tolerance_excuses_a_few_foreign_words_but_not_another_script():
    assert not is_english("Prices steigen überall.")
    assert is_english("Prices steigen überall.", tolerance=4)
    assert not is_english("大臣は非難した。", tolerance=100)


def test_names_are_not_foreign_words():
    assert foreign_words("Müller praised the böswilligen plan.") == {"böswilligen"}
