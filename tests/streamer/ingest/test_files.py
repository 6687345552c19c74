import bz2
import gzip
import lzma
from pathlib import Path

import pytest
import zstandard

from streamer import IngestSettings, Store
from streamer.errors import InputError
from streamer.ingest.files import file_texts, ingest_files
from streamer.ingest.formats import READERS, FileFormat, FileSettings, read_texts
from streamer.ingest.learner import Learner
from tests.corpus import assert_holds, sentences

TEXTS = ['He said "yes, now".', "Café; naïve."]


def unwatched(*_):
    pass


def read(tmp_path, name, content, **settings):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(file_texts(tmp_path / name, FileSettings(**settings), unwatched))


@pytest.mark.parametrize(
    ("name", "content", "settings"),
    [
        ("a.txt", '\ufeffHe said "yes, now".\r\n\r\n  Café; naïve.', {}),
        ("a.txt", 'He said\n"yes, now".\n\nCafé;\nnaïve.\n', {"paragraphs": True}),
        (
            "a",
            '\n{"Text": "He said \\"yes, now\\"."}\n{"text": null}\n{"text": "Café; naïve."}',
            {},
        ),
        ("a.csv", 'id,text\n1,"He said ""yes, now""."\n,\n\n2,Café; naïve.\n', {}),
        (
            "A.CSV",
            '\ufeffMy title;\r\n\r\nID; Body \r\n1;"He said ""yes, now""."\r\n2;"Café; naïve."',
            {"field": "body"},
        ),
        ("a.csv", 'text\nHe said "yes, now".\nCafé; naïve.\n', {}),
        ("a.tsv", 'text\tid\nHe said "yes, now".\t1\nCafé; naïve.\t2\n', {}),
        ("a.tsv", '"id"\t"text"\n1\t"He said ""yes, now""."\n2\t"Café; naïve."\n', {}),
    ],
)
def test_files_as_people_save_them_give_the_same_texts(tmp_path, name, content, settings):
    assert read(tmp_path, name, content, **settings) == TEXTS


def test_quotes_in_a_tsv_count_only_where_they_fit(tmp_path):
    quoted = 'text\tnote\n"One\ntwo."\t"a\nb"\n"A\ttab."\tc\n'
    assert read(tmp_path, "a.tsv", quoted) == ["One\ntwo.", "A\ttab."]
    plain = 'id\ttext\n1\t"Hello, she said.\n2\tGoodbye."\n'
    assert read(tmp_path, "a.tsv", plain) == ['"Hello, she said.', 'Goodbye."']


def test_every_format_has_a_reader():
    assert set(READERS) == set(FileFormat)


@pytest.mark.parametrize("separator", ",\t")
def test_a_row_is_read_without_waiting_for_later_lines(separator):
    lines = iter(["Title\n", f"id{separator}text\n", f"1{separator}First.\n", "unread"])
    assert next(read_texts(Path("a.csv"), lines, FileSettings())) == "First."
    assert list(lines) == ["unread"]


def test_json_records_without_text_or_with_half_an_emoji_do_not_stop_a_file(tmp_path):
    content = '{"delete": 1}\n{"text": "Cut \\ud83d"}\n\ufeff{"text": "Joined."}'
    assert read(tmp_path, "a.jsonl", content) == ["Cut", "Joined."]


@pytest.mark.parametrize(
    "compress", [gzip.compress, bz2.compress, lzma.compress, zstandard.compress]
)
def test_compression_is_recognised_by_content(tmp_path, compress):
    assert read(tmp_path, "a", compress("\n".join(TEXTS).encode())) == TEXTS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"fine\ncaf\xe9\n", "line 2: not UTF-8"),
        ("a.txt", "some text".encode("utf-16"), "not UTF-8"),
        ("a.txt", b"x" * (1 << 20) + b"x\n", "1 MiB"),
        ("a.gz", gzip.compress(b"words " * 1000, mtime=0)[:-20], "Cannot read"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2: JSON Lines"),
        ("a.jsonl", '{"body": "a"}', "no field 'text'"),
        ("a.jsonl", '{"text": 5}', "not text"),
        ("a.csv", "id,body\n1,a\n", "no header names a column 'text'"),
        ("a.csv", "id,text\n1,a\n2,one, two\n", "line 3: 3 cells"),
        ("a.csv", "id,type,body\n1,text,Hello\n2,image,\n", "no header names a column 'text'"),
        ("a.csv", 'id,text\n1,"never closed\n2,b\n', "line 2"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)


@pytest.fixture
def ingest(tmp_path):
    def ingest(*contents, again=False):
        paths = [tmp_path / f"file-{number}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with Learner(tmp_path / "store", IngestSettings(batch_tokens=200)) as learner:
            return ingest_files(learner, paths, FileSettings(), again=again, watch=unwatched)

    return ingest


@pytest.fixture
def holds(tmp_path):
    def holds(texts):
        with Store(tmp_path / "store") as store:
            assert_holds(store, texts, probes=10)

    return holds


def test_a_repeated_file_is_skipped_unless_asked_for(ingest, holds):
    texts = sentences(60)
    assert ingest("\n".join(texts), "\r\n".join(texts) + "\r\n") == 60
    assert ingest(gzip.compress("\n".join(texts).encode())) == 60
    holds(texts)
    ingest("\n".join(texts), again=True)
    holds(texts * 2)


def test_a_grown_file_continues(ingest, holds):
    texts = sentences(90)
    ingest("\n".join(texts[:30]))
    assert ingest("\n".join(texts[:60])) == 30
    assert ingest("\n".join(texts), "\n".join(texts[:30])) == 90
    holds(texts)


def test_an_interrupted_run_resumes(ingest, holds):
    texts = sentences(90)
    with pytest.raises(InputError, match="line 71"):
        ingest("\n".join(texts[:70]).encode() + b"\n\xff")
    assert 0 < ingest("\n".join(texts)) <= 70
    holds(texts)


def test_files_that_only_start_alike_are_both_counted(ingest, holds):
    assert ingest("Hello.\nOne.\nThe end.", "Hello.\nTwo.\nThe end.", "Hello.") == 0
    holds(["Hello.", "One.", "The end.", "Hello.", "Two.", "The end.", "Hello."])


def test_a_last_line_that_was_cut_short_is_counted_whole_when_it_is_finished(ingest, holds):
    ingest("First.\nSecond.\nThe cat")
    assert ingest("First.\nSecond.\nThe cats sleep.\nLast.") == 2
    holds(["First.", "Second.", "The cat", "The cats sleep.", "Last."])
