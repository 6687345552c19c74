import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamer.errors import InputError, LimitError
from streamer.rules.lines import parse_line, parse_typed, spell_target
from streamer.rules.pairs import phrase_pairs
from streamer.rules.rule import Gap, Rule


def test_ppdb_2_line():
    line = "[NP/NN] ||| the [JJ,1] ||| a [JJ,1] ||| -logp(e1|e2,LHS)=NA ||| 0-0 1-1 ||| Equivalence"
    gap = Gap("JJ", 1)
    rule = parse_line(line)
    assert rule == Rule(
        "NP/NN", ("the", gap), ("a", gap), "-logp(e1|e2,LHS)=NA", ((0, 0), (1, 1)), "Equivalence"
    )
    assert str(rule) == line


def test_joshua_line_has_unnamed_features_and_no_alignment():
    rule = parse_line("[NP+COMMA] ||| [,,1] [S\\NP,2] # ||| [S\\NP,2] [,,1] ||| 0 -0.0 9.1E-4 ")
    assert rule.source == (Gap(",", 1), Gap("S\\NP", 2), "#")
    assert (rule.features, rule.alignment) == ("0 -0.0 9.1E-4", None)


def test_links_that_ppdb_2_miscounted_are_set_aside():
    rule = parse_line("[NP] ||| it 's ||| it ||| PPDB2.0Score=3 ||| 0-0 1-0 2-0 ||| Equivalence")
    assert rule.alignment is None


def test_treebank_brackets_and_quotes():
    rule = parse_line("[PRN] ||| -lrb- `` ca n't '' [-RRB-,1] ||| [-RRB-,1] ||| a=1")
    assert rule.source == ("(", '"', "ca", "n't", '"', Gap("-RRB-", 1))


def test_the_alignment_follows_words_that_our_tokeniser_cuts():
    rule = parse_line("[NP] ||| ill-treatment here ||| abuse here ||| a=1 ||| 0-0 1-1")
    assert rule.source == ("ill", "-", "treatment", "here")
    assert rule.alignment == ((0, 0), (1, 0), (2, 0), (3, 1))


@pytest.mark.parametrize(
    "text",
    [
        "[X] ||| one [JJ,1] instance of [NP,2] ||| a [JJ,1] case of [NP,2]",
        "One [JJ] instance of [NP]|||a [JJ] case of [NP]",
        "one [jj, 1] instance of [NP,2] => a [JJ,1] case of [np,2]",
        "one JJ instance of NP -> a JJ case of NP",
        "one JJ instance of NP→a JJ case of NP",
    ],
)
def test_typed_rules(text):
    adjective, noun_phrase = Gap("JJ", 1), Gap("NP", 2)
    assert parse_typed(text) == Rule(
        "X",
        ("one", adjective, "instance", "of", noun_phrase),
        ("a", adjective, "case", "of", noun_phrase),
    )


def test_a_bare_label_alone_is_a_gap():
    assert parse_typed("NP -> NP too").source == (Gap("NP", 1),)


def test_a_bare_label_on_one_side_is_a_word():
    assert parse_typed("the VP -> the vice president").source == ("the", "vp")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a source and a target"),
        ("the NP of JJ -> the NP", r"\[JJ,2\] is on one side"),
        ("just words", "a source and a target"),
        ("[NP] ||| a", "a source and a target"),
        ("NP ||| a ||| b", "starts with a label"),
        ("[NP] |||  ||| b", "no source"),
        ("a ||| \u200b", "no target"),
        ("[NP] ||| [NN,1] ||| [NN,2]", r"\[NN,1\] is on one side"),
        ("[NP] ||| [NN,1] [NN,1] ||| [NN,1]", "same number"),
        ("[NP] ||| a ||| b ||| f=1 ||| 0-1", "0-1 points past"),
        ("[NP] ||| a ||| b ||| f=1 ||| ²-0", "links like"),
        ("[NP] ||| a ||| b ||| f=1 ||| 0-" + "9" * 50, "links like"),
        ("[NP] ||| a ||| b ||| f=1 ||| 0-0 ||| Equivalence ||| more", "six fields"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_typed(text)


@pytest.mark.parametrize("side", ["a " * 101, "a-b " * 34, "a " * 400_000])
def test_a_long_side_is_refused(side):
    with pytest.raises(LimitError, match="100 tokens"):
        parse_typed(f"{side} ||| b")


def test_a_long_alignment_is_refused():
    with pytest.raises(LimitError, match="400 links"):
        parse_line(f"[X] ||| {'a-' * 20}a ||| {'b-' * 21}b ||| f=1 ||| 0-0")


@pytest.mark.parametrize(
    "line",
    [
        "[,,1]|||[,,1]\x85",
        "0 [NP,100] [NP,1] ||| [NP,100][NP,1]0",
        "[NP,0] [NP] ||| [NP,0][NP]",
        "[NP,999] [NP] ||| [NP] [NP,999]",
        "[X] ||| [np, 1]a->|||-> a [np, 1] |||  ||| 0-1 1-0",
    ],
)
def test_unusual_gaps_that_fuzzing_found_are_spelled_as_one_symbol(line):
    rule = parse_line("[X] ||| " + line.removeprefix("[X] |||"))
    assert [each.startswith("[") for each in spell_target(rule)] == [
        isinstance(symbol, Gap) for symbol in rule.target
    ]


PIECES = [
    *"[],|- a1=\t'²ß\u200b",
    " ||| ",
    "[NP]",
    "[NP,1]",
    "[X] ||| ",
    "0-0",
    "->",
    "NP",
    "-lsb-",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_any_text_is_a_usable_rule_or_a_clear_error(text):
    try:
        rule = parse_typed(text)
    except InputError:
        return
    assert all(source and target for source, target in phrase_pairs(rule))
    if not rule.features:
        assert len(spell_target(rule)) == len(rule.target)
