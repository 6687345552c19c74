import pytest

from storage.phrases import Phrases
from streamer import EngineSettings, Store
from streamer.corpus import lookups
from streamer.corpus.samples import first_passages
from streamer.errors import InputError, LimitError
from tests.corpus import sentences
from tests.streamer.rules.discovery.planted import DEFINITIONS, found, notes

COMMITTEE = "Joint Committee on the Safety of Inland Ferries and Barges"


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("HDA", "Harbour Dredging Authority", "abbreviation"),
        ("JCSIFB", COMMITTEE, "abbreviation"),
        ("QRT", "Quokka Rescue Team", "abbreviation"),
        ("colour", "color", "spelling"),
        ("physicians", "doctors", "synonym"),
    ],
)
def test_a_pair_is_found_both_ways_with_its_capitals(store, first, second, kind):
    assert found(store, first.lower()) == {second: kind}
    assert found(store, second.upper()) == {first: kind}
    result = store.paraphrases(first.lower())
    [other] = result.paraphrases
    assert (result.phrase, other.count) == (first, store.phrase(second).count)
    assert 0.8 <= other.score < 1
    assert other.examples
    assert all(second.lower() in each.lower() for each in other.examples)


@pytest.mark.parametrize(("phrase", "neighbor"), [("exports", "imports"), ("nurses", "physicians")])
def test_opposites_and_siblings_are_neighbours_but_no_paraphrases(store, phrase, neighbor):
    assert neighbor in [each.phrase for each in store.neighbors(phrase, model="ppmi").neighbors]
    assert found(store, phrase) == {}


@pytest.mark.parametrize("phrase", ["zzyzx", "the", "(", "42", "Dredging Authority", "😀"])
def test_no_paraphrase_is_an_answer(store, phrase):
    assert found(store, phrase) == {}


def test_two_meanings_of_an_abbreviation_stay_apart(store):
    listed = {each.phrase: each.examples for each in store.paraphrases("ADB").paraphrases}
    assert set(listed) == {"Asian Development Bank", "Atlantic Drilling Board"}
    [short] = store.paraphrases("Atlantic Drilling Board").paraphrases
    assert (short.phrase, short.examples) == ("ADB", listed["Atlantic Drilling Board"])
    assert len(found(store, "ADB", k=1)) == 1


def test_an_abbreviation_is_not_the_word_that_it_spells(store):
    assert found(store, "WHO") == {"World Health Organization": "abbreviation"}
    assert found(store, "who") == {}
    [short] = store.paraphrases("world health organization").paraphrases
    assert (short.phrase, short.count) == ("WHO", 7)


def test_an_abbreviation_does_not_borrow_the_uses_of_a_name(tmp_path):
    with Store(tmp_path) as store:
        store.add(["We asked the Joint Office (JO) first.", *["We then thanked Jo for it."] * 4])
        [short] = store.paraphrases("Joint Office").paraphrases
        assert (short.phrase, short.count, found(store, "Jo")) == ("JO", 1, {})


def test_initials_need_no_definition_if_they_are_used_alike(tmp_path):

    with Store(tmp_path) as store:
        store.add([*sentences(2_000), *notes()[len(DEFINITIONS) :]])
        assert found(store, "HDA") == {"Harbour Dredging Authority": "abbreviation"}


def test_initials_with_an_ampersand_do_not_fit_words_that_have_none(tmp_path):
    used = (each.replace("HDA", "HD&A") for each in notes()[len(DEFINITIONS) :])
    with Store(tmp_path) as store:
        store.add([*sentences(2_000), *used])
        assert found(store, "HD&A") == {}


def test_a_view_has_only_its_own_pairs(store):
    for phrase in ("HDA", "colour", "doctors"):
        assert found(store, phrase, view={"source": "speeches"}) == {}
    assert "HDA" in found(store, "Harbour Dredging Authority", view={"source": "notes"})
    assert found(store, "HDA", view={"since": "2030"}) == {}


def test_examples_can_be_turned_off(planted_folder):
    with Store(planted_folder, engine=EngineSettings(no_examples=True)) as store:
        for phrase in ("HDA", "doctors"):
            assert [each.examples for each in store.paraphrases(phrase).paraphrases] == [[]]


def test_samples_do_not_depend_on_how_the_text_is_split(tmp_path):
    texts, sampled = sentences(600), []
    for name, batches in {
        "one": [texts],
        "three": [texts[400:], texts[:50], texts[50:400]],
    }.items():
        with Store(tmp_path / name) as store:
            for batch in batches:
                store.add(batch)
            samples = lookups.samples(store.evidence().corpus, Phrases.of([("we", "will")]), 5)
        sampled.append([(p.left[-3:], p.right[:3]) for p in first_passages(samples, 5)[0]])
    assert sampled[0] == sampled[1]
    assert len(sampled[0]) == 5


def test_a_bad_phrase_is_refused(store):
    with pytest.raises(InputError, match="at least one token"):
        store.paraphrases(" ")
    with pytest.raises(LimitError, match="limit is 12"):
        store.paraphrases("word " * 13)
