import pytest
from scipy.stats import power_divergence

from streamer import Store
from streamer.trends import rising
from streamer.trends.statistics import log_likelihood_ratio
from tests.streamer.trends.planted import NEW, OLD, TERMS, halves, records


def listed(store, **options):
    return [each.phrase for each in store.trending(**options).phrases]


def test_only_the_planted_terms_rise_whole_and_in_their_capitals(store):
    """The number and the footer were planted too."""
    assert set(listed(store, view=NEW, k=100)) == {*TERMS, "children"} - {"4,711"}


def test_a_repeated_line_is_listed_if_nothing_else_rose(tmp_path):
    with Store(tmp_path) as store:
        usual = [f"Request {number} was served." for number in range(200)]
        store.add(records(usual, usual + ["Disk failure on 7."] * 50))
        [found] = store.trending(view=NEW).phrases
    assert (found.phrase.lower(), found.count, found.expected) == ("disk failure", 50, 0)


def test_counts_are_those_of_the_views(store):
    result = store.trending(view=NEW)
    assert result.tokens == store.info(view=NEW).tokens
    assert result.against_tokens == store.info(view=OLD).tokens
    for each in result.phrases:
        count, other = (store.phrase(each.phrase, view=view).count for view in (NEW, OLD))
        assert each.count == count
        assert each.expected == pytest.approx(
            other * result.tokens / result.against_tokens, abs=1e-3
        )


def test_periods_and_sources_and_a_named_rest_agree(store):
    expected = store.trending(view=NEW)
    assert store.trending(view={"since": "2021"}) == expected
    assert store.trending(view=NEW, against={"until": "2021"}) == expected
    assert store.trending(view=NEW, k=3).phrases == expected.phrases[:3]


def test_the_pool_widens_past_a_flood_of_boilerplate(store, monkeypatch):
    expected = listed(store, view=NEW, k=2)
    monkeypatch.setattr(rising, "_FIRST_POOL", 1)
    assert listed(store, view=NEW, k=2) == expected


def test_random_halves_give_nothing(unplanted):
    assert listed(unplanted, view=NEW) == listed(unplanted, view=OLD) == []


def test_fixed_expressions_are_whole_and_a_verb_of_style_is_left_out(tmp_path):
    old, new = (half[:3_000] for half in halves())
    new = [text.replace(" of ", " zig and zag of ", at % 20 == 0) for at, text in enumerate(new)]
    new = [
        text.replace(" will ", " can't ").replace(" to ", " to know ") for text in new[:300]
    ] + new[300:]
    with Store(tmp_path) as store:
        store.add(records(old, new))
        assert store.phrase("know", view=NEW).count > 2 * store.phrase("know", view=OLD).count
        assert listed(store, view=NEW) == ["zig and zag"]


def test_a_word_is_listed_alone_or_within_a_term_by_which_explains_its_rise(tmp_path):
    old, new = (half[:1_000] for half in halves())
    terms = ["wombat"] * 90 + ["wombat pouch"] * 10 + ["numbat"] * 50 + ["numbat burrow"] * 50
    new = [
        text.replace(" the ", f" the {term} ", 1) for text, term in zip(new, terms, strict=False)
    ]
    with Store(tmp_path) as store:
        store.add(records(old[: len(new)], new))
        assert {"wombat", "numbat burrow"} <= set(found := listed(store, view=NEW))
        assert not {"wombat pouch", "numbat", "burrow"} & set(found)


def test_the_statistic_is_the_log_likelihood_ratio_with_a_sign():
    expected = power_divergence([30, 10], [8, 32], lambda_="log-likelihood").statistic
    assert log_likelihood_ratio([30, 0], [10, 0], 100, 400) == pytest.approx([expected, 0])
    assert log_likelihood_ratio([10], [30], 400, 100) == pytest.approx([-expected])
