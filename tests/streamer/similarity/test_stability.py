import shutil
from contextlib import ExitStack
from itertools import combinations

import pytest

from storage.reader import Reader
from streamer import Model, Store
from streamer.corpus.corpus import Corpus
from streamer.ingest.learner import Learner
from streamer.settings import IngestSettings
from streamer.similarity.evidence import Evidence
from tests.corpus import sentences

WORDS = ["peace", "security", "jobs", "workers", "war", "nation", "country", "the", "we", "must"]
PAIRS = list(combinations([*((word,) for word in WORDS), ("health", "care")], 2))


def ppmi(evidence):
    return [each.ppmi for each in evidence.scores(PAIRS, [Model.PPMI])]


@pytest.fixture(scope="module")
def expected(speeches_store):
    with Store(speeches_store) as store:
        return pytest.approx(ppmi(store.evidence()), abs=0.02)


def test_a_few_added_sentences_hardly_move_a_common_pair(speeches_store, expected, tmp_path):
    shutil.copytree(speeches_store, tmp_path / "store")
    with Store(tmp_path / "store") as store:
        store.add(["Peace is near.", "Security matters to us.", "We want peace and security."])
        assert ppmi(store.evidence()) == expected


def test_a_basis_learned_from_nearly_the_same_text_gives_nearly_the_same_scores(
    speeches_store, expected, tmp_path
):
    shutil.copytree(speeches_store, tmp_path / "store")
    with Store(tmp_path / "store") as store:
        store.add(sentences(20_010)[20_000:])
        assert ppmi(Evidence(store.evidence().corpus)) == expected  # This has no saved basis.


def test_three_stores_score_as_one_store_of_the_same_text(expected, tmp_path):
    with ExitStack() as stack:
        readers = []
        for part in range(3):
            with Learner(tmp_path / str(part), IngestSettings()) as learner:
                for text in sentences(20_000)[part::3]:
                    learner.add(text)
                learner.commit()
            readers.append(stack.enter_context(Reader(tmp_path / str(part))))
        assert ppmi(Evidence(Corpus.of(*readers))) == expected
