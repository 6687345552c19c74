import resource
import shutil
import subprocess
from threading import Event, Thread

import pytest

from storage.database import Database
from storage.errors import DamagedStoreError, StoreError
from storage.reader import Reader
from storage.writer import Writer
from streamer import IngestSettings, Store
from streamer.corpus.verify import verify
from streamer.ingest.learner import Learner
from tests.corpus import assert_holds, sentences
from tests.service import STREAMER


@pytest.fixture
def folder(tmp_path):
    with Learner(tmp_path / "store", IngestSettings(threshold=8)) as learner:
        for part in (sentences(400)[:200], sentences(400)[200:]):
            learner.add("\n".join(part))
            learner.commit()
    return tmp_path / "store"


def flip(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def cut(path):
    path.write_bytes(path.read_bytes()[:-40])


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        *(
            (files, each)
            for files in ("segments/*", "db/*.sst", "db/MANIFEST-*")
            for each in (flip, cut, remove)
        ),
        ("db", remove),
    ],
)
def test_damage_is_an_error_and_never_a_wrong_answer_or_a_cleanup(folder, pattern, damage):
    damage(max(folder.glob(pattern), key=lambda path: path.stat().st_size))
    segments = set(folder.glob("segments/*"))
    with pytest.raises(StoreError, match=str(folder)), Reader(folder) as reader:
        verify(reader)
    with pytest.raises(StoreError, match=str(folder)):
        Learner(folder, IngestSettings()).close()
    assert set(folder.glob("segments/*")) == segments


def test_verify_finds_an_accumulator_that_is_not_its_text_s(folder):
    with Writer(folder) as writer:
        rows, change = writer.accumulators("ngram", [b"the"], 256), writer.change()
        rows.sums[0, 3] += 1
        change.put_accumulators("ngram", [b"the"], rows)
        writer.commit(change)
        with pytest.raises(DamagedStoreError, match="accumulator of 'the'"):
            verify(writer)


@pytest.mark.parametrize("threshold", [64, 1], ids=["in the segment", "in the database"])
def test_a_full_disk_is_a_clear_error_and_what_was_committed_survives(folder, tmp_path, threshold):
    def fill_the_disk():
        limit = 30_000 if threshold == 64 else 1_000_000
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    (tmp_path / "more.txt").write_text("\n".join(sentences(800)[400:]))
    command = [
        *STREAMER,
        "ingest",
        tmp_path / "more.txt",
        "--store",
        folder,
        f"--threshold={threshold}",
    ]
    done = subprocess.run(command, preexec_fn=fill_the_disk, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: Cannot use the store in {folder}")
    with Store(folder) as store:
        assert_holds(store, sentences(400), probes=10)
        store.add(["One more."])
        assert len(list(folder.glob("segments/*"))) == store.info().segments


def test_a_second_writer_is_told_the_folder_and_the_cause(folder):
    with Writer(folder), pytest.raises(StoreError, match=f"Another process is writing.*{folder}"):
        Writer(folder)


def test_a_writer_that_cannot_open_the_database_lets_go_of_the_lock(folder):
    (folder / "db" / "CURRENT").rename(folder / "CURRENT")
    with pytest.raises(StoreError, match="Cannot use") as kept_with_its_traceback:
        Writer(folder)
    (folder / "CURRENT").rename(folder / "db" / "CURRENT")
    Writer(folder).close()
    assert kept_with_its_traceback.tb


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(StoreError, match="holds other files"):
        Store(tmp_path).add(["Text."])
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("setting", [{"seed": 1}, {"bits": 128}])
def test_other_settings_are_refused(folder, setting):
    with pytest.raises(StoreError, match=f"made with {next(iter(setting))}"):
        Learner(folder, IngestSettings(**setting))


def test_a_later_format_is_refused(folder):
    with Writer(folder) as writer:
        change = writer.change()
        change.manifest.format += 1
        writer.commit(change)
    with pytest.raises(StoreError, match="has format 3"):
        Reader(folder)


def test_readers_see_whole_commits_through_merges_and_compactions(tmp_path):
    done = Event()

    def write(learner):
        try:
            for _ in range(100):
                learner.add("left middle right")
                learner.commit()
        finally:
            done.set()

    with Learner(tmp_path, IngestSettings(threshold=3)) as learner, Store(tmp_path) as reader:
        Thread(target=write, args=(learner,)).start()
        seen = []
        while not done.is_set():
            with Store(tmp_path) as newcomer:
                for evidence in (reader.evidence(), newcomer.evidence()):
                    [summed] = evidence.lsh["ngram"].signatures([("middle",)]).counts
                    assert (
                        [summed]
                        == evidence.corpus.counts([("right",)])
                        == [evidence.corpus.sentences]
                    )
            seen.append(reader.evidence().corpus.sentences)
        assert seen == sorted(seen) != []
        assert reader.phrase("left").count == 100


def test_an_interrupt_inside_a_commit_leaves_the_store_sound(tmp_path, monkeypatch):
    def write_then_interrupt(database, entries):
        monkeypatch.undo()
        database.write(entries)
        raise KeyboardInterrupt

    with Store(tmp_path, ingest=IngestSettings(threshold=2)) as store:
        store.add(["A cat."] * 3)
        monkeypatch.setattr(Database, "write", write_then_interrupt)
        with pytest.raises(KeyboardInterrupt):
            store.add(["A cat."] * 4)
        store.add(["A cat."])
        assert_holds(store, ["A cat."] * 8)
