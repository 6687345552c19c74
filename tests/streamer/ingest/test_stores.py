from resource import RLIMIT_FSIZE, getrlimit, setrlimit

import pytest
from gensim.models import KeyedVectors
from pyarrow import parquet

from storage.copying import copy_store
from storage.errors import StoreError
from storage.reader import Reader
from storage.writer import Writer
from streamer import IngestSettings, Store
from streamer.corpus.verify import verify
from streamer.errors import InputError
from streamer.ingest.coverage import NOTE, Coverage
from streamer.ingest.files import ingest_files
from streamer.ingest.learner import Learner
from streamer.ingest.merge import merge_stores
from streamer.settings import ReadingSettings
from streamer.similarity.export import export
from tests.corpus import assert_holds, sentences


def make(folder, texts, spans=(), **settings):
    with Learner(folder, IngestSettings(**settings)) as learner:
        learner.add("\n".join(texts))
        learner.remember(NOTE, Coverage(spans={"t/0": list(spans)}).model_dump_json())
        learner.commit()
    return folder


def merge(source, target):
    with Writer(source) as folded, Writer(target) as kept:
        merge_stores(folded, kept)
        verify(kept)


def test_merged_stores_equal_one_store_and_go_on_counting(tmp_path):
    texts = sentences(900)
    first = make(tmp_path / "a", texts[:300], [(0, 300)], threshold=3)
    second = make(tmp_path / "b", texts[300:600], [(300, 600)], threshold=9)
    merge(second, first)
    with Store(first) as store:
        store.add(texts[600:])
        assert_holds(store, texts)
    with pytest.raises(StoreError, match="already holds"):
        merge(second, first)


def test_merge_refuses_other_settings_and_overlapping_offsets(tmp_path):
    target = make(tmp_path / "a", ["One."], [(0, 5)])
    with pytest.raises(StoreError, match="seed 1, not 0"):
        merge(make(tmp_path / "b", ["Two."], seed=1), target)
    with pytest.raises(StoreError, match="same Kafka offsets"):
        merge(make(tmp_path / "c", ["Two."], [(4, 9)]), target)
    with Store(target) as store:
        assert_holds(store, ["One."])


def test_a_backup_is_one_commit_even_if_the_writer_has_merged_it_away(tmp_path):
    texts = sentences(800)
    with Store(tmp_path / "live", ingest=IngestSettings(batch_tokens=1_000, threshold=4)) as store:
        store.add(texts[:100])
        with Reader(tmp_path / "live") as reader:
            store.add(texts[100:])
            store.close()
            copy_store(reader, tmp_path / "backup")
            with pytest.raises(StoreError, match="not empty"):
                copy_store(reader, tmp_path / "backup")
    with Store(tmp_path / "backup") as backup:
        assert_holds(backup, texts[:100])


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin.gz"])
def test_gensim_loads_exported_vectors_and_gets_our_scores(speeches_store, tmp_path, name):
    with Reader(speeches_store) as reader:
        count = export(reader, tmp_path / name, min_count=50, limit=10**6, words_only=False)
    vectors = KeyedVectors.load_word2vec_format(tmp_path / name, binary=".bin" in name)
    assert len(vectors) == count
    with Store(speeches_store) as store:
        ours = store.similarity("health care", "education").scores.ppmi
    assert vectors.similarity("health_care", "education") == pytest.approx(ours, abs=1e-4)


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin.gz", "signatures.parquet"])
def test_an_export_that_fails_leaves_no_file_or_the_earlier_one(speeches_store, tmp_path, name):
    def export_to_a_small_disk():
        limits = getrlimit(RLIMIT_FSIZE)
        with Reader(speeches_store) as reader, pytest.raises(InputError, match="Cannot write"):
            setrlimit(RLIMIT_FSIZE, (2_000, limits[1]))
            try:
                export(reader, tmp_path / name, min_count=50, limit=300, words_only=True)
            finally:
                setrlimit(RLIMIT_FSIZE, limits)

    export_to_a_small_disk()
    assert list(tmp_path.iterdir()) == []
    (tmp_path / name).write_text("earlier")
    export_to_a_small_disk()
    assert (tmp_path / name).read_text() == "earlier"


def test_signatures_are_exported_as_parquet(speeches_store, tmp_path):
    with Reader(speeches_store) as reader:
        export(reader, tmp_path / "out.parquet", min_count=5, limit=100, words_only=True)
    rows = parquet.read_table(tmp_path / "out.parquet").to_pylist()
    assert len(rows) == 100
    with Store(speeches_store) as store:
        for row in rows[::20]:
            found = store.phrase(row["phrase"])
            assert (row["count"], row["signature"].hex()) == (found.count, found.signature)


def test_merge_refuses_a_file_that_both_stores_have(tmp_path):
    (tmp_path / "text").write_text("The same file.")
    for name in "ab":
        with Learner(tmp_path / name, IngestSettings()) as learner:
            ingest_files(learner, [tmp_path / "text"], ReadingSettings())
    with pytest.raises(StoreError, match="--again"):
        merge(tmp_path / "a", tmp_path / "b")
