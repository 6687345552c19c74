import pytest

from streamer import EngineSettings, Store
from streamer.compression.compressor import Compressor
from streamer.compression.style import Style
from streamer.rules.grammar.grammar import Grammar
from streamer.similarity.evidence import Evidence


@pytest.mark.parametrize(
    ("rules", "text", "length", "expected"),
    [
        (["automobile\tcar"], "We bought an automobile.", {"max_chars": 16}, "We bought a car."),
        (["in order to\tto"], "In order to win, we ran.", {"max_words": 4}, "To win, we ran."),
        (["do not\tdon't"], "We do not care.", {"max_words": 3}, "We don't care."),
        (["per cent\t%"], "Prices rose 5 per cent.", {"max_words": 3}, "Prices rose 5%."),
        (["January\tJan."], "On January 5 we won.", {"max_chars": 17}, "On Jan. 5 we won."),
        (
            [],
            "It is raining and we will not go.",
            {"max_words": 6},
            "It's raining and we won't go.",
        ),
        (
            ["World Health Organization\tWHO"],
            "We asked the World Health Organization.",
            {"max_words": 4},
            "We asked the WHO.",
        ),
        (
            ["[VP] ||| took [NP,1] into account ||| considered [NP,1]"],
            "We took the cost into account.",
            {"max_words": 4},
            "We considered the cost.",
        ),
        (
            ["[NP] ||| the [NN,1] of [NP,2] ||| [NP,2] 's [NN,1]"],
            "The decision of the court surprised us.",
            {"max_words": 5},
            "The court's decision surprised us.",
        ),
        (
            ["[NP] ||| the [NN,1] of [NP,2] ||| [NP,2] 's [NN,1]", "[X] ||| law court ||| court"],
            "The decision of the law court surprised us.",
            {"max_words": 5},
            "The court's decision surprised us.",
        ),
    ],
)
def test_lexical_phrasal_gapped_and_reordering_rules_apply(
    with_rules, rules, text, length, expected
):
    result = with_rules(*rules)(text, **length)
    assert (result.text, result.met) == (expected, True)


def test_a_verb_that_nothing_follows_is_not_contracted(every_output):
    outputs = every_output("We know how good it is now and how tall they are today.")
    assert not any("'" in each for each in outputs)
    assert any("it's" in each for each in every_output("We know it is good now."))


def test_a_program_may_name_its_rules_by_a_string(tmp_path):
    (tmp_path / "rules.csv").write_text("big dog,hound")
    with Store(engine=EngineSettings(grammar=[str(tmp_path / "rules.csv")])) as store:
        assert store.compress("We saw a big dog.", max_words=4).text == "We saw a hound."


def test_a_rule_needs_its_label_to_fit(with_rules):
    compress = with_rules("[VBD] ||| purchased ||| bought")
    assert compress("We purchased it.", max_chars=13).text == "We bought it."
    assert not compress("It has been purchased.", max_chars=19).met


def test_an_edit_gives_its_place_and_its_rule(with_rules):
    [edit] = with_rules("in order to\tto")("We ran in order to win.", max_words=4).edits
    assert (edit.kind, edit.start) == ("paraphrase", 7)
    assert (edit.source, edit.target) == ("in order to", "to")
    assert edit.rule == "[X] ||| in order to ||| to"


def test_streaming_more_text_changes_which_paraphrase_is_picked(with_rules, tmp_path):
    compress = with_rules("took a look at\tviewed", "took a look at\tchecked")
    text = "They took a look at the engine."
    first = compress(text, max_words=4).text
    [rival] = {"viewed", "checked"} - set(first.split())
    with Store(tmp_path / "store") as store:
        uses = [(who, what) for who in ("They", "We", "She") for what in ("engine", "roof", "map")]
        for verb in (rival, "took a look at"):
            store.add([f"{who} {verb} the {what}." for who, what in uses] * 20)
        result = compress(text, store.evidence(), max_words=4)
    assert result.text == f"They {rival} the engine."
    assert result.edits[0].scores.ngram > 0.9


@pytest.mark.parametrize("text", ["Thank you", "Thank you.", "Thank you kindly. We left."])
@pytest.mark.parametrize("length", [{}, {"max_chars": 1}])
def test_rules_never_delete_a_whole_sentence(with_rules, text, length):
    compress = with_rules("[X] ||| thank you ||| ", "[X] ||| kindly ||| ")
    result = compress(text, nbest=5, **length)
    for output in (result, *result.alternatives):
        assert output.text.startswith(("Thank you", "Kindly"))


def test_a_crowd_of_pivoted_rules_does_not_hide_the_likely_one(toolkit, tmp_path):
    text = "The committee finally decided to purchase several automobiles yesterday."
    crowd = [
        f"[X] ||| {source} ||| {target} ||| p(e|f)=9"
        for source in ("committee", "finally", "decided", "purchase", "several", "yesterday")
        for target in ("fish", "blue", "sing", "under", "moon", "eat", "soft", "hill")
    ]
    likely = "[X] ||| automobiles ||| cars ||| p(e|f)=0.1"
    (tmp_path / "rules.txt").write_text("\n".join([*crowd, likely]))
    compressor = Compressor(toolkit)
    compressor.grammar = Grammar.open([tmp_path / "rules.txt"], default=False)
    [problem] = compressor.propose(compressor.parse([text]), Style.CONCISE, Evidence())
    rules = [option.rule for option in problem.options if option.paraphrase]
    assert len(rules) == 20
    assert "[X] ||| automobiles ||| cars" in rules
