import re
from itertools import combinations

import pytest

from streamer import Store
from streamer.text.tokens import tokenize
from tests.corpus import sentences

RENAMED = {"jobs": "florps", "children": "zindles", "congress": "walrus", "war": "pudding"}
"""Half of each word's uses get another name: an invented one, or a word that means otherwise."""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    texts = list(sentences(25_000))
    words = re.compile(rf"\b({'|'.join(RENAMED)})\b", re.IGNORECASE)
    texts[::2] = [words.sub(lambda word: RENAMED[word[0].lower()], text) for text in texts[::2]]
    with Store(tmp_path_factory.mktemp("renamed")) as opened:
        opened.add(texts)
        yield opened


@pytest.mark.parametrize(
    ("query", "close", "far"),
    [
        ("car", "automobile", "banana"),
        ("buy", "purchase", "sleep"),
        ("cut taxes", "reduce taxes", "green tea"),
        ("set up", "establish", "set fire"),
        ("gave up", "abandoned", "gave rise"),
        ("imf", "international monetary fund", "prime minister"),
    ],
)
def test_an_empty_store_scores_by_the_prior(query, close, far):
    high, low = (Store().similarity(query, other) for other in (close, far))
    assert 1 > high.score > 0.7 > 0.5 > low.score > 0
    assert (high.model, high.counts, high.scores.ppmi) == ("blend", (0, 0), None)
    assert high.unknown == list(dict.fromkeys(tokenize(f"{query} {close}")))
    assert Store().similarity(close, query).score == high.score


@pytest.mark.parametrize(
    "pair",
    [
        ("the drug is safe", "the drug is dangerous"),
        ("git push", "git pull"),
        ("prices rose", "prices fell"),
        ("turn it on", "turn it off"),
        ("the plan is legal", "the plan is illegal"),
    ],
)
def test_phrases_that_differ_in_opposites_score_low(pair):
    assert Store().similarity(*pair).score < 0.5


@pytest.mark.parametrize(
    ("phrase", "same", "contradiction"),
    [
        ("the wolf bit a farmer", "a farmer was bitten by the wolf", "a farmer bit the wolf"),
        ("buses from bath to hull", "buses to hull from bath", "buses from hull to bath"),
        ("we told them", "we informed them", "they told us"),
        ("the gate is closed", "the gate is shut", "the gate is not closed"),
        ("able to pay", "can pay", "unable to pay"),
        ("young immigrants", "young migrants", "old immigrants"),
        ("it is not safe", "it is dangerous", "it is safe"),
        ("he denied taking it", "he denies taking it", "he took it"),
        ("parking is banned", "parking is prohibited", "parking is not banned"),
        ("a fine of 40 dollars", "a penalty of 40.00 dollars", "a fine of 400 dollars"),
        ("prices rose 5%", "prices rose by 5%", "prices fell 5%"),
        ("cats, dogs and birds", "birds, dogs and cats", "no cats, dogs or birds"),
    ],
)
def test_a_swap_a_denial_or_another_number_scores_low_and_a_rewording_high(
    phrase, same, contradiction
):
    high, low = (Store().similarity(phrase, other).score for other in (same, contradiction))
    assert high > 0.6 > 0.5 >= low
    assert Store().similarity(contradiction, phrase).score == low


def test_shared_words_lift_a_phrase_only_so_far_above_the_words_that_differ():
    alike, unlike = (
        Store().similarity("the food was great", f"the food was {word}").score
        for word in ("excellent", "awful")
    )
    assert alike > 0.7 > 0.6 > unlike


@pytest.mark.parametrize(
    ("figure", "same", "other"),
    [
        ("2", "two", "three"),
        ("2", "two", "second"),
        ("3rd", "third", "fourth"),
        ("40 days", "forty days", "fifty days"),
    ],
)
def test_a_figure_is_like_its_word_and_no_other(store, figure, same, other):
    for each in (Store(), store):
        assert 1 > each.similarity(figure, same).score > 0.85
        assert each.similarity(same, figure).score == each.similarity(figure, same).score
        assert each.similarity(figure, other).score < 0.75


