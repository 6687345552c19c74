from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.models.language_model.model import LanguageModel
from streamer.repair import rewriting
from streamer.repair.ballot import Ballot
from streamer.repair.documents import Witness, read_documents
from streamer.repair.facts import stated_facts
from streamer.repair.fluency import Fluency, damage, soundness
from streamer.repair.meaning import keeps_meaning
from streamer.repair.ngrams import ngrams
from streamer.repair.phrases import swaps
from streamer.repair.phrases.options import PhraseOption
from streamer.repair.synonyms import backers_of_words
from streamer.repair.trust import trust_in
from streamer.repair.versions import Version
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence, Span
from streamer.text.tokens import tokenize

TEXTS = {"the cat saw the dog": 0.5, "a cat saw the the cat": 0.3, "the dog saw a cat go": 0.2}


@pytest.fixture(scope="module")
def parse(parser):
    return lambda text: Sentence(text, next(parser.parse([text])))


@pytest.fixture(scope="module")
def ballot(parse):
    return Ballot([Version(Witness(0, text), parse(text), trust) for text, trust in TEXTS.items()])


def plain_agreement(forms):
    shared = sum(
        trust * weight * (Counter(ngrams(forms, n)) & Counter(ngrams(text.split(), n))).total()
        for text, trust in TEXTS.items()
        for n, weight in enumerate([0.46, 0.28, 0.16, 0.10], start=1)
    )
    length = sum(trust * len(text.split()) for text, trust in TEXTS.items())
    return 2 * shared * length / (length + len(forms))


@given(
    st.sampled_from(list(TEXTS)),
    st.lists(st.integers(0, 5), min_size=2, max_size=2).map(sorted),
    st.lists(st.sampled_from(["the", "a", "cat", "dog", "saw", "new"]), max_size=6).map(tuple),
)
def test_recounting_around_a_swap_gives_the_whole_sentences_agreement(ballot, text, span, words):
    forms, (start, end) = tuple(text.split()), span
    assert ballot.agreement(forms) == pytest.approx(plain_agreement(forms))
    assert ballot.agreement_after(forms, Span(start, end), words) == pytest.approx(
        plain_agreement(forms[:start] + words + forms[end:])
    )


def test_a_copy_of_a_translation_does_not_double_its_vote(parser):
    one, other = ["The council approved the new budget."], ["Councillors passed a fresh budget."]
    documents = read_documents([{"a": one, "b": other}, {"a": one, "b": other, "c": other}], parser)
    two, three = (trust_in(each, Fluency(LanguageModel(), Evidence())) for each in documents)
    assert three["b"] == pytest.approx(three["c"])
    assert (three["b"] + three["c"]) / three["a"] < 2 * two["b"] / two["a"]


def test_names_and_order_of_the_translations_carry_no_information(repair):
    texts = [
        ["The council approved a new budget.", "Work on the bridge starts in spring."],
        ["The council has passed the new budget.", "Works at the bridge begin in the spring."],
        ["Council approved new budget.", "The work on the bridge will begin in spring."],
        ["Councillors passed a fresh budget.", "In spring, work starts on the bridge."],
    ]
    orders = (dict(zip("abcd", each, strict=True)) for each in permutations(texts))
    assert len({repair(**each).text for each in orders}) == 1


def test_judge_tells_sound_grammar_from_broken(parse):
    sound = parse("The officials say that the bridge is safe.")
    assert soundness(sound) > soundness(parse("The officials that say bridge the is safe."))
    harmless, harmful = damage(sound, [(Span(2, 3), "state"), (Span(2, 3), "saying of")])
    assert harmful > harmless + 0.3


def test_the_best_parts_of_several_translations_are_joined(repair):
    good = "The museum will reopen in spring, and visitors can buy tickets at the main entrance."
    result = repair(
        a=good.replace("will reopen", "will again to open"),
        b=good.replace("can buy tickets", "can tickets buying"),
        c=good.replace("the main entrance", "the head doorway"),
    )
    assert result.sentences == [good]


