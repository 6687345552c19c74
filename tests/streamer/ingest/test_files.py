import bz2
import gzip
import io
import json
import lzma
import os
import textwrap
from datetime import datetime
from pathlib import Path

import fastavro
import pyarrow as pa
import pyarrow.parquet
import pytest
import zstandard

from storage.times import time_of
from streamer.errors import InputError
from streamer.ingest.files import ingest_files
from streamer.ingest.reading.formats import READERS
from streamer.ingest.reading.records import RecordReader
from streamer.settings import FileFormat, ReadingSettings
from streamer.text.sentences import split_sentences
from tests.corpus import sentences
from tests.reading import Collector, piped, tar_file, zip_file

TEXTS = ['He said "yes, now".', "Café; naïve."]
RECORDS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]


def collect(tmp_path, name, content, **settings):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    collector = Collector()
    outcome = ingest_files(collector, [tmp_path / name], ReadingSettings(**settings))
    return collector, outcome.problems


def read(tmp_path, name, content, **settings):
    return collect(tmp_path, name, content, **settings)[0].texts


def read_piped(content, **settings):
    with piped(content) as path:
        ingest_files(collector := Collector(), [path], ReadingSettings(**settings))
    return collector.texts


def avro_file(records):
    fields = [{"name": "id", "type": "int"}, {"name": "text", "type": "string"}]
    fastavro.writer(
        file := io.BytesIO(), {"type": "record", "name": "R", "fields": fields}, records
    )
    return file.getvalue()


def parquet_file(records):
    pyarrow.parquet.write_table(pa.Table.from_pylist(records), file := io.BytesIO())
    return file.getvalue()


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
        ("a.txt", "\n".join(TEXTS).encode("cp1252"), {"encoding": "windows-1252"}),
        ("a.txt", "\r\n".join(TEXTS).encode("utf-16"), {"encoding": "utf-16"}),
        ("a.txt", '\x1b[32mHe\x1b[0m <b>said</b> &quot;yes, now".\nCaf&eacute;; na&#239;ve.', {}),
        ("a.txt", f"{TEXTS[0]}\n{json.dumps(RECORDS[1])}\n", {}),
        ("a.json", json.dumps(RECORDS), {}),
        ("a", json.dumps(RECORDS, indent=2), {}),
        ("a", json.dumps(TEXTS), {}),
        ("a", "".join(json.dumps(each, indent=1) + "\n" for each in RECORDS), {}),
        ("a", json.dumps({"Data": {"posts": RECORDS}}, indent=2), {"field": "data.posts.text"}),
        ("a.jsonl", "\n".join(map(json.dumps, TEXTS)), {}),
        ("a.jsonl", "\n".join(json.dumps(json.dumps(each)) for each in RECORDS), {}),
        ("a.jsonl", json.dumps({"a": TEXTS[0], "b": TEXTS[1]}), {"field": ["a", "b"]}),
        ("a.csv", 'a,id,b\n"He said ""yes, now"".",1,Café; naïve.\n', {"field": ["a", "b"]}),
        ("a.csv", 'id,text\n1,"He said ""yes, now""."\nid,text\n2,Café; naïve.\n', {}),
        (
            "a",
            "<!DOCTYPE html>\n<html><head><style>p {}</style></head>\n<body><p>He said\n"
            '"yes, <i>now</i>".<script>var a;</script><div>Caf&eacute;; naïve.',
            {},
        ),
        ("a", avro_file(RECORDS), {}),
        ("a", parquet_file(RECORDS), {}),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_files_as_people_save_them_give_the_same_texts(tmp_path, name, content, settings):
    assert read(tmp_path, name, content, **settings) == TEXTS


def test_quotes_in_a_tsv_count_only_where_they_fit(tmp_path):
    quoted = 'text\tnote\n"One\ntwo."\t"a\nb"\n"A\ttab."\tc\n'
    assert read(tmp_path, "a.tsv", quoted) == ["One\ntwo.", "A\ttab."]
    plain = 'id\ttext\n1\t"Hello, she said.\n2\tGoodbye."\n'
    assert read(tmp_path, "a.tsv", plain) == ['"Hello, she said.', 'Goodbye."']


