import pytest

from storage.reader import Reader
from streamer import Store
from streamer.similarity.export import export
from streamer.similarity.terms import are_terms
from streamer.text.tokens import tokenize
from tests.alternatives import is_alternative


@pytest.fixture(scope="module")
def store(speeches_store):
    with Store(speeches_store) as opened:
        yield opened


def listed(store, phrase, **options):
    return [each.phrase for each in store.neighbors(phrase, **options).neighbors]


@pytest.mark.parametrize(
    ("query", "nearest"), [("country", "nation"), ("freedom", "liberty"), ("take place", "happen")]
)
def test_a_synonym_is_among_the_nearest(store, query, nearest):
    assert nearest in listed(store, query, k=3)


@pytest.mark.parametrize(
    ("query", "form"), [("job", "jobs"), ("child", "children"), ("buy", "bought"), ("went", "go")]
)
def test_an_inflection_of_the_query_is_listed_only_on_request(store, query, form):
    assert form in set(listed(store, query, k=30, unfiltered=True)) - set(
        listed(store, query, k=30)
    )


@pytest.mark.parametrize(
    ("query", "other", "expected"),
    [
        ("take place", "took place", False),
        ("great britain", "part of great", False),
        ("freedom", "of liberty", False),
        ("jobs", "up wages", False),
        ("jobs", "wages up", False),
        ("abandon", "give up", True),
        ("in order to", "so as to", True),
    ],
)
def test_an_alternative_says_the_query_in_other_words(query, other, expected):
    assert is_alternative(tokenize(query), tokenize(other)) == expected


def test_fragments_of_a_formula_are_no_neighbours(tmp_path):
    with Store(tmp_path) as store:
        for number in range(40):
            store.add(
                f"{subject} {number} mln stg vs {number + 1} mln."
                for subject in ("Profit", "Net income", "Earnings", "The loss was")
            )
        found = listed(store, "profit", k=50)
        assert {"earnings", "net income"} <= set(found)
        assert [each for each in found if " " in each and {"mln", "stg"} & set(each.split())] == []
        assert "mln stg vs" in listed(store, "profit", k=1_000, unfiltered=True)


def test_a_word_that_is_bound_to_a_content_word_is_no_term_but_a_particle_leaves_it_free(tmp_path):
    with Store(tmp_path) as store:
        store.add(["It is wholly owned.", "They mopped up.", "We can't."] * 10_000)
        found = are_terms(store.evidence().corpus, [("wholly",), ("mopped",), ("ca",)])
    assert found.tolist() == [False, True, False]


@pytest.mark.parametrize("model", ["ngram", "ppmi", "blend"])
@pytest.mark.parametrize(
    ("verbs", "repeats"),
    [(["sat", "slept", "ate"], 10), (["sat"], 10_000)],
    ids=["small store", "bound query"],
)
def test_a_bound_word_is_a_neighbour_in_repetitive_text(tmp_path, verbs, repeats, model):
    texts = [f"The cat {verb} on the mat." for verb in verbs] + ["The dog sat on the mat."]
    with Store(tmp_path) as store:
        store.add(texts * repeats)
        assert listed(store, "cat", k=1, model=model) == ["dog"]


def test_an_export_holds_whole_terms_unless_all_phrases_are_asked_for(speeches_store, tmp_path):
    def exported(**options):
        with Reader(speeches_store) as reader:
            export(reader, tmp_path / "out", min_count=20, limit=10**6, words_only=False, **options)
        return {line.split()[0] for line in (tmp_path / "out").read_text().splitlines()[1:]}

    usual, everything = exported(), exported(unfiltered=True)
    assert {"the", "health_care", "social_security", "united_states_of_america"} <= usual
    assert {"of_the", "of_health_care", "states_of_america", "the_united"} <= everything - usual
