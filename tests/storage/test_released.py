"""Stores written by released versions. Never remake one: add another for a new format."""

import tarfile
from pathlib import Path

from storage.reader import Reader
from streamer import IngestSettings, Store
from streamer.corpus.verify import verify
from streamer.ingest.coverage import Coverage
from streamer.ingest.files import ingest_files
from streamer.ingest.formats import FileSettings
from streamer.ingest.learner import Learner
from streamer.ingest.receipts import add_once
from tests.corpus import assert_holds

POSTED = (
    "But in 12 months, my administration has driven core inflation down to the lowest level "
    "in more than 5 years."
)


def test_format_1_opens_whole_and_goes_on(tmp_path):
    with tarfile.open(Path(__file__).with_name("released") / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder, file = tmp_path / "store", tmp_path / "ingested.txt"
    with Reader(folder) as reader:
        assert verify(reader).recomputed == 4
        assert Coverage.of(reader).spans == {"id/0": [(0, 1)]}
    with Store(folder) as store:
        assert store.phrase("the").syntax_signature == (
            "4e90ae8683c0dcf5c475a0349cdcabd62f25343990fb0afd119486766d420b37"
        )
    with Learner(folder, IngestSettings()) as learner:
        add_once(learner, POSTED, b"key")
        learner.add("And the new text.")
        ingest_files(learner, [file], FileSettings(), again=False, watch=lambda *_: None)
    with Store(folder) as store:
        assert_holds(store, [file.read_text(), POSTED, "And the new text."])