def test_wording_of_the_majority_replaces_a_longer_one(repair):
    result = repair(
        base="a",
        a=["They announced a new plan of the flood protection on Monday.", "Work starts in May."],
        b=["They announced a new flood protection plan on Monday.", "The work begins in May."],
        c=["On Monday, they presented a new flood protection plan.", "Work will start in May."],
    )
    assert result.sentences[0] == "They announced a new flood protection plan on Monday."


def test_sentence_that_the_majority_backs_has_no_edits(repair):
    usual = "They announced a new flood protection plan on Monday."
    assert not repair(base="a", a=usual, b=usual, c=usual.replace("plan", "scheme")).edits


def test_joining_two_sentences_leaves_no_capital_behind(repair):
    apart = "The main researchers are students. Their work covers many fields."
    joined = "The main researchers are students, and their work covers many fields."
    assert repair(base="a", a=apart, b=joined, c=joined).text in (apart, joined)
    assert repair(base="a", a=joined, b=apart, c=apart).text in (apart, joined)


FACTS = [
    ("The court {} the minister of fraud.", "cleared", "convicted"),
    ("Five workers were {} when the roof fell in.", "killed", "injured"),
    ("The firm {} its plant in the north.", "sold", "bought"),
    ("The talks will resume in {} next month.", "Geneva", "Vienna"),
    ("Take the tablets {} each meal.", "after", "before"),
    ("The parcel will arrive on {}.", "Tuesday", "Thursday"),
    ("She gave the keys to her {} last night.", "sister", "daughter"),
]


@pytest.mark.parametrize(("frame", "right", "wrong"), FACTS)
def test_majority_decides_a_fact_and_a_tie_leaves_it(repair, frame, right, wrong):
    for one, other in [(right, wrong), (wrong, right)]:
        one, other = frame.format(one), frame.format(other)
        for base in (None, "a", "b"):
            assert repair(base=base, a=other, b=one, c=one).sentences == [one]
        assert repair(base="a", a=one, b=other).sentences == [one]


@pytest.mark.parametrize(
    ("lone", "others", "agreed"),
    [
        (
            "The minister was found guilty of fraud.",
            ["The court cleared the minister of fraud.", "The minister was cleared of fraud."],
            "cleared",
        ),
        (
            "The landlord must pay for the repairs.",
            ["The tenant must pay the repairs.", "Repairs have to be paid by the tenant."],
            "tenant",
        ),
        (
            "The bridge is safe for trucks.",
            ["The bridge is not safe for trucks.", "The bridge is unsafe for trucks."],
            "unsafe",
        ),
    ],
)
def test_without_a_base_the_majority_wins_though_it_is_worded_in_two_ways(
    repair, lone, others, agreed
):
    assert agreed in repair(a=lone, b=others[0], c=others[1]).text


def test_synonyms_share_their_votes_and_related_words_do_not():
    words = ["bought", "acquired", "sold"]
    backers = backers_of_words(tuple(tokenize(f"They {word} the plant.") for word in words))
    assert [backers[key] for key in ("bough", "acqui", "sold")] == [{0, 1}, {0, 1}, {2}]


@pytest.mark.parametrize(
    ("frame", "lone", "synonyms"),
    [
        ("Five workers were {} when the roof fell in.", "killed", ("injured", "wounded")),
        ("The firm {} a plant in the north.", "sold", ("bought", "acquired")),
        ("The court {} the minister of fraud.", "convicted", ("cleared", "acquitted")),
    ],
)
def test_two_synonyms_outvote_a_third_word(repair, frame, lone, synonyms):
    given = dict(zip("abc", map(frame.format, (lone, *synonyms)), strict=True))
    for base in (None, "a", "b", "c"):
        assert repair(base=base, **given).text in (given["b"], given["c"])


def test_an_opposite_and_its_synonyms_outvote_a_word(repair):
    result = repair(
        a="Exports fell sharply last year.",
        b="Exports rose sharply last year.",
        c="Exports increased strongly last year.",
        d="Last year exports grew fast.",
    )
    assert "fell" not in result.text


