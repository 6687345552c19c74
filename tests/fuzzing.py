"""The readers that are fuzzed, each with valid inputs to mutate. Only a refusal may escape."""

import gzip
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from consumers.kafka.messages import encode_texts
from consumers.web.posted import read_post
from streamer.errors import InputError
from streamer.ingest.files import ingest_files
from streamer.ingest.reading.problems import RefusedError
from streamer.ingest.reading.records import RecordReader
from streamer.messages import decode_message
from streamer.rules.files import read_rules
from streamer.rules.lines import parse_typed
from streamer.settings import ReadingSettings
from tests.reading import Collector, framed, tar_file, zip_file


@dataclass(frozen=True)
class Target:
    read: Callable[[bytes, Path], None]
    """Reads some bytes, with a scratch folder for those readers that need a file."""
    seeds: list[bytes]


def read_record(data, folder):
    """Reads the bytes as a message, and as a file, a second reading of which must add nothing."""
    settings = _SETTINGS[len(data) % len(_SETTINGS)]
    with suppress(RefusedError):
        encode_texts(RecordReader(settings).read(data, "message"))
    with suppress(InputError):
        encode_texts(read_post(data, settings).texts)
    (file := folder / "records").write_bytes(data)
    with suppress(InputError):
        ingest_files(collector := Collector(), [file], settings)
        count = len(collector.texts)
        ingest_files(collector, [file], settings)
        assert len(collector.texts) == count


def read_rule(data, folder):
    with suppress(InputError):
        parse_typed(data.decode(errors="ignore"))
    (file := folder / "rules").write_bytes(data)
    with suppress(InputError):
        list(read_rules(file))


def read_request(data, folder):
    """A request must survive the trip to a worker, and a refusal the trip to its sender."""
    for item in decode_message(data).items:
        json.loads(item.encode())


_SETTINGS = [
    ReadingSettings(),
    ReadingSettings(),
    ReadingSettings(field=("text", "posts.body"), time_field="time", paragraphs=True),
    ReadingSettings(encoding="cp1252", time_format="%d/%m/%Y", source_field="source"),
]
_POST = {"text": "It&rsquo;s <b>so</b> \x1b[1mhot\ud83d", "time": 1706693400, "source": "bbc"}
_TIMES = ["2024-01-31T09:30:00+01:00", "Wed, 31 Jan 2024 04:30:00 EST", "1/31/2024 9:30 PM"]
RECORDS = [
    *(json.dumps(_POST | {"time": each}).encode() + b"\n" for each in _TIMES),
    json.dumps([_POST, json.dumps(_POST), "One."], indent=1).encode(),
    json.dumps({"posts": [{"body": "One.", "time": "31/01/2024"}], "source": 7}).encode(),
    json.dumps({"texts": ["One.", _POST], "time": "2024-01-31", "field": ["text"]}).encode(),
    framed(1, json.dumps(_POST).encode()),
    b'Title\r\nid;Text;time\r\n1;"One ""and""\ntwo.";2024-01-31\r\n',
    b'text\ttime\n"One\ntwo."\t1706693400000\n',
    b"<!DOCTYPE html><title>A</title><script>a<b</script><p>One<br>two &amp;amp; <i>3</i><!-- -->",
    b"<?xml version='1.0'?><post><body>One.</body></post>\n{'text': 'Two.'}",
    b"The storm flooded the harbour area on\nMonday, and the well-\nknown road closed.\n\n- Two",
    gzip.compress("今天天气很好。\n".encode(), mtime=0),
    tar_file({"a.txt": b"One.\n"}),
    zip_file({"a.csv": b"text\nOne.\n"}),
]
RULES = [
    b"the NN of NP -> NP 's NN",
    b"NP1 beat NP2 => NP2 lost to NP1",
    b"[NP] ||| the [NN,1] of [NP,2] ||| [NP,2] 's [NN,1] ||| p(e|f)=0.5 Abstract=0 ||| 1-2 3-0",
    b"[X] ||| in order to ||| to ||| PPDB2.0Score=3.9 ||| 0-0 2-0 ||| Equivalence\n# A note\n",
    b'\xef\xbb\xbfMy rules;\r\nsource;target\r\n"in order to";to\r\n"a ""b""";c\r\n',
    b"due to the fact that\tbecause\nat this time\tnow\t0.9\n",
]
REQUESTS = [
    {"id": 1, "op": "similarity", "a": "cut taxes", "b": "reduce taxes", "explain": True},
    {"id": [1.5, {"a": None}], "op": "neighbors", "phrase": "freedom", "k": 5, "model": "ngram"},
    {"op": "compress", "text": "We met in order to talk.", "ratio": 0.5, "keep": ["met"]},
    {"op": "rule", "rule": "fine -> penalty", "context": "She paid a fine of $50."},
    {"op": "repair", "translations": {"a": ["One."], "b": ["Two."]}, "base": "a"},
    {"op": "summarize", "documents": ["One.", {"a": ["Two."]}], "max_words": 9},
    {"op": "phrase", "phrase": "é", "view": {"since": "7d", "until": "2024-01-02", "source": "a"}},
    [{"op": "info", "allow_partial": True}, {"op": "phrase", "phrase": "a", "timeline": "day"}],
]

TARGETS = {
    "records": Target(read_record, RECORDS),
    "rules": Target(read_rule, RULES),
    "requests": Target(read_request, [json.dumps(each).encode() for each in REQUESTS]),
}
