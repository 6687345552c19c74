from statistics import mode

import pytest

from streamer.errors import LimitError
from streamer.models.toolkit import Toolkit
from streamer.records import Scores
from streamer.rules import answers
from streamer.rules.lines import parse_line
from streamer.rules.request import RuleRequest
from streamer.rules.score_files import align_grammar, score_grammar
from streamer.rules.scorer import score_rules
from streamer.settings import Model
from streamer.similarity.answers import similarity
from streamer.similarity.evidence import Evidence
from streamer.similarity.request import SimilarityRequest
from streamer.store import Store
from streamer.text.tokens import tokenize

TEXTS = [
    "We saw one clear instance of fraud.",
    "We saw a clear case of fraud.",
    "That was a case in point.",
    "Big dogs often chase small cats.",
    "Large dogs often chase small cats.",
    "Big hounds often hunt small kittens.",
    "Big dogs frequently chase tiny cats.",
]
NGRAM = [Model.NGRAM]


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("rules") / "store") as store:
        store.add(TEXTS)
        yield store.evidence()


def ask(text, evidence):
    [result] = answers.rule([RuleRequest(rule=text, model=Model.NGRAM)], evidence, Toolkit())
    return result


def test_the_score_is_the_mean_of_the_pairs_with_evidence(evidence):
    result = ask("one JJ instance of NP zebra -> a JJ case of NP cats", evidence)
    *seen, unseen = result.pairs
    assert (unseen.source, unseen.has_evidence, unseen.scores.ngram) == ("zebra", False, None)
    direct = evidence.scores([(tokenize(pair.source), tokenize(pair.target)) for pair in seen])
    assert [pair.scores for pair in seen] == direct
    assert result.score == pytest.approx(sum(each.ngram for each in direct) / 4)
    assert result.source[1] == "[JJ,1]"
    assert not result.alignment_given


def test_a_given_alignment_is_used(evidence):
    result = ask("[NP] ||| big dogs ||| hounds large ||| a=1 ||| 0-1 1-0", evidence)
    assert result.alignment_given
    assert ("big", "large") in [(pair.source, pair.target) for pair in result.pairs]


def test_no_evidence_is_none(evidence):
    assert ask("big -> large", Evidence()).scores == Scores()
    assert ask("[NP] [VP] -> [VP] [NP]", evidence).score is None


def test_a_batch_equals_one_by_one(evidence):
    rules = list(map(parse_line, ["big dogs ||| large hounds", "big ||| large", "x ||| y"]))
    assert score_rules(rules, evidence) == [score_rules([rule], evidence)[0] for rule in rules]


def test_long_phrases_with_no_word_in_common(evidence):
    def score(a, b):
        [result] = similarity([SimilarityRequest(a=a, b=b)], evidence, Toolkit())
        return result if isinstance(result, LimitError) else result.scores.ngram

    a, alike = "big dogs often chase small cats", "large hounds frequently hunt tiny kittens"
    unlike = "we saw one clear instance of fraud"
    assert score(a, alike) == pytest.approx(score(alike, a))
    assert score(a, alike) > score(a, unlike) + 0.3
    assert score(a, a) == pytest.approx(1)
    assert isinstance(score(a * 30, a), LimitError)


def test_scoring_a_grammar_adds_to_each_line_and_replaces_old_scores(evidence):
    lines = [
        "[NN] ||| Cats ||| cats ||| p(e|f)=1 ||| 0-0 ||| Equivalence",
        "[X] ||| -lrb- zebra ||| okapi ||| 0 -0.0",
        "of [NP] ||| of [NP]",
    ]
    scored = list(score_grammar(map(parse_line, lines), evidence, NGRAM))
    assert scored == [
        "[NN] ||| Cats ||| cats ||| p(e|f)=1 sim_ngram=1.00000 ||| 0-0 ||| Equivalence",
        "[X] ||| -lrb- zebra ||| okapi ||| 0 -0.0 sim_ngram=0 sim_ngram_missing=1",
        "[X] ||| of [NP,1] ||| of [NP,1] ||| sim_ngram=1.00000",
    ]
    assert list(score_grammar(map(parse_line, scored), evidence, NGRAM)) == scored


def test_aligning_a_grammar_learns_from_its_other_rules():
    lines = [
        *["big ||| large", "dogs ||| hounds", "cats ||| kittens"] * 100,
        *["big wild cats ||| kittens feral large", "red wild dogs ||| hounds feral ruby"] * 100,
        "[NP] ||| big [JJ,1] dogs ||| hounds [JJ,1] large ||| a=1",
        "[NP] ||| big dogs ||| large hounds ||| a=1 ||| 0-1",
        "basically |||",
    ]
    # eflomal samples without a seed, and about one run in a hundred goes astray.
    runs = [list(align_grammar(map(parse_line, lines)))[-3:] for _ in range(7)]
    assert mode(crossed.line for crossed, _, _ in runs).endswith("||| a=1 ||| 0-2 1-1 2-0")
    _, given, deletion = runs[0]
    assert given.alignment == ((0, 1),)
    assert deletion.target == ()
