import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.similarity.blend.signals import Prior, are_opposed, is_abbreviation
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.text.inflections import base_forms
from streamer.text.word_classes import is_function_word

WORDS = "the of not set up taxes legal illegal rose fell amalgamates quokkaton , u.s. united states"
PHRASES = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=5).map(tuple)


def unit(vector):
    return vector / max(np.linalg.norm(vector), 1e-12)


def plain_sum(phrase, known):
    rows = [row for row in map(known.row_of, phrase) if row >= 0]
    total = unit(
        sum((known.vectors[row] * (row + 20) / (row + 120) for row in rows), np.zeros(128))
    )
    idiom = known.idiom_row(phrase)
    return total if idiom < 0 else unit(known._idiom_vectors[idiom] + 0.3 * total)


def plain_matching(pair, known):
    vectors, weights = {}, {}
    for word in pair[0] + pair[1]:
        rows = [row for row in map(known.row_of, base_forms(word)) if row >= 0]
        vectors[word] = known.vectors[rows[0]] if rows else np.zeros(128)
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
        "last_words": table[-1, -1],
        "base_vectors": first @ second,
        "function_words": np.mean(list(map(is_function_word, pair[0] + pair[1]))),
    }


@given(st.lists(st.tuples(PHRASES, PHRASES), min_size=1, max_size=4))
def test_signals_equal_their_definitions(pairs):
    known = shipped_word_vectors()
    prior = Prior.of(pairs, known)
    for row, pair in enumerate(pairs):
        expected = plain_matching(pair, known) | {
            "vectors": plain_sum(pair[0], known) @ plain_sum(pair[1], known),
            "initials": is_abbreviation(pair),
        }
        found = {name: prior.signals[name][row] for name in expected}
        assert found == pytest.approx({name: float(it) for name, it in expected.items()}, abs=1e-5)
        assert prior.are_opposed[row] == (are_opposed(pair) and not prior.are_entries[row])