def test_only_the_same_phrase_scores_1():
    assert Store().similarity("Zzyzx road", "zzyzx  road").score == 1
    assert Store().similarity("dog bites man", "man bites dog").score < 1


@pytest.mark.parametrize(("word", "name"), RENAMED.items())
def test_the_stream_wins_for_a_word_that_only_it_knows_or_uses_its_own_way(store, word, name):
    assert store.similarity(name, word).score > Store().similarity(name, word).score + 0.25
    assert word in [each.phrase for each in store.neighbors(name, k=3).neighbors]


def test_a_word_with_a_new_meaning_loses_its_old_one_and_other_words_keep_theirs(store):
    assert Store().similarity("pudding", "food").score > store.similarity("pudding", "food").score
    words = [(word,) for word in ("pudding", "walrus", "freedom", "economy", "tax")]
    own = store.evidence().blend.profiles(words).outlines["own_use"]
    assert min(own[:2]) > 0.3 > 0.05 > max(own[2:])


def test_a_batch_equals_one_by_one(store):
    phrases = map(tokenize, ["jobs", "florps", "set up", "good jobs", "quokka", "health care"])
    pairs, evidence = list(combinations(phrases, 2)), store.evidence()
    singly = [evidence.scores([pair], ["blend"])[0].blend for pair in pairs]
    batch = [each.blend for each in evidence.scores(pairs, ["blend"])]
    assert batch == pytest.approx(singly, abs=2e-4)


@pytest.mark.parametrize(
    "pair", [("😀", "🚗"), ("狗", "经济"), ("собака", "экономика"), ("a" * 200, "b" * 200)]
)
def test_texts_that_the_encoder_cannot_read_are_not_alike_for_that(pair):
    assert Store().similarity(*pair).score < 0.1


def test_the_encoder_reads_a_symbol_that_it_knows():
    assert Store().similarity("%", "percent").score > 0.2


def test_the_stream_teaches_what_an_emoji_means(tmp_path):
    with Store(tmp_path) as store:
        store.add(["I feel 😀 today.", "I feel 😃 today.", "We parked the 🚗 outside."] * 30)
        assert store.similarity("😀", "😃").score > 0.7 > 0.3 > store.similarity("😀", "🚗").score


def test_initials_stay_like_their_full_name_although_their_contexts_differ(tmp_path):
    with Store(tmp_path) as store:
        store.add(["Most U.S. exports rose.", "We live in the United States"] * 30)
        assert store.similarity("u.s.", "united states").score > 0.5


@pytest.mark.parametrize("pair", [("u.s.", "america"), ("ceasefire", "truce")])
def test_a_word_that_only_the_encoder_knows_keeps_its_prior_in_other_contexts(tmp_path, pair):
    with Store(tmp_path) as store:
        store.add([f"Most {pair[0]} talks failed.", f"We long for {pair[1]} today!"] * 30)
        assert pair[0] not in store.evidence().blend.known.rows
        assert store.similarity(*pair).score > 0.8 * Store().similarity(*pair).score > 0.2


def test_the_stream_still_teaches_a_new_meaning_for_a_word_that_the_encoder_knows(tmp_path):
    with Store(tmp_path) as store:
        store.add(["Our ceasefire crashed again.", "Our server crashed again.", "I like tea."] * 30)
        assert "ceasefire" not in store.evidence().blend.known.rows
        assert store.similarity("ceasefire", "server").score > 0.8


def test_a_figure_finds_its_word_by_their_like_use(tmp_path):
    with Store(tmp_path) as store:
        store.add([*sentences(3_000), *["We sold 5 red boats.", "We sold five red boats."] * 200])
        assert store.neighbors("5", k=1).neighbors[0].phrase == "five"


def test_an_abbreviation_with_full_stops_finds_neighbours_by_its_meaning(store):
    found = [each.phrase for each in store.neighbors("u.s.", k=5).neighbors]
    assert {"united states", "america"} <= set(found)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("global warming", "climate change"),
        ("firefighters", "fire brigade"),
        ("machine learning", "artificial intelligence"),
    ],
)
def test_terms_that_share_no_word_are_compared_as_wholes(first, second):
    with Store() as store:
        assert store.similarity(first, second).score > 0.7
