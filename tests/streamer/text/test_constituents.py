import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from streamer.text.constituents import Tree, category, constituents, with_slashes

SENTENCE = """
    she/PRP/nsubj/2 has/VBZ/aux/2 said/VBD/ROOT/2 that/IN/mark/8 the/DT/det/7 big/JJ/amod/7
    red/JJ/amod/7 dog/NN/nsubj/8 ate/VBD/ccomp/2 it/PRP/dobj/8 at/IN/prep/8 noon/NN/pobj/10
    ././punct/2
"""


def parsed(text):
    words, tags, relations, heads = zip(*(each.split("/") for each in text.split()), strict=True)
    return Doc(Vocab(), words=words, tags=tags, deps=relations, heads=list(map(int, heads)))


def by_text(doc, labels):
    return {doc[start:end].text: names for (start, end), names in labels.items()}


def test_each_step_of_a_head_is_a_constituent():
    doc = parsed(SENTENCE)
    labels = by_text(doc, constituents(Tree.of(doc)))
    assert {text: names for text, names in labels.items() if " " in text} == {
        "red dog": ("NX",),
        "big red dog": ("NX",),
        "the big red dog": ("NP",),
        "at noon": ("PP", "ADV"),
        "ate it": ("VP",),
        "ate it at noon": ("VP",),
        "the big red dog ate it at noon": ("S",),
        "that the big red dog ate it at noon": ("SBAR",),
        "said that the big red dog ate it at noon": ("VP",),
        "has said that the big red dog ate it at noon": ("VP",),
        "she has said that the big red dog ate it at noon": ("S",),
        doc[:].text: ("S",),
    }
    assert labels["noon"] == ("NN", "NP")
    assert labels["dog"] == ("NN",)
    assert labels["ate"] == ("VBD",)


@pytest.mark.parametrize(
    ("text", "label"),
    [("the big red", "NP/NN"), ("the", "NP/NX"), ("at", "ADV/NP"), ("ate it at noon", "S\\NP")],
)
def test_slashed_labels(text, label):
    doc = parsed(SENTENCE)
    assert label in by_text(doc, with_slashes(constituents(Tree.of(doc)), len(doc)))[text]


def test_category_is_the_label_of_the_whole_subtree():
    labels = " ".join(map(category, parsed(SENTENCE)))
    assert labels == "NP VBZ S IN DT ADJP ADJP NP SBAR NP PP NP ."


def test_a_subtree_that_another_word_interrupts_is_no_constituent():
    doc = parsed("men/NNS/nsubj/1 came/VBD/ROOT/1 in/IN/prep/0 hats/NNS/pobj/2")
    labels = by_text(doc, constituents(Tree.of(doc)))
    assert [text for text in labels if " " in text] == ["in hats"]


def test_a_question_without_its_auxiliary_is_no_clause():
    doc = parsed("do/VBP/aux/2 we/PRP/nsubj/2 need/VB/ROOT/2 it/PRP/dobj/2")
    labels = by_text(doc, constituents(Tree.of(doc)))
    assert [text for text in labels if " " in text] == ["need it", "do we need it"]


@given(st.data())
def test_constituents_of_any_tree_nest(data):
    order = data.draw(st.permutations(range(data.draw(st.integers(1, 9)))))
    heads = [0] * len(order)
    for at, token in enumerate(order):
        heads[token] = data.draw(st.sampled_from(order[: at or 1]))
    tags = [data.draw(st.sampled_from(["NN", "VBD", "IN", "JJ", ","])) for _ in heads]
    names = st.sampled_from(["nsubj", "dobj", "conj", "punct", "det", "mark", "prep"])
    spans = constituents(Tree(tags, [data.draw(names) for _ in heads], heads))
    assert not any(a < c < b < d for a, b in spans for c, d in spans)
