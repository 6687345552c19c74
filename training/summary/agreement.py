"""Gathers the examples for the tests of support, of a fact and of a detail."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from streamer.models.entailment import EntailmentModel
from streamer.summary.agreement.details import agree
from streamer.summary.agreement.signals import (
    detail_signals,
    fact_signals,
    rivals_of,
    support_signals,
)
from streamer.summary.statements import Reports, Statement
from streamer.summary.weights import Signals
from training.summary.clusters import LABELS, Planted, key_of, read_planted, read_table, read_typed

Read = Callable[[list[str]], Reports]
Pair = tuple[Statement, Statement]

_PAIRS_OF_A_CLUSTER = 14
_SAME_POINT = 0.6


class Example(NamedTuple):
    model: str
    signals: Signals
    target: bool
    cluster: str
    texts: tuple[str, ...] = ()


def agreement_examples(
    clusters: list[dict], read: Read, model: EntailmentModel
) -> Iterator[Example]:
    labels = defaultdict(dict)
    for row in read_table(LABELS / "support.tsv"):
        labels[row["cluster"]][row["first"], row["second"]] = row["label"]
    for cluster in clusters:
        reports, labelled = read(cluster["documents"]), labels[cluster["id"]]
        by_key = {key_of(each): each for each in reports.statements}
        conflicts = set()
        for keys, label in labelled.items():
            if set(keys) <= set(by_key):
                pair = by_key[keys[0]], by_key[keys[1]]
                yield _support(pair, label in ("first", "both"), model)
                yield _support(pair[::-1], label in ("second", "both"), model)
                conflicts |= {pair, pair[::-1]} if label == "conflict" else set()
        for pair in _closest_pairs(reports):
            if pair not in conflicts:
                yield from _harmless(pair, model, reports)
    for planted in read_planted(LABELS / "planted.tsv", clusters):
        yield from _conflicts(planted, read, model, least_cosine=_SAME_POINT)
    for planted in read_typed(LABELS / "typed.tsv"):
        for pair in _closest_pairs(reports := read(planted.original)):
            yield from _harmless(pair, model, reports)
            # In a typed cluster that has a planted conflict, one-line reports all say the same.
            if planted.kind == "none" or all(len(each.report) == 1 for each in pair):
                yield _support(pair, planted.kind != "none", model)
                yield _support(pair[::-1], planted.kind != "none", model)
        if planted.kind != "none":
            yield from _conflicts(planted, read, model, least_cosine=0)
        if planted.kind in ("name", "number") and len(planted.original) > 2:
            # With only two reports, no third one can bear out either version.
            two = [planted.original[planted.document], planted.original[planted.document - 1]]
            tie = replace(planted, original=two, document=0)
            yield from _conflicts(tie, read, model, least_cosine=0)


def _closest_pairs(reports: Reports) -> list[Pair]:
    pairs = {
        frozenset((first, second)): (first, second)
        for first in reports.statements
        for second in reports.counterparts(first)
        if first.sentence.forms != second.sentence.forms
    }
    return sorted(pairs.values(), key=lambda p: -p[0].cosine(p[1]))[:_PAIRS_OF_A_CLUSTER]


def _example(model: str, signals: Signals, target: bool, pair: Pair, *words: str) -> Example:
    cluster = min(each.report[0].sentence.text for each in pair)
    return Example(model, signals, target, cluster, (*(s.sentence.text for s in pair), *words))


def _support(pair: Pair, target: bool, model: EntailmentModel) -> Example:
    return _example("support", support_signals(*pair, model), target, pair)


def _harmless(pair: Pair, model: EntailmentModel, reports: Reports) -> Iterator[Example]:
    yield _example("fact", fact_signals(*pair, model), False, pair)
    for rivals in rivals_of(*pair):
        words = (s.sentence.written(x.span) for s, x in zip(pair, rivals, strict=True))
        yield _example("detail", detail_signals(*pair, rivals, model, reports), False, pair, *words)


def _conflicts(
    planted: Planted, read: Read, model: EntailmentModel, *, least_cosine: float
) -> Iterator[Example]:
    """Pairs the rewritten sentence with those that made the same point as its original."""
    before, after = (read(each) for each in (planted.original, planted.documents))
    reports = (each.by_document[planted.document] for each in (before, after))
    old, new = next(
        p for p in zip(*reports, strict=False) if p[0].sentence.text != p[1].sentence.text
    )
    lost = [x for x in old.details if not any(agree(x, y) for y in new.details)]
    for other in after.counterparts(new):
        pair = new, other
        if planted.kind == "fact":
            if old.cosine(other) >= max(least_cosine, *map(old.cosine, other.report)):
                yield _example("fact", fact_signals(*pair, model), True, pair)
            continue
        for rivals in rivals_of(*pair):
            is_planted = not any(agree(rivals.first, x) for x in old.details)
            is_same_point = old.cosine(other) >= least_cosine - 0.1
            if is_planted and is_same_point and any(agree(rivals.second, x) for x in lost):
                words = (s.sentence.written(x.span) for s, x in zip(pair, rivals, strict=True))
                yield _example(
                    "detail", detail_signals(*pair, rivals, model, after), True, pair, *words
                )
