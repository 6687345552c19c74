"""The readers that are fuzzed, each with valid inputs to mutate. Only a refusal may escape."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from streamer.errors import InputError
from streamer.operations import decode_request
from streamer.records import Reply
from streamer.rules.files import read_rules
from streamer.rules.lines import parse_typed


@dataclass(frozen=True)
class Target:
    read: Callable[[bytes, Path], None]
    """Reads some bytes, with a scratch folder for those readers that need a file."""
    seeds: list[bytes]


def read_rule(data, folder):
    with suppress(InputError):
        parse_typed(data.decode(errors="ignore"))
    (file := folder / "rules").write_bytes(data)
    with suppress(InputError):
        list(read_rules(file))


def read_request(data, folder):
    """A request must survive the trip to a worker, and a refusal the trip to its sender."""
    decoded = decode_request(data)
    for each in decoded if isinstance(decoded, list) else [decoded]:
        json.loads(each.encode() if isinstance(each, Reply) else each.model_dump_json())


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
    "rules": Target(read_rule, RULES),
    "requests": Target(read_request, [json.dumps(each).encode() for each in REQUESTS]),
}
