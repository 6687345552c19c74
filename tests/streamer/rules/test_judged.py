"""The `blend` score of a rule. Only clear cases are asserted, so that any sound judge passes."""

from math import cos, pi
from statistics import mean

import pytest

from streamer import IngestSettings, Store
from streamer.errors import InputError, LimitError
from streamer.rules.lines import parse_typed
from streamer.rules.score_files import score_grammar
from streamer.rules.scorer import score_rules
from streamer.settings import Model
from streamer.text.tokens import tokenize
from tests import reference
from tests.corpus import sentences

GOOD = ["approximately -> about", "nations -> countries", "the NN of NP -> NP 's NN"]
BAD = [
    "NP defeated NN -> NN defeated NP",
    "million -> billion",
    "january -> february",
    "is able to -> is unable to",
]


@pytest.fixture(scope="module", params=["empty", "speeches"])
def either_store(request, speeches_store):
    with Store(speeches_store if request.param == "speeches" else None) as opened:
        yield opened


@pytest.fixture(scope="module")
def store(speeches_store):
    with Store(speeches_store) as opened:
        yield opened


@pytest.mark.parametrize("rule", GOOD)
def test_a_good_rule_is_accepted(either_store, rule):
    found = either_store.rule(rule)
    assert (found.model, found.relation) == ("blend", "same")
    assert found.score == found.scores.blend > 0.7


@pytest.mark.parametrize("rule", BAD)
def test_a_rule_between_words_of_like_contexts_and_other_meanings_is_refused(either_store, rule):
    found = either_store.rule(rule)
    assert found.score < 0.15
    assert found.relation in ("opposite", "different")


@pytest.mark.parametrize(
    ("rule", "relation"),
    [
        ("dog -> animal", "broader"),
        ("animal -> dog", "narrower"),
        ("increase -> decrease", "opposite"),
        ("car -> banana", "different"),
    ],
)
def test_the_relation_says_what_the_target_is_to_the_source(store, rule, relation):
    assert store.rule(rule).relation == relation


def test_a_possessive_may_touch_its_gap(store):
    assert store.rule("the NN of NP -> NP's NN") == store.rule("the NN of NP -> NP 's NN")


def test_gaps_that_differ_between_the_sides_are_refused(store):
    with pytest.raises(InputError, match="on one side of the rule only"):
        store.rule("the NN of NP -> the JJ of VP")


@pytest.mark.parametrize(
    ("rule", "fitting", "unfitting"),
    [
        ("about -> approximately", "It costs about ten dollars.", "We talked about the war."),
        ("bank -> shore", "We sat on the bank of the river.", "She paid the cheque into her bank."),
        ("fired -> dismissed", "The manager fired two workers.", "The soldier fired two shots."),
    ],
)
def test_a_context_decides_the_sense(store, rule, fitting, unfitting):
    right, wrong = (store.rule(rule, context=context) for context in (fitting, unfitting))
    assert right.score > 0.5 > wrong.score
    assert wrong.contexts == [unfitting.lower()]


@pytest.mark.parametrize(
    ("context", "source", "right", "wrong"),
    [
        ("She bought a house.", "bought", "purchased", "purchasing"),
        ("Many countries have signed.", "countries", "nations", "nation"),
        ("France defeated the champions.", "NP1 defeated NP2", "NP1 beat NP2", "NP2 beat NP1"),
        ("We read the report of the committee.", "the NN of NP", "NP 's NN", "the NP of NN"),
    ],
)
def test_a_wrong_inflection_or_order_of_gaps_is_refused(store, context, source, right, wrong):
    good, bad = (store.rule(f"{source} -> {each}", context=context) for each in (right, wrong))
    assert good.score > 0.5 > bad.score
    assert good.contexts == [context.lower()]


@pytest.mark.parametrize(
    ("rule", "context"),
    [
        ("big -> large", "A bigger dog."),
        ("the NN of NP -> NP 's NN", "We read the report."),
        ("NP1 defeated NP2 -> NP1 beat NP2", "They were defeated."),
    ],
)
def test_a_context_without_the_source_is_refused(store, rule, context):
    with pytest.raises(InputError, match="does not hold the rule's source"):
        store.rule(rule, context=context)


def test_a_long_run_of_gaps_that_cannot_match_is_refused_without_trying_every_split(store):
    gaps = " ".join(f"[X,{index}]" for index in range(1, 61))
    context = "The old dog of the farm saw a cat in the barn, and " * 13
    with pytest.raises(InputError, match="does not hold"):
        store.rule(f"[X] ||| {gaps} quokka ||| quokka {gaps}", context=context)


def test_only_blend_reads_a_context(store):
    with pytest.raises(InputError, match="Only the blend model"):
        store.rule("big -> large", context="A big dog.", model="ngram")


def test_a_text_too_long_for_the_judge_is_refused(store):
    noise = "x1" * 501
    for rule, context in [(f"{noise} -> b", None), ("big -> large", f"{noise} big dog")]:
        with pytest.raises(LimitError, match="the judge takes 1,000"):
            store.rule(rule, context=context)
    assert store.rule("big -> large", context=f"{noise} {'and then ' * 5} a big dog").score > 0.5
    with pytest.raises(LimitError, match="201 tokens; the limit is 200"):
        store.rule("big -> large", context="big " * 201)
    assert store.rule(f"{noise} -> b", model="ngram").score is None


def test_the_paper_s_pairs_and_scores_stay_in_the_reply(tmp_path):
    texts = sentences(600)
    with Store(tmp_path, ingest=IngestSettings(syntax=True)) as store:
        store.add(texts)
        rule = "our great NN -> this good NN"
        judged, paper = store.rule(rule), store.rule(rule, model="ngram")
    listed = [[(p.source, p.target, p.scores) for p in each.pairs] for each in (judged, paper)]
    assert listed[0] == listed[1]
    assert judged.scores.model_copy(update={"blend": None}) == paper.scores
    assert (paper.relation, paper.contexts) == (None, [])
    contexts = reference.contexts(map(tokenize, texts))
    seen = [pair for pair in judged.pairs if pair.scores.ngram is not None]
    for pair in seen:
        a, b = (
            int(reference.signature(contexts[tokenize(s)]), 16) for s in (pair.source, pair.target)
        )
        assert pair.scores.ngram == pytest.approx(cos(pi * (a ^ b).bit_count() / 256))
    assert judged.scores.ngram == pytest.approx(mean(pair.scores.ngram for pair in seen))
    assert judged.scores.syntax == pytest.approx(mean(pair.scores.syntax for pair in seen))


def test_a_batch_a_grammar_and_a_request_get_the_same_score(store):
    expected = [store.rule(rule).score for rule in GOOD + BAD]
    rules, evidence = list(map(parse_typed, GOOD + BAD)), store.evidence()
    batch = [each.scores.blend for each in score_rules(rules, evidence, [Model.BLEND])]
    assert batch == pytest.approx(expected, abs=1e-3)
    kept = score_grammar(rules, evidence, [Model.BLEND], min_score=0.5)
    assert [float(line.partition("sim_blend=")[2]) for line in kept] == batch[: len(GOOD)]


def test_a_grammar_s_rule_that_is_too_long_for_the_judge_is_marked_and_the_rest_are_scored(store):
    rules = list(map(parse_typed, [f"{'x1' * 501} -> b", "nations -> countries"]))
    long, usual = score_grammar(rules, store.evidence(), [Model.NGRAM, Model.BLEND])
    assert long.endswith("sim_blend=0 sim_blend_missing=1")
    assert "missing" not in usual
