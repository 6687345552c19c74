"""Stores written by released versions. Never remake one: add another for a new format."""

import json
import subprocess
import tarfile
from contextlib import closing
from pathlib import Path

from storage.copying import copy_store
from storage.database import Database
from storage.reader import Reader
from storage.times import SECOND, moment_of
from storage.writer import Writer
from streamer import IngestSettings, Store
from streamer.corpus.corpus import Corpus
from streamer.corpus.selection import HiddenPhrase
from streamer.corpus.verify import verify
from streamer.ingest.coverage import Coverage
from streamer.ingest.files import ingest_files
from streamer.ingest.learner import Learner
from streamer.ingest.orders import Obeyed
from streamer.ingest.receipts import add_once
from streamer.ingest.texts import Texts
from streamer.settings import ReadingSettings
from tests.corpus import assert_holds
from tests.crashes import crashes
from tests.service import STREAMER

POSTED = (
    "But in 12 months, my administration has driven core inflation down to the lowest level "
    "in more than 5 years."
)


def unpack(name, folder):
    with tarfile.open(Path(__file__).with_name("released") / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "store"


def stored_manifest(folder):
    with closing(Database(folder / "db")) as database:
        return json.loads(database.get([b"manifest"])[0])


def test_format_1_opens_whole_and_goes_on(tmp_path):
    unpack("format-1", tmp_path)
    folder, file = tmp_path / "store", tmp_path / "ingested.txt"
    with Reader(folder) as reader:
        assert verify(reader).recomputed == 4
        assert Coverage.of(reader).spans == {"id/0": [(0, 1)]}
    with Store(folder) as store:
        assert store.phrase("the").syntax_signature == (
            "4e90ae8683c0dcf5c475a0349cdcabd62f25343990fb0afd119486766d420b37"
        )
    with Learner(folder, IngestSettings()) as learner:
        add_once(learner, [Texts([POSTED])], b"key")
        learner.add("And the new text.")
        ingest_files(learner, [file], ReadingSettings())
    with Store(folder) as store:
        assert_holds(store, [file.read_text(), POSTED, "And the new text."])


def test_format_1_text_has_its_segment_s_time_and_no_source(tmp_path):
    folder = unpack("format-1", tmp_path)
    segments = stored_manifest(folder)["corpora"]["ngram"]["segments"]
    last = moment_of(round(segments[-1]["newest"] * SECOND))
    with Reader(folder) as reader:
        copy_store(reader, tmp_path / "copy")
    assert stored_manifest(folder)["format"] == 1  # An earlier version could still open it.
    for each in (folder, tmp_path / "copy"):
        with Store(each) as store:
            assert [(each.name, each.latest) for each in store.info().sources] == [(None, last)]
            assert store.info(view={"since": last}).tokens == segments[-1]["tokens"]


def test_the_migration_survives_a_kill_at_any_step(tmp_path):
    folder, formats = unpack("format-1", tmp_path), set()
    for crashed in crashes(folder, lambda: Writer(folder).close()):
        formats.add(stored_manifest(crashed)["format"])
        with Reader(crashed) as reader:
            assert verify(reader).recomputed == 4
        with Store(crashed) as store:
            store.add(["And the new text."])
            assert_holds(
                store,
                [(tmp_path / "ingested.txt").read_text(), POSTED, "And the new text."],
                probes=3,
            )
        assert stored_manifest(crashed)["format"] == 2
    assert formats == {1, 2}


def test_format_1_answers_from_a_read_only_mount(tmp_path):
    folder = unpack("format-1", tmp_path)
    mounted = 'mount --bind -o ro "$0" "$0" && ! touch "$0/file" && exec "$@" --store "$0"'
    command = "unshare", "--map-root-user", "--mount", "sh", "-c", mounted, folder, *STREAMER
    request = '{"op": "neighbors", "phrase": "the", "model": "ppmi"}'
    done = subprocess.run([*command, "query"], input=request, capture_output=True, text=True)
    with Store(folder) as store:
        assert json.loads(done.stdout)["result"]["count"] == store.phrase("the").count > 0


def test_format_2_opens_whole_and_goes_on(tmp_path):
    folder, file = unpack("format-2", tmp_path), tmp_path / "ingested.jsonl"
    with Reader(folder) as reader:
        assert verify(reader).recomputed == 8
        assert Corpus.of(reader).spellings([("the", "imf")]) == [("the", "IMF")]
        [obeyed] = Obeyed.all_in(reader).values()
        assert obeyed.order.selection.phrase == HiddenPhrase.of(("quokka",))
        assert obeyed.order.ends == {"id/0": 1}
    with Store(folder) as store:
        assert store.phrase("the").syntax_signature == (
            "d4a2ef8e81487071e418b0e6999ab9f67630300bd0eb3b781d99c426030b2db3"
        )
        [wire] = store.info(view={"source": "the wire", "until": "2024-09-18"}).sources
        assert (wire.sentences, str(wire.latest)) == (1, "2024-03-01 09:30:00.250000+00:00")
        assert store.forget(containing="water", dry_run=True).sentences == 2
    with Learner(folder, IngestSettings()) as learner:
        add_once(learner, [Texts([POSTED])], b"key")
        learner.add("And the new text.")
        ingest_files(learner, [file], ReadingSettings())
    texts = [json.loads(line)["text"] for line in file.read_text().splitlines()]
    with Store(folder) as store:
        assert_holds(store, [*texts, POSTED, "And the new text."])
