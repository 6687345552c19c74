import json
from datetime import UTC, date, datetime

import pandas as pd
import pyarrow as pa
import pytest

from consumers.web.posted import read_post
from storage.times import moment_of, time_of
from streamer import Store
from streamer.errors import InputError, UnavailableError
from streamer.ingest.files import ingest_files
from streamer.ingest.reading.objects import records_of
from streamer.ingest.reading.problems import RefusedError
from streamer.ingest.reading.records import RecordReader
from streamer.ingest.reading.timestamps import read_time
from streamer.settings import ReadingSettings
from streamer.text.cleaning import clean
from tests.reading import POST, Collector, Registry, avro, framed

MOMENT = datetime(2024, 1, 31, 9, 30, tzinfo=UTC)
A_POST = {"author": "Ann", "text": "The cat sat.", "time": MOMENT}


def stamped(record, **settings):
    batches = RecordReader(ReadingSettings(**settings)).read(record, "here")
    return [(text, each.time, each.source) for each in batches for text in each.texts]


def texts(record, **settings):
    return [text for text, _, _ in stamped(record, **settings)]


@pytest.mark.parametrize(
    ("message", "settings"),
    [
        ("The cat sat.", {}),
        ('\ufeff {"Text": "The cat sat.", "author": "Ann"}', {}),
        ('{"text": "The cat sat.\\ud83d"}', {}),
        ('"The cat sat."', {}),
        ('["The cat sat."]', {}),
        ('[{"text": "The cat sat.", "id": 1}]', {}),
        (json.dumps(json.dumps({"text": "The cat sat.", "id": 1})), {}),
        (json.dumps({"text": json.dumps({"text": "The cat sat.", "id": 1})}), {}),
        ('{"body": "The cat sat."}', {"field": ["title", "body"]}),
        ('{"Data": {"TEXT": "The cat sat."}}', {"field": "data.text"}),
        ('{"body": {"text": "The cat sat."}}', {"field": ["body", "body.text"]}),
        ('{"text": "The cat sat."}', {"field": ["text", "Text"]}),
        ('{"posts": [{"text": "The cat sat."}]}', {"field": ["posts.text", "Posts.0.text"]}),
        ('{"data.text": "The cat sat."}', {"field": "data.text"}),
        (json.dumps({"data": json.dumps({"text": "The cat sat."})}), {"field": "data.text"}),
        ('{"posts": [{"text": "No."}, {"text": "The cat sat."}]}', {"field": "posts.1.text"}),
        ('{"text": "<p>The <b>cat</b> sat.</p>"}', {}),
        ("The cat sat.".encode("utf-16-be"), {"encoding": "utf-16-be"}),
        (framed(7, b'{"text": "The cat sat."}'), {}),
    ],
)
def test_a_message_gives_its_text_alone(message, settings):
    value = message.encode() if isinstance(message, str) else message
    assert texts(value, **settings) == ["The cat sat."]


@pytest.mark.parametrize(
    "text",
    [
        "{applause} Thank you.",
        "[1]",
        "[Laughter] It was a joke.",
        '{"So" they say} here',
        '["Yes" he said] and left.',
        '"Stop," she said, "now."',
        "AT&T <IBM> bought R&D, as 1 < 2 and 3 > 2, at a.org/?b=1&copy=2.",
        "Write to <ann@example.org> about List<T> &nosuch;",
        "It ended. Reuter\x03",
    ],
)
def test_prose_that_resembles_a_format_stays_as_it_is(text):
    assert texts(text.encode()) == texts({"text": text}) == [text]