def test_an_obligation_is_not_joined_to_the_terms_of_a_permission(repair):
    claims = [("must", "before"), ("may", "after"), ("can", "after")]
    texts = [f"She {modal} pay the fine {when} June." for modal, when in claims]
    given = dict(zip("abc", texts, strict=True))
    assert all(repair(base=base, **given).text in texts for base in (None, "a"))


CLAIM = "The firm {} the old plant near the river, with all of its land and machines, in {}."


@pytest.mark.parametrize(
    "claims",
    [
        [("sold", "March"), ("bought", "May"), ("leased", "May")],
        [("leased", "March"), ("bought", "May"), ("bought", "June")],
        [("opened", 2019), ("inspected", 2021), ("insured", 2021)],
    ],
)
def test_a_word_is_not_joined_to_the_fact_of_another_claim(repair, monkeypatch, claims):
    texts = [CLAIM.format(*each) for each in claims]
    given = dict(zip("abc", texts, strict=True))
    assert all(repair(base=base, **given).text in texts for base in (None, *given))
    monkeypatch.setattr(rewriting, "mixes_claims", lambda *_: False)
    assert repair(base="a", **given).text not in texts


def test_base_gives_way_where_the_majoritys_fact_does_not_fit_its_sentence(repair):
    a, b, c = CLAIM.format("sold", 2019), CLAIM.format("built", 2021), CLAIM.format("leased", 2021)
    result = repair(base="a", a=a, b=b, c=c)
    assert result.text in (b, c)
    assert [(edit.kind, edit.before) for edit in result.edits] == [("sentence", a)]


def test_base_does_not_give_way_to_a_version_with_another_outvoted_fact(repair):
    a, b = CLAIM.format("sold", "2019 in Spain"), CLAIM.format("bought", "2021 in Spain")
    assert repair(base="b", a=a, b=b, c=CLAIM.format("bought", "2019 in Italy")).text == b


def test_pronouns_are_not_mixed_into_a_claim_that_nobody_makes(repair):
    texts = ["She gave him the book.", "He gave her the book.", "He gave the book to her."]
    assert repair(base="a", **dict(zip("abc", texts, strict=True))).text in texts


def test_trusted_translation_cannot_bring_in_its_own_fact(repair, monkeypatch):
    clean = ["He will visit the region next week.", "The roads have been closed since then."] * 4
    garbled = ["He will besuchen the gegend next week.", "The strassen are seither closed."] * 4
    usual, lone = (f"Five workers were {word} at the site." for word in ("killed", "injured"))
    given = {"a": [lone, *clean], "b": [usual, *garbled], "c": [usual, *garbled]}
    assert repair(base="b", **given).sentences[0] == usual
    monkeypatch.setattr(swaps, "keeps_meaning", lambda *_: True)
    assert repair(base="b", **given).sentences[0] == lone


def test_trusted_translation_keeps_its_synonym_but_not_its_slip(repair):
    clean = ["He will visit the region next week.", "The roads have been closed since then."] * 4
    garbled = ["He will besuchen the gegend next week.", "The strassen are seither closed."] * 4
    frame = "Five workers were {} at the site."
    usual = [frame.format("injured"), *garbled]
    for word, mended in [("hired", "injured"), ("wounded", "wounded")]:
        result = repair(a=[frame.format(word), *clean], b=usual, c=usual, base="a")
        assert result.sentences[0] == frame.format(mended)


def test_name_that_most_translations_lack_cannot_replace_another_word(parse):
    texts = [f"The talks ended {end}." for end in ("yesterday", "in Geneva", "early")]
    own = PhraseOption(Version(Witness(0, "a"), parse(texts[0]), 1), Span(3, 4))
    voters = list(map(tokenize, texts))
    assert keeps_meaning(own, ("early",), voters)
    assert not keeps_meaning(own, ("in", "geneva"), voters)


def test_plain_word_is_not_a_place_code():
    assert not stated_facts(tokenize("as the man said"))
    assert stated_facts(tokenize("the US envoy")) == stated_facts(tokenize("United States envoy"))