def test_every_format_has_a_reader():
    assert {*READERS, FileFormat.TEXT} == set(FileFormat)


@pytest.mark.parametrize(
    "start", ["id,text\n1,First.\n", "id\ttext\n1\tFirst.\n", '{"text": "First."}\n', "First.\n"]
)
def test_a_pipe_is_committed_when_it_goes_quiet(start):
    output, entry = os.pipe()
    os.write(entry, start.encode())
    open_ends = [entry]

    class Closing(Collector):
        def commit(self):
            super().commit()
            if self.texts and open_ends:  # Nothing else ends the pipe.
                os.close(open_ends.pop())

    ingest_files(collector := Closing(), [Path(f"/dev/fd/{output}")], ReadingSettings())
    os.close(output)
    assert collector.texts == ["First."]


@pytest.mark.parametrize(
    "content",
    [
        'id,Text,author\n1,"He said ""yes, now"".",Ann\n2,Café; naïve.,Bo\n',
        'text\n"He said ""yes, now""."\nCafé; naïve.\n',
        gzip.compress(json.dumps(RECORDS).encode()),
        tar_file({"a.json": json.dumps(RECORDS).encode()}),
        zip_file({"a.json": json.dumps(RECORDS).encode()}),
    ],
    ids=range(5),
)
def test_a_pipe_is_read_as_a_file_is(content):
    assert read_piped(content) == TEXTS


@pytest.mark.parametrize("start", ["id,body\n", "My export\n\nid,text\n"])
def test_a_piped_table_is_not_counted_cell_by_cell(start):
    table = start + "1,The cat sat.\n2,The dog ran.\n"
    with pytest.raises(InputError, match=r"looks like a table.*--field"):
        read_piped(table)
    assert read_piped(table, format="text") == table.replace("\n\n", "\n").splitlines()


@pytest.mark.parametrize(
    "table",
    [
        "1,The cat sat.\n2,The dog ran.\n",
        '17,2024-01-31,"Well, it sat.",ann\r\n\r\n18,2024-02-01,"It ran,\nfar.",bob\r\n',
        "The cat sat.;positive\nThe dog ran.;negative\n",
        "2024-01-31 09:30\tThe cat sat.\n2024-01-31 09:31\tThe dog ran.\n",
    ],
)
def test_a_piped_table_with_no_header_is_not_counted_row_by_row(table):
    with pytest.raises(InputError, match=r"table with no header.*--format text"):
        read_piped(table)
    assert read_piped(table, format="text")[0] == table.splitlines()[0]


@pytest.mark.parametrize(
    "lines",
    [
        ["However, the cat sat.", "Later, the dog ran."],
        ["2024-01-31 09:30:00,125 INFO Started", "2024-01-31 09:30:01,250 INFO Stopped"],
        ["1,000 cats sat.", "2,500 dogs ran."],
        ["INFO | The cat sat.", "WARN | The dog ran."],
        ["\tThe cat sat.", "\tThe dog ran."],
    ],
)
def test_piped_prose_and_logs_are_not_taken_for_a_table(lines):
    assert read_piped("\n".join(lines) + "\n") == [line.strip() for line in lines]


def test_a_column_that_is_named_twice_is_read_once(tmp_path):
    table = "id,text\n1,The cat sat.\n"
    assert read(tmp_path, "a.csv", table, field=["text", "Text"]) == ["The cat sat."]


@pytest.mark.parametrize(
    "odd", ["Plain.", "It&rsquo;s <b>so</b>.", "猫が座っていた", "One\nand two"]
)
def test_records_that_are_read_together_give_what_each_gives_alone(tmp_path, odd):
    records = [
        {"text": text, "time": 1_700_000_000 + at, "source": f"s{at % 3}"}
        if at % 4
        else {"text": text}
        for at, text in enumerate([*sentences(20), odd, *sentences(5)])
    ]
    collector, problems = collect(tmp_path, "a.jsonl", "\n".join(map(json.dumps, records)))
    reader = RecordReader(ReadingSettings())
    batches = [each for record in records for each in reader.read(record, "", None, "a.jsonl")]
    alone = [(text, each.time, each.source) for each in batches for text in each.texts]
    assert (collector.stamped, problems.counts) == (alone, reader.problems.counts)