@pytest.mark.parametrize(
    ("value", "reason", "advice"),
    [
        (b'{"id": "x", "data": {"text": "The cat sat."}}', "no_text", "--field data.text"),
        (b'{"text": {"en": "The cat sat."}}', "no_text", "--field text.en"),
        (b'{"The cat sat.": "A key that is text."}', "no_text", "with --field."),
        (b"[[" + b"0," * 200_000 + b"0]]", "no_text", "--field"),
        (b'{"text": "The cat', "broken_json", "--format text"),
        (b'[{"text": "The cat"},', "broken_json", "broken"),
        (b'{"a":' * 5_000, "broken_json", "too deep"),
        (b"{'text': 'The cat sat.', 'id': 1}", "unknown_format", "json.dumps"),
        (b"<post><author>Ann</author><body>The cat sat.</body></post>", "unknown_format", "XML"),
        (b"The cat's caf\xe9", "not_utf8", "--encoding"),
        (avro(POST, A_POST), "not_utf8", "Avro"),
        (avro("string", "Ann") + avro("string", "The cat sat on the old mat."), "not_utf8", "Avro"),
        (
            avro("string", "Alice") + avro("string", "The cat sat on the old mat."),
            "not_utf8",
            "Avro",
        ),
        (framed(1, avro(POST, A_POST)), "unknown_schema", "--schema-registry"),
        (b'{"text": "The cat sat.", "time": "01/02/2024"}', "bad_time", "--time-format"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause_and_its_cure_but_not_the_text(value, reason, advice):
    with pytest.raises(RefusedError) as refused:
        texts(value)
    assert refused.value.reason == reason
    assert advice in str(refused.value)
    assert "cat" not in str(refused.value)


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("The <b>federal</b> court", "The federal court"),
        ("it&rsquo;s &#8220;so&#x201D; &amp;amp; on", "it’s “so” & on"),
        ("\x1b[1;32mthe\x1b[0m \x1b]8;;http://a.org\x07link\x1b]8;;\x1b\\", "the link"),
        ("<ul><li>One<li>Two\nwords</ul><script>if (a<b) c()</script>", "One\n\nTwo words"),
        ("One <a href='x'>link</a>\nTwo<!-- no --> H<sub>2</sub>O", "One link\nTwo H2O"),
        ("<b>Never</b> put <script>there, or <!--here.", "Never put  there, or  here."),
        ("<a href='/'>Home</a><a href='/a'>About</a>s", "Home Abouts"),
        ("&lt;p&gt;From a feed&lt;/p&gt;", "From a feed"),
        ("One<br>Two", "One\n\nTwo"),
        ("<div>" * 100_000 + "Deep.", "Deep."),
    ],
    ids=lambda value: value[:20],
)
def test_markup_leaves_only_its_words(marked, words):
    assert clean(marked) == words


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-31T09:30:00Z",
        "2024-01-31 10:30:00.000+01:00",
        "2024-01-31 09:30",
        "2024-01-31 09:30:00 UTC",
        "2024/01/31 09:30",
        "31.01.2024 09:30",
        "1/31/2024 9:30 AM",
        "20240131093000",
        "Wed, 31 Jan 2024 04:30:00 EST",
        "Wed, 31 Jan 2024 04:30:00 -0500 (EST)",
        "Wed Jan 31 09:30:00 +0000 2024",
        "Wed Jan 31 2024 10:30:00 GMT+0100 (Central European Standard Time)",
        "January 31, 2024 at 9:30",
        1706693400,
        "31/Jan/2024:10:30:00 +0100",
        "2024-01-31 10:30:00 +0100 CET",
        "2024-01-31T10:30:00+01:00[Europe/Paris]",
        1706693400.0,
        "1706693400000",
        1706693400000000000,
        MOMENT,
        pd.Timestamp("2024-01-31 10:30+01:00"),
    ],
)
def test_times_as_people_write_them(written):
    assert moment_of(read_time(written)) == MOMENT


def test_xml_with_all_its_text_in_attributes_is_refused_and_not_read_as_empty():
    with pytest.raises(RefusedError, match="is XML"):
        texts(b'<message id="4" text="The cat sat."/>')
    assert texts(b'<img src="a.png"/><b>The cat sat.</b>') == ["The cat sat."]


