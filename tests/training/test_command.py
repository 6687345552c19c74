import gzip
import lzma
import sys
from argparse import Namespace

import pytest

from streamer.models.language_model.backoff import BackoffModel
from training import command
from training.command import TrainingJob
from training.language_model.__main__ import CORPORA, main
from training.manifest import sha256

NEWS = "corpus/reuters21578.txt.xz"


@pytest.fixture
def data(tmp_path):
    (tmp_path / "corpus").mkdir()
    for name in CORPORA:
        (tmp_path / f"corpus/{name}.txt.xz").write_bytes(lzma.compress(b"The cat saw Leeds .\n"))
    return tmp_path


def job(data):
    return TrainingJob("frames", Namespace(data=data, output=data, own_data=False))


def test_a_file_with_the_listed_checksum_is_accepted(data, monkeypatch):
    monkeypatch.setattr(command, "training_files", lambda _: {NEWS: sha256(data / NEWS)})
    assert job(data).input(NEWS) == data / NEWS


def test_a_file_with_another_checksum_is_refused(data):
    with pytest.raises(SystemExit, match=r"differs.*--own-data"):
        job(data).input(NEWS)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SystemExit, match=r"reuters21578\.txt\.xz is missing"):
        job(tmp_path).input(NEWS)


def test_a_trainer_is_held_to_the_files_that_the_manifest_gives_its_model(data):
    with pytest.raises(SystemExit, match="does not say that frames learns from"):
        job(data).input("corpus/sotu-1946-2026.txt.xz")
    with pytest.raises(SystemExit, match="does not say that frames writes"):
        job(data).output("weights.json")


def test_a_model_is_trained_on_own_data_into_another_folder(data, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["", str(data), "--own-data", "--output", str(data / "out")])
    main()
    assert capsys.readouterr().err.count("differs") == len(CORPORA)
    [model], [words] = data.rglob("background.npz"), data.rglob("common-words.txt.gz")
    seen, unseen = BackoffModel.load(model).log_probs([("the", "cat"), ("the", "saw")])
    assert seen > unseen
    assert gzip.decompress(words.read_bytes()) == b"cat\nsaw"
