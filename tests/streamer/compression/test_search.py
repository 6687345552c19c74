import random
from itertools import product
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.compression.decoder import Problem
from streamer.compression.length import count_words
from streamer.compression.options import EditVerdict, cut
from streamer.compression.punctuation import Punctuation
from streamer.compression.review import MOST_RISK, Reviewer
from streamer.compression.search import Search, _knapsack
from streamer.compression.style import Style
from tests.corpus import sentences


class Output(NamedTuple):
    number: int
    saving: int


OFFERS = st.lists(st.tuples(st.integers(0, 6), st.integers(-9, 3)), min_size=1, max_size=4)


@given(st.lists(OFFERS, max_size=4), st.integers(-1, 20))
def test_the_knapsack_finds_what_an_exhaustive_search_does(offers, saving):
    pools = [
        {Output(at, saved): score for at, (saved, score) in enumerate(each)} for each in offers
    ]

    def merit(choice):
        saved = min(sum(each.saving for each in choice), saving)
        return saved, sum(pool[each] for pool, each in zip(pools, choice, strict=True))

    assert merit(_knapsack(pools, saving)) == max(map(merit, product(*pools)))


@pytest.mark.parametrize("count", [1, 3], ids=["one sentence", "several"])
@pytest.mark.parametrize("style", ["concise", "headline"])
@pytest.mark.parametrize("seed", range(4))
def test_a_tighter_length_never_gives_a_longer_output(for_one_text, seed, style, count):
    chance = random.Random(f"{seed} {count}")
    text = " ".join(chance.sample([s for s in sentences(500) if 110 < len(s) < 160], count))
    compress = for_one_text(text, style=style)
    for field, measure in ("max_words", count_words), ("max_chars", len):
        limits = [measure(text), *sorted(chance.sample(range(2, measure(text)), 6))[::-1], 1]
        results = [compress(**{field: limit}) for limit in limits]
        sizes = [measure(each.text) for each in results]
        assert sizes == sorted(sizes, reverse=True)
        assert sizes[-1] < sizes[0]
        # A length is refused only if no tighter request meets it.
        assert [each.met for each in results] == [sizes[-1] <= limit for limit in limits]


def search_among(compressor, cuts, worth=0.0, lossless=()):
    """Searches among cuts of single words, each given with its score and its risk."""
    [sentence] = compressor.parse(["The big old red dog saw a small thin grey cat."])
    options = []
    for word, (score, risk) in cuts.items():
        options.append(cut(next(sentence.find([(word,)])), word))
        verdict = EditVerdict(risk, change=0.0 if word in lossless else 1.0, importance=0.0)
        options[-1].features, options[-1].verdict = {"score": score}, verdict
    problem = Problem(sentence, Punctuation(sentence), options)
    return Search([problem], {"score": 1.0}, Reviewer(Style.CONCISE), worth=worth)


def words_cut(choice):
    return {option.rule for option in choice[0].options}


def test_edits_that_are_safe_alone_are_refused_together(compressor):
    risk = 0.9 * MOST_RISK[Style.CONCISE].of_a_sentence
    search = search_among(compressor, {"big": (-1, risk), "thin": (-2, risk), "grey": (-5, 0)})
    assert words_cut(search.best(1)) == {"big"}
    assert words_cut(search.best(2)) == words_cut(search.best(3)) == {"big", "grey"}


def test_a_lossless_edit_does_not_count_towards_the_limit_of_a_sentence(compressor):
    risk = 0.9 * MOST_RISK[Style.CONCISE].of_a_sentence
    cuts = {"big": (-1, risk), "thin": (-2, risk), "grey": (-5, risk)}
    assert words_cut(search_among(compressor, cuts, lossless=["grey"]).best(3)) == {"big", "grey"}


def test_with_no_length_a_sentence_takes_as_many_edits_as_are_safe_together(compressor):
    risk = 0.9 * MOST_RISK[Style.CONCISE].of_a_sentence
    cuts = dict.fromkeys(["big", "old", "red", "small"], (-2, risk))
    search = search_among(compressor, cuts | {"thin": (-1, risk), "grey": (-1, 0)}, worth=10)
    assert words_cut(search.best(0)) == {"thin", "grey"}


def test_when_a_length_is_missed_no_alternative_is_shorter_than_the_best(compressor):
    """The only safe pair scores too low to be offered, though the alternatives reach it."""
    risk = MOST_RISK[Style.CONCISE].of_a_sentence - 0.001
    tempting = dict.fromkeys(["big", "old", "red"], (-1, risk))
    search = search_among(compressor, tempting | dict.fromkeys(["thin", "grey"], (-5, 0.01)))
    best = search.best(4)
    savings = [choice[0].saving for choice in (best, *search.variants(best, 4, 30))]
    assert set(savings) == {1}
    assert len(savings) > 2
