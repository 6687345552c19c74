import numpy as np
import pytest

from streamer import Store
from streamer.corpus.contexts import NEAR, NEARNESS
from streamer.corpus.uses import REACH, UNLISTED
from streamer.errors import InputError, LimitError
from streamer.trends import profiles
from streamer.trends.change import Differences, Style
from tests.streamer.trends.planted import NEW, OLD, records


def test_a_planted_use_leads_and_is_explained(store):
    [first, *_] = store.drift(view=NEW).phrases
    assert first.phrase == "freedom"
    assert {"tax", "taxes"} & set(first.gained_neighbors)
    gained = {(each.side, each.word): each for each in first.gained_contexts}
    assert gained["right", "credit"].share > gained["right", "credit"].against_share == 0
    assert first.count == store.phrase("freedom", view=NEW).count
    assert store.drift("Freedom", view=NEW).phrases == [first]


def test_swapping_the_views_swaps_what_is_gained_and_lost(store):
    [forward], [back] = (store.drift("freedom", view=view).phrases for view in (NEW, OLD))
    assert back.score == pytest.approx(forward.score, abs=1e-4)
    assert back.lost_neighbors == forward.gained_neighbors
    assert [(each.word, each.against_share) for each in back.lost_contexts] == [
        (each.word, each.share) for each in forward.gained_contexts
    ]


@pytest.mark.parametrize("word", ["children", "army"])
def test_neither_frequency_nor_a_repeated_line_is_a_change_of_use(store, word):
    [found] = store.drift(word, view=NEW).phrases
    assert found.count > 2 * found.against_count
    assert (found.score, found.gained_contexts, found.lost_neighbors) == (0, [], [])


def test_random_halves_give_almost_nothing(unplanted):
    assert len(unplanted.drift(view=NEW).phrases) <= 1


def test_a_phrase_with_too_few_uses_has_no_score(store):
    for phrase, count in [("Daily Bugle", 2_000), ("never seen here", 0)]:
        [found] = store.drift(phrase, view=NEW).phrases
        assert (found.phrase, found.score, found.count) == (phrase, None, count)
    with pytest.raises(LimitError, match="13 tokens"):
        store.drift("word " * 13, view=NEW)


def test_overlapping_views_still_show_what_differs(store):
    assert "freedom" in [each.phrase for each in store.drift(view=NEW, against={}, k=3).phrases]
    assert store.trending(view=OLD, against={}).tokens < store.info().tokens


@pytest.mark.parametrize("op", ["trending", "drift"])
def test_empty_equal_and_tiny_views(store, tmp_path, op):
    ask = getattr(store, op)
    empty = ask(view={"source": "nowhere"})
    assert (empty.tokens, empty.phrases) == (0, [])
    assert ask(view=NEW, against=NEW).phrases == []
    for options, message in [
        ({}, "Name a period or a source"),
        ({"view": {"since": "1999"}}, "no text outside the view"),
        ({"view": NEW, "against": {"until": "1999"}}, "no text in `against`"),
        ({"view": NEW, "against": {"since": "soon"}}, "against.since"),
    ]:
        with pytest.raises(InputError, match=message):
            ask(**options)
    with Store(tmp_path) as tiny:
        tiny.add(records(["Yes."], ["No."]))
        assert getattr(tiny, op)(view=NEW).phrases == []


def random_profiles(chance, means, count=100):
    """Profiles words whose uses scatter at random around these means."""
    uses = means[:, None] + chance.normal(0, 0.2, (len(means), count, means.shape[1]))
    variance, ones = 0.2**2, np.ones(len(means))
    moments = variance * means.shape[1] * ones, variance**2 * means.shape[1] * ones, count * ones
    return profiles.Profiles(np.full(len(means), count), uses.mean(axis=1), *moments)


def test_a_shift_that_all_words_share_is_style_and_one_words_own_is_not():
    chance = np.random.default_rng(0)
    before = chance.normal(0, 0.2, (400, 16))
    after = before + 0.2 + before @ chance.normal(0, 0.15, (16, 16))
    after[7] += chance.normal(0, 0.2, 16)
    ours, theirs = (random_profiles(chance, each) for each in (after, before))
    found = Differences.between(ours, theirs, np.zeros(400))
    unstyled = Style(np.zeros(16), np.zeros(16), np.zeros((16, 16)))
    assert len(unstyled.changes(found).ranking()) == 400
    first, *others = (changes := Style.learn(found).changes(found)).ranking()
    assert first == 7
    assert changes.scores[others].max(initial=0) < changes.scores[7] / 5


def test_the_kernel_gives_the_moments_of_the_definition_and_discounts_bursts():
    chance = np.random.default_rng(0)
    vectors = chance.normal(size=(500, 3, 8)).astype(np.float32)
    scattered = chance.integers(500, size=(30, 2, REACH)).astype(np.uint16)
    scattered[::4, 0, 2:] = UNLISTED
    means, moments = np.zeros((2, 8), np.float32), np.ones((3, 2), np.float32)
    words = np.concatenate([scattered, scattered[:10].repeat(3, axis=0)])
    profiles._profile(vectors, words, np.array([0, 30, 60]), means, *moments)

    def vector(use):
        total = sum(vectors[side[0], place] for place, side in enumerate(use)) + sum(
            vectors[word, NEAR] * weight / NEARNESS[0]
            for side in use
            for word, weight in zip(side, NEARNESS, strict=True)
            if word != UNLISTED
        )
        return total / np.linalg.norm(total)

    uses = np.array([vector(use) for use in scattered])
    products = (uses - uses.mean(0)) @ (uses - uses.mean(0)).T
    variances, overlaps, independent_uses = moments
    assert means[0] == pytest.approx(uses.mean(0), abs=1e-5)
    assert variances[0] == pytest.approx(uses.var(0, ddof=1).sum(), rel=1e-4)
    assert overlaps[0] == pytest.approx((products[np.triu_indices(30, 1)] ** 2).mean(), rel=1e-4)
    assert independent_uses[1] < 15 < 22 < independent_uses[0]
