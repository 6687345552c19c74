"""A "that" or a "who" stays where its clause would read differently without it."""

import pytest

NEEDED = [
    ("Prosecutors said that during shareholder meetings Mr Ebbers lied.", "said during"),
    ("They will say that in the past year more than 2,600 orders were issued.", "say in"),
]


@pytest.mark.parametrize(("text", "wrong"), NEEDED)
def test_a_needed_opener_stays_though_the_judge_would_let_it_go(compress, monkeypatch, text, wrong):
    def is_offered():
        result = compress(text, nbest=20)
        return any(wrong in each.text for each in (result, *result.alternatives))

    assert not is_offered()
    monkeypatch.setattr("streamer.compression.facts.needed_opener", lambda *_: None)
    assert is_offered()


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Prosecutors said that Mr Ebbers lied during shareholder meetings.", "said Mr Ebbers"),
        ("Please note that in May the office will close.", "In May the office"),
        ("We left due to the fact that in May it rained.", "because in May"),
    ],
)
def test_other_openers_still_go(compress, text, kept):
    assert kept in compress(text).text


@pytest.mark.parametrize(
    ("text", "may_go"),
    [
        ("Mr Valentine, who was born in Ohio, agreed.", True),
        ("Mr Valentine, who was born in Ohio but grew up in Argentina, agreed.", False),
        ("Ann beat a player who was handed a bye.", True),
        ("Ann is ready for her match with Bea, who was handed a bye.", False),
    ],
)
def test_a_clause_shrinks_to_a_participle_only_if_it_reads_the_same(with_rules, text, may_go):
    output = with_rules("[X] ||| who was [VBN,1] ||| [VBN,1]")(text).text
    assert output == (text.replace("who was ", "") if may_go else text)


def test_a_rule_that_brings_its_own_verb_is_refused_too(with_rules):
    compress = with_rules("made the claim that\tclaimed")
    assert compress("She made the claim that he lied.").text == "She claimed he lied."
    result = compress(text := "She made the claim that in May he lied.")
    assert result.text == text
    assert "would drop 'that'" in result.notes[0]
