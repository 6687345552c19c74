import numpy as np
import pytest
import spacy

from streamer.text.maxout import maxout
from streamer.text.parser import Parser
from streamer.text.pipeline import default_pipeline
from tests.corpus import sentences


def layer(inputs, pieces, units):
    chance = np.random.default_rng(inputs)
    shapes = (37, inputs), (inputs, pieces, units), (pieces, units)
    return [chance.standard_normal(shape, np.float32) for shape in shapes]


@pytest.mark.parametrize("sizes", [(288, 3, 96), (21, 2, 13), (3, 1, 1)])
def test_a_row_gets_its_greatest_pieces_whatever_else_is_in_the_batch(sizes):
    rows, weights, biases = layer(*sizes)
    found = maxout(rows, weights, biases)
    plain = (np.einsum("ri,ipu->rpu", rows, weights, dtype=float) + biases).max(axis=1)
    assert found == pytest.approx(plain, abs=1e-3)
    assert found.tolist() == [maxout(row[None], weights, biases)[0].tolist() for row in rows]


def test_the_parser_finds_what_spacy_does_as_it_comes():
    def analyses(parser):
        columns = ["TAG", "HEAD", "DEP", "LEMMA", "ENT_TYPE"]
        return [doc.to_array(columns).tolist() for doc in parser.parse(sentences(100))]

    parser = Parser()
    assert "maxout" not in {each.name for each in parser._nlp.get_pipe("ner").model.walk()}
    quick = analyses(parser)
    parser._nlp = spacy.load(default_pipeline())
    assert quick == analyses(parser)
