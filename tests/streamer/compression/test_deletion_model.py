import subprocess
import sys
from itertools import pairwise, product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.compression.decoder import Decoder, Problem
from streamer.compression.deletion.chain import chances_at_length
from streamer.compression.deletion.features import word_piece_tokenizer, word_pieces
from streamer.compression.deletion.model import shipped_deletion_model
from streamer.compression.deletion.regularity import is_regular
from streamer.compression.options import EditVerdict, cut
from streamer.compression.punctuation import Punctuation
from streamer.compression.rendering import render
from streamer.compression.review import Reviewer
from streamer.compression.style import Style
from streamer.text.tokens import tokenize

NEWS = "Officials said on Monday that a fire has destroyed a school in the north of Leeds."


@given(st.lists(st.booleans(), min_size=1, max_size=6), st.integers(0, 6), st.integers(0, 99))
def test_chances_at_a_length_equal_a_sum_over_every_chain(counts, length, seed):
    length, size = min(length, sum(counts)), len(counts)
    seams = np.triu(np.random.default_rng(seed).random((size + 1, size + 1)))
    weights = {}
    for kept in product((0, 1), repeat=size):
        if np.dot(kept, counts) == length:
            chain = [-1, *np.flatnonzero(kept), size]
            weights[kept] = prod(seams[left + 1, right] for left, right in pairwise(chain))
    expected = np.average(list(weights), axis=0, weights=list(weights.values()))
    assert chances_at_length(seams, counts, length) == pytest.approx(expected)


def test_the_model_keeps_the_event_and_as_many_words_as_asked(compressor):
    [sentence] = compressor.parse([NEWS])
    for words in (6, 12):
        chance = shipped_deletion_model().survival(sentence, Style.HEADLINE, words / 16).chance
        by_form = {node.form: chance[node.at] for node in sentence.words}
        assert sum(chance[node.at] for node in sentence.words) == pytest.approx(words)
        assert by_form["monday"] < 0.5 < by_form["fire"]


@pytest.mark.parametrize(
    ("text", "sound", "flawed"),
    [
        ("Our first duty is to keep the peace.", "first", "to keep the peace"),
        ("The firm said on Monday that it wants to buy a mine.", "on Monday", "buy a mine"),
        ("The young player has won it twice.", "twice", "The young player"),
    ],
)
def test_the_model_tells_which_cut_breaks_a_sentence(compressor, text, sound, flawed):
    [sentence] = compressor.parse([text])
    cuts = [cut(next(sentence.find([tokenize(gone)])), gone) for gone in (sound, flawed)]
    pieces = render(sentence, Punctuation(sentence), sorted(cuts, key=lambda it: it.span.start))
    harmless, harmful = shipped_deletion_model().flaws(sentence, pieces, cuts)
    assert harmless < 0.5 < harmful


def test_the_runtime_starts_no_telemetry(tmp_path):
    """It would begin by writing a device id under the home folder."""
    load = "import streamer.compression.deletion.model as it; it.shipped_deletion_model()"
    subprocess.run([sys.executable, "-c", load], env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.rglob("*onnxruntime*")) == []


def test_words_are_split_into_the_longest_known_pieces():
    known = ["[UNK]", "ca", "cafe", "##s", "n", "'", "t"]
    tokenizer = word_piece_tokenizer({piece: row for row, piece in enumerate(known)})
    pieces = word_pieces(["cafés", "n't", "政府"], tokenizer)
    assert pieces == [["[CLS]"], ["cafe", "##s"], ["n", "'", "t"], ["[UNK]"], ["[SEP]"]]
    assert word_pieces(["caßs"], tokenizer)[1] == ["ca", "[UNK]"]


def test_the_longest_sentence_fits_the_model(compress):
    text = "The dog " + "antidisestablishmentarianism-like " * 60 + "barked with the cat."
    assert compress(text, style="headline").text


@pytest.mark.parametrize(
    ("gone", "expected"),
    [
        ("on Monday", True),
        ("Officials said on Monday that", True),
        ("in the north of Leeds", True),
        ("a school", False),
        ("the north of Leeds", False),
        ("has", False),
        ("destroyed a school", False),
    ],
)
def test_a_regular_cut_takes_nothing_that_the_parse_needs(compressor, gone, expected):
    [sentence] = compressor.parse([NEWS])
    [span] = sentence.find([tuple(gone.lower().split())])
    assert is_regular(sentence, *sentence.words_around(span)) is expected


@pytest.mark.parametrize(("words", "can_go"), [("to keep the peace", False), ("first", True)])
def test_review_refuses_a_broken_output_that_the_judge_let_pass(compressor, words, can_go):
    [sentence] = compressor.parse(["Our first duty is to keep the peace."])
    option = cut(next(sentence.find([tokenize(words)])), words)
    option.verdict = EditVerdict(risk=0.0, change=1.0, importance=0.0)
    [output] = Decoder(Problem(sentence, Punctuation(sentence), [option]), {}).within(7, 1)
    assert words not in output.text
    assert Reviewer(Style.CONCISE).refused([output]) == ([] if can_go else [output])
