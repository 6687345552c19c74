import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.similarity.blend.wording import words_of
from streamer.similarity.evidence import Evidence
from streamer.similarity.protocol import PairTable
from streamer.similarity.selection import best_of_each, highest, restates
from streamer.text.differences import are_opposed, is_abbreviation
from streamer.text.inflections import base_forms
from streamer.text.word_classes import is_function_word
from tests import alternatives

WORDS = "the of tax taxes legal illegal rose fell amalgamates quokkaton , u.s. united states"
PHRASES = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=5).map(tuple)
SCORES = st.lists(st.integers(-40, 40), min_size=1, max_size=300)


def unit(vector):
    return vector / max(np.linalg.norm(vector), 1e-12)


def vector_of(row, known):
    return unit(known.codes[row].astype(float))


def plain_sum(phrase, known):
    rows = [row for row in map(known.row_of, phrase) if row >= 0]
    total = unit(
        sum((vector_of(row, known) * (row + 20) / (row + 120) for row in rows), np.zeros(128))
    )
    idiom = known.idiom_row(phrase)
    return total if idiom < 0 else unit(vector_of(idiom, known) + 0.3 * total)


def plain_matching(pair, known):
    vectors, weights = {}, {}
    for word in pair[0] + pair[1]:
        rows = [row for row in map(known.row_of, base_forms(word)) if row >= 0]
        vectors[word] = vector_of(rows[0], known) if rows else np.zeros(128)
        weights[word] = (rows[0] + 20) / (rows[0] + 120) if rows else 0.05 if word == "," else 1
    table = np.array([[a == b or vectors[a] @ vectors[b] for b in pair[1]] for a in pair[0]], float)
    means = [
        np.average(best, weights=[weights[word] for word in side])
        for best, side in zip([table.max(axis=1), table.max(axis=0)], pair, strict=True)
    ]
    first, second = (unit(sum(weights[word] * vectors[word] for word in side)) for side in pair)
    return {
        "less_matched": min(means),
        "more_matched": max(means),
        "last_words": table[-1, -1] * (1 - max(math.log(sum(table.shape) / 8, 3.5), 0)),
        "base_vectors": first @ second,
        "function_words": np.mean(list(map(is_function_word, pair[0] + pair[1]))),
    }


@given(st.lists(st.tuples(PHRASES, PHRASES), min_size=1, max_size=4))
def test_signals_equal_their_definitions(pairs):
    blend = Evidence().blend
    known = blend.known
    for pair, signal in zip(pairs, blend.signals(*blend.sides(PairTable.of(pairs))), strict=True):
        cosine = plain_sum(pair[0], known) @ plain_sum(pair[1], known)
        assert signal["vectors"] == pytest.approx(cosine, abs=0.01)  # It comes from 8-bit codes.
        assert signal["initials"] == is_abbreviation(pair)
        if signal["are_entries"] or any(row for side in pair for row in known.idioms_in(side)):
            continue
        expected = plain_matching(pair, known)
        assert {name: signal[name] for name in expected} == pytest.approx(expected, abs=1e-5)
        assert signal["contradicts"] or not are_opposed(pair)


@given(PHRASES, PHRASES)
def test_restating_equals_its_definition(query, other):
    first, second = words_of([query, other], shipped_word_vectors())
    found = restates(first[: len(query)], second[: len(other)])
    assert found == alternatives.restates(query, other)


@given(SCORES, st.integers(1, 40))
def test_the_highest_scores_are_picked_and_no_lower_one_in_their_stead(scores, count):
    picked = highest(np.array(scores, np.float32), count).tolist()
    lowest = min(scores[place] for place in picked)
    assert len(picked) >= min(count, len(scores))
    assert sorted(picked) == [place for place, score in enumerate(scores) if score >= lowest]


@given(st.lists(SCORES, min_size=1, max_size=3), st.integers(1, 40))
def test_each_owner_s_best_are_those_of_a_stable_sort(groups, count):
    owners, scores = np.repeat(range(len(groups)), list(map(len, groups))), np.concatenate(groups)
    order = sorted(range(len(scores)), key=lambda place: -scores[place])
    ranked = ([place for place in order if owners[place] == owner] for owner in range(len(groups)))
    found = best_of_each(owners, np.arange(len(scores)), scores.astype(float), count)
    assert found.tolist() == [place for places in ranked for place in places[:count]]
