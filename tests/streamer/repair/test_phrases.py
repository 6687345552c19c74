import math

import pytest

from streamer import Store
from streamer.models.language_model.model import LanguageModel
from streamer.repair.consensus import Consensus
from streamer.repair.documents import read_documents
from streamer.repair.facts import is_faithful
from streamer.repair.fluency import Fluency
from streamer.repair.phrases.alignment import align, corefer_across_documents
from streamer.repair.phrases.fit import as_written_in
from streamer.repair.phrases.options import noun_phrase_choices
from streamer.repair.phrases.selection import ConsensusSelector, MutualInformation
from streamer.text.parsed import Sentence
from streamer.text.tokens import tokenize


@pytest.fixture
def pairs(parser):
    def find(method, *texts):
        one, other = map(Sentence, texts, parser.parse(texts))
        return {one.written(a): other.written(b) for a, b in method(one, other).items()}

    return find


def test_aligned_brackets_pair_phrases_joined_by_of(pairs):
    assert pairs(
        align,
        "They condemned the malicious campaigns of the press in the city.",
        "They condemned the tendentious campaigns of some newspapers in the town.",
    ) == {
        "the malicious campaigns of the press": "the tendentious campaigns of some newspapers",
        "the city": "the town",
    }


def test_moved_phrases_are_found_by_their_words(pairs):
    assert pairs(
        align,
        "The angry farmers blocked the main road.",
        "The main highway road was blocked by angry farmers.",
    ) == {"The angry farmers": "angry farmers", "the main road": "The main highway road"}


def test_across_documents_takes_two_telling_words_and_f_of_six_tenths(pairs):
    assert pairs(
        corefer_across_documents,
        "The special weapons commission left the city.",
        "The weapons commission praised the city.",
    ) == {"The special weapons commission": "The weapons commission"}


def choices_of(documents, evidence):
    fluency = Fluency(LanguageModel(), evidence)
    return noun_phrase_choices(Consensus(documents, fluency).draft(0, 0, "a")), fluency


def test_mutual_information_is_the_papers_mean_over_bigrams(parser):
    documents = read_documents([{"a": ["The red car stopped."], "b": ["The car stopped."]}], parser)
    choices, _ = choices_of(documents, Store().evidence())
    [scores] = MutualInformation(documents).score(choices)
    assert scores["the", "car"] == pytest.approx(math.log((1 / 9) / (2 / 9 * 2 / 9)))
    assert scores["the", "red", "car"] == pytest.approx(math.log((1 / 9) / (2 / 9 * 1 / 9)))


def test_selector_favours_the_wording_that_the_stream_uses(parser, tmp_path):
    given = {"a": ["They mended the flood barrier."], "b": ["They mended the flood gate."]}
    documents = read_documents([given], parser)

    def gain(store):
        choices, fluency = choices_of(documents, store.evidence())
        [scores] = ConsensusSelector(documents, fluency).score(choices)
        return scores["the", "flood", "gate"] - scores["the", "flood", "barrier"]

    with Store(tmp_path / "store") as store:
        store.add([f"They shut the flood gate on day {day}." for day in range(200)])
        assert gain(store) > gain(Store())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("answers", "no answers"),
        ("no answers", "answers"),
        ("12 soldiers", "21 soldiers"),
        ("two million", "two billion"),
        ("1.5 tonnes", "15 tonnes"),
        ("5 dollars", "5 euros"),
        ("a legal strike", "an illegal strike"),
        ("higher prices", "lower prices"),
        ("an increase", "a decrease"),
        ("last Monday", "last Friday"),
        ("Iraqi troops", "Iranian troops"),
        ("his plan", "her plan"),
    ],
)
def test_a_fact_changes_only_with_a_majority(before, after):
    before, after = tokenize(before), tokenize(after)
    assert not is_faithful(before, after, [before, after])
    assert is_faithful(before, after, [before, after, after])


@pytest.mark.parametrize(
    ("before", "after"), [("ten men", "10 men"), ("1,000 men", "1000 men"), ("5 percent", "5%")]
)
def test_another_way_to_write_a_number_is_no_change(before, after):
    assert is_faithful(tokenize(before), tokenize(after), [tokenize(before)])


def test_phrase_takes_the_capital_of_its_new_place(parser):
    given = {"a": ["The nasty campaigns ended."], "b": ["Then, the bad campaigns ended."]}
    [choice], _ = choices_of(read_documents([given], parser), Store().evidence())
    assert as_written_in(*choice.options) == "The bad campaigns"
    assert as_written_in(*reversed(choice.options)) == "the nasty campaigns"


def test_words_that_replace_an_opening_figure_get_a_capital(parser):
    given = {"a": ["4 products were sold."], "b": ["Today, four products were sold."]}
    [choice], _ = choices_of(read_documents([given], parser), Store().evidence())
    assert as_written_in(*choice.options) == "Four products"