def test_an_array_is_read_whatever_its_length_and_names_a_record_by_its_line(tmp_path):
    records = [{"text": text} for text in sentences(11_000)]
    assert len(content := json.dumps(records)) > 1 << 20
    assert read(tmp_path, "a.json", content) == sentences(11_000)
    records[100]["time"] = "01/02/2024"
    with pytest.raises(InputError, match=r"a\.json, line 302: .*ambiguous"):
        read(tmp_path, "a.json", json.dumps(records, indent=1))


@pytest.mark.parametrize("pack", [tar_file, zip_file])
def test_each_file_of_an_archive_is_read_under_its_own_name(tmp_path, pack):
    members = {
        "news/a.csv": b"id,text\n1,One.\n",
        "news/b.txt.gz": gzip.compress(b"Two.\n"),
        "news/._a.csv": b"Finder's notes",
        "logo.png": b"\x89PNG\r\n\x1a\n\0\0\0",
        "about.json": b'{"version": 2}',
        "feed.xml": b"<rss>\n<id>7</id>\n</rss>",
    }
    collector, problems = collect(tmp_path, "archive", pack(members))
    assert collector.stamped == [("One.", None, "a.csv"), ("Two.", None, "b.txt.gz")]
    assert problems.counts == {"unknown_format": 3, "no_text": 1}


def test_records_without_the_field_are_reported_with_the_option_that_reads_them(tmp_path):
    lines = ['{"text": "Read."}'] * 10 + ['{"id": "a1", "post": {"body": "Not read."}}'] * 990
    collector, problems = collect(tmp_path, "a.jsonl", "\n".join(lines))
    [line] = problems.describe()
    assert len(collector.texts) == 10
    assert "Left out 990 records" in line and "line 11" in line and "--field post.body" in line


def test_rows_keep_their_own_time_and_source_or_get_the_files(tmp_path):
    table = "Source;TEXT;Time\nbbc;One.;2024-01-31\n;Two.;\n"
    day, other = time_of(datetime(2024, 1, 31)), time_of(datetime(1990, 5, 6))
    assert collect(tmp_path, "a.csv", table)[0].stamped == [
        ("One.", day, "bbc"),
        ("Two.", None, "a.csv"),
    ]
    given = {"time": "1990-05-06", "source": "all"}
    assert collect(tmp_path, "a.csv", table, **given)[0].stamped == [
        ("One.", other, "all"),
        ("Two.", other, "all"),
    ]
    named = {"time_field": "time", "source_field": "source"}
    assert collect(tmp_path, "a.csv", table, **given, **named)[0].stamped == [
        ("One.", day, "bbc"),
        ("Two.", other, "all"),
    ]


@pytest.mark.parametrize(("name", "content"), [("a.csv", "text\nOne."), ("a", '{"text": "One."}')])
def test_a_time_field_that_no_record_has_is_an_error(tmp_path, name, content):
    with pytest.raises(InputError, match="'creatd'"):
        read(tmp_path, name, content, time_field="creatd")


@pytest.mark.parametrize("width", [40, 72, 100])
@pytest.mark.parametrize(("size", "gap"), [(1, "\n"), (1, "\n\n"), (5, "\n\n"), (300, "")])
def test_a_wrapped_file_has_the_sentences_that_it_had_before(tmp_path, width, size, gap):
    closed = [each for each in sentences(500) if each.endswith(".")][:300]
    paragraphs = [" ".join(closed[at : at + size]) for at in range(0, 300, size)]
    wrapped = gap.join(textwrap.fill(each, width) for each in paragraphs)
    found = [each for text in read(tmp_path, "a.txt", wrapped) for each in split_sentences(text)]
    expected = [each for text in paragraphs for each in split_sentences(text)]
    assert len(set(expected) - set(found)) <= (6 if gap == "\n" else 0)


