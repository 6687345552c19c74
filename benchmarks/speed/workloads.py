"""Defines the requests that are timed. No phrase or text comes twice, and none was tuned on."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice
from pathlib import Path
from random import Random

from storage.blocks import blocks
from streamer.evaluation.repair_sets import read_articles
from streamer.text.files import read_lines
from training.manifest import STANDARD_CORPUS

LINES_A_FILE, PHRASES = 20_000, 400_000
SHARES = {
    "ngram": slice(0, 220_000),
    "blend": slice(220_000, 280_000),
    "ppmi": slice(280_000, 330_000),
    "vectors": slice(330_000, 370_000),
    "phrase": slice(370_000, 385_000),
    "neighbors": slice(385_000, 390_000),
    "forget": slice(390_000, PHRASES),
}


@dataclass(frozen=True)
class Workload:
    name: str
    op: str
    inputs: str
    fields: Callable[["Texts"], Iterator[dict]]
    rounds: int = 1
    warm_up: int = 1  # This many other requests come first, and are not timed.

    def requests(self, texts):
        return [{"op": self.op, **fields} for fields in self.fields(texts)]


class Texts:
    """Reads the inputs from the data sets, each when it is first needed."""

    def __init__(self, data: Path):
        self.data = data

    @cached_property
    def _phrases(self):
        """These are stretches of 1 to 4 words of the store's own text, so the commonest are in."""
        chance, phrases = Random(0), {}
        lines = [words for name in STANDARD_CORPUS for words in self._words(name) if len(words) > 4]
        while len(phrases) < PHRASES:
            words, length = chance.choice(lines), chance.randint(1, 4)
            start = chance.randrange(len(words) - length)
            phrases[" ".join(words[start : start + length])] = None
        return chance.sample(list(phrases), len(phrases))

    def phrases(self, part):
        """Gives one of several shares, so that no workload finds another's phrases in a cache."""
        return iter(self._phrases[SHARES[part]])

    @cached_property
    def terms(self):
        """These are the content words that the store's text has most often."""
        words = Counter(word for line in self._words(STANDARD_CORPUS[2]) for word in line)
        common = [word for word, _ in words.most_common(6_000) if len(word) > 4]
        return Random(0).sample(common, len(common))

    @cached_property
    def news(self):
        """These sentences of 15 to 35 words are not in the store."""
        lines = map(str.strip, read_lines(self.data / "corpus/bbc-news-2004-2005.txt.xz"))
        return [line for line in dict.fromkeys(lines) if 15 <= len(line.split()) <= 35]

    @cached_property
    def rules(self):
        rows = islice(read_lines(self.data / "grammar/ppdb1-xxl-bigram-to-word.tsv"), 1, None)
        pairs = {a: b for a, b, *_ in (row.rstrip("\n").split("\t") for row in rows)}
        plain = [f"{a} -> {b}" for a, b in pairs.items() if re.fullmatch("[a-z ]+", a + b)]
        return Random(0).sample(plain, len(plain))

    def clusters(self, name):
        return (json.loads(line)["documents"] for line in read_lines(self.data / "clusters" / name))

    @cached_property
    def _articles(self):
        names = "wmt14.de-en.jsonl.xz", "wmt11.cs-en.jsonl.xz", "wmt22.zh-en.jsonl"
        return [each for name in names for each in read_articles(self.data / "multi-mt" / name)]

    def translations(self, words):
        """Yields two translations of each article, cut to about this many words."""
        for article in self._articles:
            *_, one, other = article.systems.values()
            totals = list(accumulate(len(sentence.split()) for sentence in one))
            if totals[-1] >= words:
                size = 1 + sum(total < words for total in totals)
                yield {"a": one[:size], "b": other[:size]}

    def _words(self, name):
        lines = islice(read_lines(self.data / name), LINES_A_FILE)
        return [re.findall("[a-z]+", line.lower()) for line in lines]


def each(field, values, **fixed):
    return ({field: value, **fixed} for value in values)


def pairs(phrases, **fixed):
    return ({"a": a, "b": b, **fixed} for a, b in zip(phrases, phrases, strict=False))


def years():
    """Yields views of one year of one source, and then of longer periods, none twice."""
    for length in range(1, 11):
        for year in Random(length).sample(range(1994, 2025), 31):
            yield {"source": "un", "since": str(year), "until": str(year + length)}


def clauses(sentences):
    return (" ".join(sentence.split()[:12]) for sentence in sentences)


SHORT = "1-4 words"
STEADY = 6  # The figures that have targets rest on this many rounds.
WORKLOADS = [
    Workload(
        "similarity",
        "similarity",
        SHORT,
        lambda it: pairs(it.phrases("blend")),
        rounds=STEADY,
        warm_up=1_000,
    ),
    Workload("similarity-long", "similarity", "12 words", lambda it: pairs(clauses(it.news))),
    Workload(
        "ngram",
        "similarity",
        SHORT,
        lambda it: pairs(it.phrases("ngram"), model="ngram"),
        rounds=STEADY,
    ),
    Workload("ppmi", "similarity", SHORT, lambda it: pairs(it.phrases("ppmi"), model="ppmi")),
    Workload(
        "vectors",
        "vectors",
        "10 phrases",
        lambda it: each("phrases", blocks(it.phrases("vectors"), 10)),
    ),
    Workload("phrase", "phrase", SHORT, lambda it: each("phrase", it.phrases("phrase"))),
    Workload(
        "neighbors",
        "neighbors",
        "a common word",
        lambda it: each("phrase", it.terms),
        rounds=STEADY,
    ),
    Workload(
        "neighbors-large",
        "neighbors",
        f"{SHORT}, k = 100",
        lambda it: each("phrase", it.phrases("neighbors"), k=100),
    ),
    Workload(
        "paraphrases", "paraphrases", "a common word", lambda it: each("phrase", reversed(it.terms))
    ),
    Workload("rule", "rule", "2 words to 1", lambda it: each("rule", it.rules)),
    Workload(
        "compress",
        "compress",
        "a sentence",
        lambda it: each("text", it.news, ratio=0.8),
        rounds=STEADY,
    ),
    Workload(
        "compress-large",
        "compress",
        "8 sentences",
        lambda it: each("text", map(" ".join, blocks(reversed(it.news), 8)), ratio=0.8),
    ),
    Workload(
        "repair", "repair", "2 x 80 words", lambda it: each("translations", it.translations(80))
    ),
    Workload(
        "repair-large",
        "repair",
        "2 x 500 words",
        lambda it: each("translations", it.translations(500)),
    ),
    Workload(
        "summarize",
        "summarize",
        "3 openings",
        lambda it: each("documents", it.clusters("neus-allsides.dev.jsonl")),
    ),
    Workload(
        "summarize-large",
        "summarize",
        "2-10 articles",
        lambda it: each("documents", it.clusters("multi-news.sample.jsonl.xz")),
    ),
    Workload("trending", "trending", "a year", lambda _: each("view", years())),
    Workload("drift", "drift", "a year", lambda _: each("view", years())),
    Workload("info", "info", "", lambda _: each("id", range(24_000))),
    Workload(
        "forget",
        "forget",
        "a dry run",
        lambda it: each("containing", it.phrases("forget"), dry_run=True),
    ),
]
