import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.text.tokens import _cut_with_spacy, locate_tokens, tokenize
from tests.corpus import sentences


@pytest.mark.parametrize(
    ("spellings", "tokens"),
    [
        (["don't", "DON’T", "do n't", "Do N’t"], "do n't"),
        (["Café", "cafe\u0301", "\ufeffcaf\u00adé"], "café"),
        (["new\u00a0york", "New  York", "new\tyork\n"], "new york"),
        (["“yes”", '"Yes"', "`` yes ''"], '" yes "'),
        (["(a)", "-LRB- a -rrb-"], "( a )"),
        (["U.S.", "u.s."], "u.s."),
        (["Mr. Li", "mr. li"], "mr. li"),
        (["the mass."], "the mass ."),
        (["long-term", "long - term"], "long - term"),
        (["cannot", "can not"], "can not"),
        (["$3.50, 12%"], "$ 3.50 , 12 %"),
        (["\x1b[31mred"], "[ 31mred"),
    ],
)
def test_spellings_of_one_phrase_give_the_same_tokens(spellings, tokens):
    assert {tokenize(each) for each in [*spellings, tokens]} == {tuple(tokens.split())}


@given(
    st.text(st.sampled_from("aAİﬁ…½²[—'’`\".-(,1 \n\u0301\u200b") | st.characters(codec="utf-8"))
)
def test_located_tokens_are_the_tokens_in_order(text):
    located = locate_tokens(text)
    assert tuple(token.form for token in located) == tokenize(text)
    assert all(token.form.split() == [token.form] for token in located)
    offsets = [offset for token in located for offset in (token.start, token.end)]
    assert offsets == sorted(offsets)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("spring.[4] town[5] fell,[6][7]", "spring . [ 4 ] town [ 5 ] fell , [ 6 ] [ 7 ]"),
        ("closed.Nobody came?Why 2010.The", "closed . nobody came ? why 2010 . the"),
        ("answer—“never”—and", 'answer — " never " — and'),
        ("wait--no (BNP)won cases,2 yes;no", "wait -- no ( bnp ) won cases , 2 yes ; no"),
        ("10⁶ harvest¹ m² 10⁻¹² 1½ Acme™", "10 ⁶ harvest ¹ m ² 10 ⁻¹² 1 ½ acme ™"),
        ("harbour\u200bwall \u200bnew\u200b\u200b", "harbour wall new"),
        ("great❤️day 🥰thanks 👍🏽", "great ❤ day 🥰 thanks 👍"),
        ("over.... so...what", "over .... so ... what"),
    ],
)
def test_words_are_parted_from_what_is_glued_to_them(text, tokens):
    assert tokenize(text) == tokenize(tokens) == tuple(tokens.split())


@pytest.mark.parametrize(
    "word",
    [
        "example.com",
        "ASP.NET",
        "pandas.DataFrame",
        "java.util.List",
        "ann.Lee@example.org",
        "https://example.org/a.Page?id=1,b",
        "1,200.50",
        "1990–1995",
    ],
)
def test_addresses_names_and_numbers_stay_whole(word):
    assert tokenize(word) == (word.lower(),)


def test_a_formula_is_the_same_with_subscripts():
    assert tokenize("CO₂") == tokenize("CO2") == ("co2",)


@pytest.mark.parametrize("ending", [".", "'s", ",", '.")', ").", "", "-12345,", ":10:30:59"])
def test_the_short_cuts_agree_with_spacy(ending):
    words = {word.lower() for each in sentences(300) for word in each.split() if word.isalpha()}
    for word in sorted(words | {"mr", "etc", "let", "it", "jan", "mass", "cannot", "ex-mr", "8"}):
        for chunk in (word + ending, f'("{word}{ending}'):
            assert tokenize(chunk) == _cut_with_spacy(chunk), chunk