@pytest.mark.parametrize(
    "change",
    [
        str,
        str.lower,
        lambda line: line.lower().rstrip("."),
        lambda line: line.lower()[:60].strip(),
        lambda line: " ".join(line.lower().split()[:9]).rstrip("."),
        lambda line: f"kernel: request {len(line):04} done. Status ok, took {len(line):04} ms",
    ],
)
def test_a_file_of_one_text_a_line_stays_as_it_is(tmp_path, change):
    lines = list(map(change, sentences(600)))
    assert read(tmp_path, "a.txt", "\n".join(lines)) == lines


PARAGRAPH = (
    "Thanks for sending the draft over on Tuesday. I have read it twice now, and I think that "
    "the second section needs a good deal more work before we can show it to the board."
)


@pytest.mark.parametrize("margin", ["> ", ">> ", "> > "])
def test_a_mails_quotation_is_joined_without_its_marks(tmp_path, margin):
    quoted = textwrap.fill(PARAGRAPH, 66, initial_indent=margin, subsequent_indent=margin)
    mail = f"On Monday the first of April, at ten in the morning, Bo wrote\n{quoted}\nI agree.\n"
    assert read(tmp_path, "a.txt", mail)[1:] == [PARAGRAPH, "I agree."]


def test_wrapped_prose_is_joined_among_code_and_the_code_is_not(tmp_path):
    code = [f"total = add_up(rows, {'column, ' * size}limit)" for size in (4, 4, 1, 0, 2, 0, 1)]
    page = textwrap.fill(PARAGRAPH, 60) + "\n\n" + "\n".join(code)
    assert read(tmp_path, "a.md", page) == [PARAGRAPH, *code]


def test_a_number_that_is_wrapped_to_the_start_of_a_line_starts_no_list(tmp_path):
    text = "The number of those who came to the meeting last night was 12. " + PARAGRAPH
    assert read(tmp_path, "a.txt", textwrap.fill(text, 60)) == [text]


def test_a_page_that_shows_tags_keeps_the_text_after_them(tmp_path):
    page = "<p>Put &lt;script&gt; in a &lt;div&gt; here.<p>Then run it.<p>Close &lt;/script&gt;."
    assert "here. Then run it." in " ".join(read(tmp_path, "a.html", page))


def test_texts_without_spaces_between_words_are_counted_with_a_warning(tmp_path):
    lines = [
        "今天天气很好，我们去公园散步。",
        "今日はとても良い天気です。",
        "She wrote 你好世界 on the old wall.",
    ]
    collector, problems = collect(tmp_path, "a.txt", "\n".join(lines))
    assert collector.texts == lines
    assert "Warning for 2 texts" in problems.describe()[0]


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
        ("a.txt", b"fine\ncaf\xe9\n", "line 2: not UTF-8.*--encoding"),
        ("a.txt", "some text".encode("utf-16"), "not UTF-8"),
        ("a.txt", b"x" * (1 << 20) + b"x\n", "1 MiB"),
        ("a.gz", gzip.compress(b"words " * 1000, mtime=0)[:-20], "Cannot read"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: JSON Lines"),
        ("a.json", '[\n{"text": "a"},\n{"text" "b"}\n]\n', "line 3: its JSON is broken"),
        ("a.json", '[{"text": "a"}', "lacks a comma or its end"),
        ("a", '<?xml version="1.0"?>\n<posts/>', "is XML"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj\n", "Save its text"),
        ("a.rtf", b"{\\rtf1\\ansi Hello.\\par}", "Save its text"),
        ("a.xlsx", zip_file({"[Content_Types].xml": b"<Types/>"}), "Save its text"),
        ("a", tar_file({"a.txt": os.urandom(9_000).hex().encode()})[:-3_000], "Cannot read"),
        ("a", avro_file(RECORDS)[:-20], "Cannot read"),
        ("a.jsonl", '{"body": "a"}', "no field 'text'"),
        ("a.jsonl", '{"text": 5}', "not text"),
        ("a.csv", "id,body\n1,a\n", "no header names a column 'text'"),
        ("a.csv", "id,text\n1,a\n2,one, two\n", "line 3: 3 cells"),
        ("a.csv", "id,type,body\n1,text,Hello\n2,image,\n", "no header names a column 'text'"),
        ("a.csv", 'id,text\n1,"never closed\n2,b\n', "line 2"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)