def test_one_odd_value_does_not_cost_a_chat_export_its_other_messages():
    export = {"log": [{"body": "One."}, {"body": [{"type": "b", "text": "Two."}]}, {"body": 7}]}
    reader = RecordReader(ReadingSettings(field="log.body"))
    assert [each.texts for each in reader.read(export, "here")] == [["One."], ["Two."]]
    assert reader.problems.counts == {"no_text": 1}
    post = read_post(json.dumps({"texts": [export]}).encode(), reader.settings)
    assert (post.reply.accepted, len(post.reply.warnings)) == (1, 1)


def test_days_are_read_whole_and_by_a_layout():
    day = time_of(datetime(1790, 2, 1))
    for written in (date(1790, 2, 1), "1790/02/01", "17900201", "1 Feb 1790", day // 10**6):
        assert read_time(written) == day
    assert read_time("01/02/1790", "%d/%m/%Y") == day


@pytest.mark.parametrize(
    "written",
    [
        "01/02/2024",
        "1.2.2024 10:00",
        "31/01/24",
        "31 Jan 24 09:30 -0500",
        "January 2024",
        "Jan 31",
        "2024-02-30",
        "31 Jan 2024 09:30 IST",
        "yesterday",
        2024,
        5 * 10**10,
        float("inf"),
        True,
    ],
)
def test_a_time_that_could_be_two_moments_or_none_is_refused(written):
    with pytest.raises(RefusedError, match="the field 'at'"):
        texts({"text": "Hi.", "at": written}, time_field="at")


@pytest.mark.parametrize(
    "extra",
    [
        {"time": 12.5},
        {"time": "10:30"},
        {"time": {"ms": 3}},
        {"source": {"id": 1}},
        {"source": "Le chat dort sur le tapis."},
    ],
)
def test_a_field_that_only_shares_the_name_gets_a_warning_and_the_text_counts(extra):
    reader = RecordReader(ReadingSettings())
    [found] = reader.read({"text": "Hi.", **extra}, "line 7", 5, "file")
    assert (found.texts, found.time, found.source) == (["Hi."], 5, "file")
    [warning] = reader.problems.describe()
    assert "line 7" in warning and f"--{next(iter(extra))}-field ''" in warning
    quiet = RecordReader(ReadingSettings(time_field="", source_field=""))
    assert quiet.read({"text": "Hi.", **extra}, "line 7", 5, "file") == [found]
    assert not quiet.problems.counts


def test_each_item_of_a_list_has_its_own_time():
    record = {
        "site": {"name": "bbc"},
        "posts": [{"body": "One.", "at": 10}, {"body": "Two."}, {"body": "Three.", "at": 30}],
    }
    assert stamped(record, field="posts.body", time_field="posts.at", source_field="site.name") == [
        ("One.", 10_000_000, "bbc"),
        ("Two.", None, "bbc"),
        ("Three.", 30_000_000, "bbc"),
    ]


@pytest.fixture
def registry():
    wrapper = {"type": "record", "name": "Event", "fields": [{"name": "post", "type": "Post"}]}
    reference = {"name": "Post", "subject": "a/post", "version": 3}
    entries = {
        "/schemas/ids/1": {"schema": json.dumps(POST)},
        "/schemas/ids/2": {"schema": json.dumps(wrapper), "references": [reference]},
        "/subjects/a%2Fpost/versions/3": {"schema": json.dumps(POST)},
        "/schemas/ids/3": {"schema": "message Post {}", "schemaType": "PROTOBUF"},
    }
    with Registry(entries) as running:
        yield running


def test_avro_is_read_with_its_schema_which_is_fetched_once(registry, tmp_path):
    url = registry.url.replace("//", "//ann:p%40ss@")
    payload = avro(POST, A_POST)
    (tmp_path / "dump").write_bytes(b"\n".join(framed(each, payload) for each in (1, 1, 2)))
    settings = ReadingSettings(schema_registry=url, field=("text", "post.text"))
    ingest_files(collector := Collector(), [tmp_path / "dump"], settings)
    assert collector.texts == ["The cat sat."] * 3
    assert collector.stamped[0][1] == time_of(MOMENT)
    assert registry.logins == ["Basic YW5uOnBAc3M="] * 3


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (framed(9, b"data"), "no schema 9"),
        (framed(3, b"data"), "PROTOBUF"),
        (framed(1, b"\xff\xff"), "does not fit"),
        (framed(1, avro(POST, A_POST) + b"more"), "longer"),
    ],
)
def test_a_frame_that_cannot_be_read_is_refused(registry, value, message):
    with pytest.raises(RefusedError, match=message):
        texts(value, schema_registry=registry.url)


