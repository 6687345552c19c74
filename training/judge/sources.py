"""The sentences of many genres whose edits were labelled, each known by its hash."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from streamer.text.files import read_lines
from streamer.text.sentences import split_sentences
from training.compression_data import CompressionSets

MODEL_WRITTEN = Path(__file__).with_name("sentences")

_CORPORA = {
    "news": ["bbc-news-2004-2005", "reuters21578"],
    "encyclopaedia": ["wikipedia-2015-part1"],
    "speeches": ["sotu-1946-2026", "ungdc-1994-2024"],
}
_DOCUMENTS = {"medical": "medquad.sample", "contract": "site-policies"}


def source_sentences(find: Callable[[str], Path]) -> Iterator[tuple[str, str]]:
    """Yields each sentence after its genre. `find` gives the path of a file in the manifest."""
    sets = CompressionSets(find)
    for genre, names in _CORPORA.items():
        yield from ((genre, line) for line in sets.corpus_lines(names))
    yield from (("encyclopaedia", pair.source) for pair in sets.wiki(report=False))
    yield from (("headline", pair.source) for pair in sets.google(report=False))
    for paragraph in map(json.loads, read_lines(find("genres/english-web.jsonl.xz"))):
        yield from ((paragraph["genre"], sentence) for sentence in paragraph["sentences"])
    for genre, name in _DOCUMENTS.items():
        for document in map(json.loads, read_lines(find(f"genres/{name}.jsonl.xz"))):
            yield from ((genre, sentence) for sentence in split_sentences(document["text"]))
    for path in sorted(MODEL_WRITTEN.glob("*.tsv")):
        for line in read_lines(path):
            genre, sentence = line.strip().split("\t")
            yield genre, sentence
