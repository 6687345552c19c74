import pytest

from streamer.text.inflections import are_forms_of_one_word

FORMS = """
    profit/profits tax/taxes country/countries try/tried use/using stop/stopping buy/bought
    went/goes taken/took child/children woman/women large/larger good/better crisis/crises
"""
OTHER_WORDS = "teach/teacher profit/profitable buy/sell boss/bos is/i new/now country/county"


@pytest.mark.parametrize(("pairs", "expected"), [(FORMS, True), (OTHER_WORDS, False)])
def test_regular_and_irregular_forms_are_one_word_and_derived_words_are_not(pairs, expected):
    found = {pair: are_forms_of_one_word(*pair.split("/")) for pair in pairs.split()}
    assert found == dict.fromkeys(found, expected)