@pytest.mark.parametrize(("path", "is_down"), [("", True), ("/wrong", False)])
def test_a_failing_registry_is_no_fault_of_the_message(registry, path, is_down):
    registry.is_down = is_down
    with pytest.raises(UnavailableError, match="schema registry") as failure:
        texts(framed(1, b"data"), schema_registry=registry.url.replace("//", "//a:secret@") + path)
    assert "secret" not in str(failure.value)


ROWS = {"id": [1, 2, 3], "Text": ["One.", None, "Two."], "time": [MOMENT, MOMENT, None]}


@pytest.mark.parametrize(
    "rows",
    [
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS).convert_dtypes().set_index("time"),
        pa.table(ROWS),
        pa.table(ROWS).to_pylist(),
    ],
)
def test_a_data_frame_gives_its_text_column(rows):
    reader = RecordReader(ReadingSettings())
    found = [
        (each.texts, each.time) for group in reader.read_all(records_of(rows)) for each in group
    ]
    assert found == [(["One."], time_of(MOMENT)), (["Two."], None)]
    assert reader.problems.counts == {"no_text": 1}


def test_a_store_takes_records_and_says_what_it_cannot_read(tmp_path):
    frame = pd.DataFrame({"author": ["Ann", "Bo"], "body": ["The <i>cat</i> sat.", None]})
    with Store(tmp_path) as store:
        with pytest.raises(InputError, match=r"texts\[0\].*--field body"):
            store.add(frame)
        with pytest.raises(InputError, match="not tuple"):
            store.add([("Ann", "The cat sat.")])
        with pytest.warns(UserWarning, match="Left out 1 record"):
            store.add(frame, field="body", time=MOMENT, source="frame")
        assert (store.info().tokens, store.phrase("the cat sat").count) == (4, 1)


def test_two_fields_whose_names_differ_only_in_case_are_both_read():
    assert texts({"text": "One.", "Text": "Two."}, field=["text", "Text"]) == ["One.", "Two."]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Joseph R. Biden Jr.", "Joseph R. Biden Jr."),
        ("Acme Holdings Co. Ltd.", "Acme Holdings Co. Ltd."),
        ("Le chat est assis.", ""),
    ],
)
def test_a_name_that_ends_with_a_stop_is_a_source_and_a_sentence_is_not(source, expected):
    assert stamped({"text": "Hello.", "source": source}) == [("Hello.", None, expected)]


def test_a_programs_records_are_read_in_groups_as_they_are_alone():
    def records():
        row = {}  # A program may fill one mapping again and again.
        for at in range(200):
            text = {7: "<b>Bold</b> text.", 90: ["Two.", "Texts."]}.get(at, f"Text {at}.")
            row.update(text=text, time=1_700_000_000 + at, source=f"feed{at % 3}")
            yield row if at % 11 else "A bare string."

    reader = RecordReader(ReadingSettings())
    alone = [texts for record in records() for texts in reader.read(record, "")]
    groups = list(reader.read_all(records(), characters=300))
    assert [texts for group in groups for texts in group] == alone
    assert 5 < len(groups) < 10
