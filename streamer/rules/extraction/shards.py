"""Cuts a bitext into shards, which are files of a few thousand tokenised sentence pairs."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import accumulate, islice, zip_longest
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from streamer.errors import InputError
from streamer.rules.extraction.settings import Bitext
from streamer.rules.extraction.workspace import Workspace
from streamer.rules.lines import parse_alignment
from streamer.text.files import read_lines
from streamer.text.tokens import TOKENIZER, Phrase, cut, normalize

MAX_WORDS = 50
"""Sentence pairs with more English words than this are left out: they align and parse badly."""

LINKS = pa.list_(pa.uint8())
"""A sentence's word links are stored as one list, with English and foreign positions in turn."""

_MAX_TOKENS = 255  # A position must fit in one byte.
_SHARD_LINES = 5_000
_MARKS = re.escape('!"#%&()*,-./:;?[]{}¡¿–—。、，।')
_FOREIGN_TOKEN = re.compile(rf"[^{_MARKS}']+'?|.")
_WORDS = pa.list_(pa.string())
_SCHEMA = pa.schema({"text": pa.string(), "english": _WORDS, "foreign": _WORDS, "links": LINKS})


def write_shards(bitext: Bitext, workspace: Workspace) -> Iterator[Path]:
    paths = [path for path in (bitext.english, bitext.foreign, bitext.alignment) if path]
    rows = enumerate(zip_longest(*map(read_lines, paths)), 1)
    while shard := list(islice(rows, _SHARD_LINES)):
        for number, lines in shard:
            if None in lines and any(line and line.strip() for line in lines):
                raise InputError(
                    f"{paths[lines.index(None)]} ends before line {number:,}, but the files of a "
                    "bitext need one line for each sentence pair."
                )
        yield workspace.step("tokens.parquet", [TOKENIZER, *shard], partial(_write, bitext, shard))


def cut_foreign(chunk: str) -> Phrase:
    """Splits off punctuation and elisions ("l'"), in any language that is written with spaces."""
    return tuple(_FOREIGN_TOKEN.findall(normalize(chunk).replace(" ", "")))


def _write(bitext: Bitext, shard: list[tuple[int, tuple[str, ...]]], path: Path) -> None:
    cutters = lru_cache(None)(cut), lru_cache(None)(cut_foreign)
    pairs = []
    for number, (english, foreign, *given) in shard:
        if not 0 < len((english or "").split()) <= MAX_WORDS:
            continue
        english_tokens, english_starts = _tokenize(english, cutters[0])
        foreign_tokens, foreign_starts = _tokenize(foreign, cutters[1])
        if not 0 < len(english_tokens) <= _MAX_TOKENS:
            continue
        try:
            links = parse_alignment(given[0], english_starts, foreign_starts) if given else ()
        except InputError as error:
            raise InputError(
                f"{bitext.alignment}, line {number:,}: {error} Links count the words between "
                "spaces from 0, English first."
            ) from None
        if len(foreign_tokens) > _MAX_TOKENS:
            foreign_tokens, links = [], ()
        row = english.strip(), english_tokens, foreign_tokens, sum(links, ())
        pairs.append(dict(zip(_SCHEMA.names, row, strict=True)))
    pq.write_table(pa.Table.from_pylist(pairs, _SCHEMA), path)


def _tokenize(line: str, cutter: Callable[[str], Phrase]) -> tuple[list[str], tuple[int, ...]]:
    """Returns a line's tokens, and the index of the first token of each space-separated word."""
    pieces = list(map(cutter, line.split()))
    return [token for piece in pieces for token in piece], (0, *accumulate(map(len, pieces)))
