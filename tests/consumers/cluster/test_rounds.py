"""A round is one call to each other node, all made at once."""

from contextlib import ExitStack, closing

import pytest

from consumers.cluster import wire
from consumers.cluster.host import ShardHost
from streamer import EngineSettings, Store
from streamer.corpus.corpus import Corpus
from streamer.engine import Engine
from streamer.similarity.request import SimilarityRequest
from tests.corpus import sentences

PAIRS = [
    ("peace", "security"),
    ("health care", "medical insurance"),
    ("health_care", "2 children"),
    ("2 years", "two years"),
    ("quokka tax", "income tax"),
    ("the state of our union is strong", "the state of the union is good"),
]


class CountedShard:
    """Asks a real host through the wire format, and notes each call."""

    def __init__(self, host, recipe):
        self.host, self.recipe, self.calls = host, recipe, []

    def run(self, lookup, *arguments):
        self.calls.append(lookup.name)
        call = wire.pack(wire.Call(lookup.name, arguments, None, pinned=True))
        return wire.unpack(self.host.submit(call).result()).value


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, texts = tmp_path_factory.mktemp("rounds"), sentences(2_000)
    for name, share in {"own": texts[::2], "other": texts[1::2], "both": texts}.items():
        with Store(folder / name) as store:
            store.add(share, source="speeches")
    return folder


@pytest.fixture(scope="module")
def cluster(folder):
    with ExitStack() as stack:
        host = stack.enter_context(closing(ShardHost(folder / "other", lambda info: info)))
        recipe = stack.enter_context(Store(folder / "other")).info().recipe
        other = CountedShard(host, recipe)
        engine = Engine(folder / "own", EngineSettings(), join=lambda own, _: Corpus([own, other]))
        yield stack.enter_context(closing(engine)), other.calls


@pytest.mark.parametrize("view", [None, {"source": "speeches"}])
@pytest.mark.parametrize(("model", "most_rounds"), [("blend", 2), ("ppmi", 2), ("ngram", 1)])
def test_a_similarity_takes_two_rounds_at_most(folder, cluster, model, most_rounds, view):
    engine, calls = cluster
    engine.reply(SimilarityRequest(a="war", b="fight", view=view))  # This learns the basis.
    with Store(folder / "both") as whole:
        for a, b in PAIRS:
            calls.clear()
            found = engine.reply(SimilarityRequest(a=a, b=b, model=model, view=view)).unwrap()
            assert 1 <= len(calls) <= most_rounds, calls
            expected = whole.similarity(a, b, model=model)
            assert (found.a, found.counts) == (expected.a, expected.counts)
            assert (found.unknown, found.scores.ngram) == (expected.unknown, expected.scores.ngram)


def test_a_batch_of_similarities_takes_two_rounds_too(cluster):
    engine, calls = cluster
    engine.reply(SimilarityRequest(a="war", b="fight"))
    calls.clear()
    words = ["the people", "our nation", "the world", "this year", "the congress"]
    replies = engine.replies([SimilarityRequest(a=a, b=b) for a in words for b in words])
    assert all(reply.result.score for reply in replies)
    assert calls == ["several", "contexts"]
