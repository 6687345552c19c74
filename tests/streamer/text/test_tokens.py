import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.text.sentences import split_sentences
from streamer.text.tokens import locate_tokens, tokenize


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


@given(st.text(st.sampled_from("aİﬁ…½'’`\".-(,1 \n\u0301\u200b") | st.characters(codec="utf-8")))
def test_located_tokens_are_the_tokens_in_order(text):
    located = locate_tokens(text)
    assert tuple(token.form for token in located) == tokenize(text)
    assert all(token.form.split() == [token.form] for token in located)
    offsets = [offset for token in located for offset in (token.start, token.end)]
    assert offsets == sorted(offsets)


@pytest.mark.parametrize(
    "sentences",
    [
        ["It rained.", "We left!", "Why?"],
        ["it rained.", "we left."],
        ["Dr. Li met J. K. Roy in the U.S. on Jan. 5, e.g. at No. 10."],
        ['"Why?" he asked.', 'She said "No."', "(Then she left.)", "It was late."],
        ["Wait... what is 3.5 times two?"],
    ],
)
def test_sentences_are_split(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_line_ends_a_sentence():
    assert split_sentences("A title\r\n\r\nThe text\u2028More") == ["A title", "The text", "More"]
