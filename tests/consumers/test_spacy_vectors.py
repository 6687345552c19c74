import pickle
import tomllib
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
import spacy

from consumers.spacy_vectors import SPACE, make_streamer_vectors
from streamer import Store
from streamer.errors import InputError
from tests.corpus import sentences


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("streamer_vectors", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp(speeches_store):
    made = pipeline(store=str(speeches_store))
    with closing(made.get_pipe("streamer_vectors")):
        yield made


def test_the_entry_point_names_the_factory():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    named = project["entry-points"]["spacy_factories"]["streamer_vectors"]
    assert resolve_name(named) is make_streamer_vectors


def test_tokens_spans_and_documents_get_the_store_s_vectors(nlp, speeches_store):
    doc = nlp("Health care in Iraq")
    with Store(speeches_store) as store:
        expected = store.vectors(["iraq", "health care", doc.text]).vectors
        score = store.similarity("health care", "education", model="ppmi").score
    assert np.array_equal([doc[3].vector, doc[:2].vector, doc.vector], expected)
    assert doc[:2].similarity(nlp("education")[0]) == pytest.approx(score, abs=1e-4)
    assert np.array_equal(pickle.loads(pickle.dumps(doc))[1:3].vector, doc[1:3].vector)


def test_what_is_no_known_phrase_sums_its_known_tokens(nlp):
    doc = nlp("quokka  taxes\u200b \u200b " + "x" * 20_000)
    assert [token.has_vector for token in doc] == [False, False, True, False, False]
    assert doc.vector == pytest.approx(doc[2].vector, abs=1e-5)
    assert nlp("").vector.shape == doc.vector.shape
    assert nlp("We must cut taxes. " * 50).vector_norm == pytest.approx(1)
    with pytest.raises(InputError, match="Both sides"):
        doc.similarity(spacy.blank("en")("taxes"))


def test_a_batch_of_documents_takes_one_request(nlp, monkeypatch):
    asked, reply = [], Store.reply
    monkeypatch.setattr(Store, "reply", lambda *given: asked.append(1) or reply(*given))
    docs = list(nlp.pipe(sentences(40), batch_size=20))
    assert all(doc.has_vector and doc[0].has_vector for doc in docs)
    assert len(asked) == 2


def test_documents_from_before_and_after_a_new_basis_are_compared_in_one_space(tmp_path):
    with Store(tmp_path) as store:
        store.add(sentences(300))
        nlp = pipeline(store=str(tmp_path))
        early = nlp("America")
        store.add(sentences(600)[300:])
        late = nlp("America")
        assert early.user_data[SPACE] != late.user_data[SPACE]
        assert early.similarity(late) == pytest.approx(1, abs=1e-4)
        nlp.get_pipe("streamer_vectors").close()


def test_a_service_gives_vectors_too(service):
    node = service().start()
    node.client.add(sentences(200))
    expected = node.client.vectors(["the people"], model="ngram").vectors
    assert (expected.dtype, expected.any()) == (np.float32, True)
    assert np.array_equal(pipeline(url=node.url, model="ngram")("The people").vector, expected[0])


def test_the_config_needs_a_store_or_a_service():
    with pytest.raises(InputError, match="either `store` or `url`"):
        pipeline()
