"""Measures how `summarize` handles one conflict planted in each of 200 clusters of reports.

Usage: python -m benchmarks.disagreements DATA

100 clusters are even lines of NeuS and 20 of Multi-News, with part of one report reworded. The
other 80 are invented. All the rewordings are model-written, and none was used for tuning. Each
cluster is also summarised as it was, to count the disagreements that are listed without a plant,
and to check `support` against labels/summary-support.tsv.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence
from streamer.summary import answers
from streamer.summary.request import (
    SentenceOrigin,
    SummarizeRequest,
    SummarizeResult,
    SummarySentence,
)
from streamer.text.sentences import split_sentences
from streamer.text.tokens import is_word, tokenize
from training.summary.clusters import (
    MULTI_NEWS,
    NEUS,
    Planted,
    key_of,
    read_clusters,
    read_planted,
    read_table,
    read_typed,
)

LABELS = Path(__file__).with_name("labels")
ATTRIBUTIONS = ("One report says: ", "Another says: ", " reports say: ", " others say: ")
OUTCOMES = ["listed", "on the right sides", "stated alone", "listed without a plant"]

Summarize = Callable[..., SummarizeResult]


def outcomes(planted: Planted, summarize: Summarize) -> dict[str, bool]:
    found = {"listed without a plant": bool(summarize(*planted.original).disagreements)}
    if planted.kind == "none":
        return found
    result = summarize(*planted.documents)
    before, after = (each[planted.document] for each in (planted.original, planted.documents))
    [changed, *_] = (each for each in split_sentences(after) if each not in before)
    new_words = set(filter(is_word, tokenize(planted.words)))

    def is_planted(source: SentenceOrigin) -> bool:
        return source.document == planted.document and source.text[-40:] in changed

    sides = [
        side
        for each in result.disagreements
        for side in each.sides
        if any(map(is_planted, side.sources))
    ]
    stated = [
        each
        for each in result.sentences
        if is_planted(each.source)
        and not is_attributed(each)
        and (not each.compressed or not new_words.isdisjoint(tokenize(each.text)))
    ]
    return found | {
        "listed": bool(sides),
        "on the right sides": any(side.documents == [planted.document] for side in sides),
        "stated alone": bool(stated),
    }


def is_attributed(sentence: SummarySentence) -> bool:
    return any(opening in sentence.text for opening in ATTRIBUTIONS)


def report(sets: dict[str, Iterable[Planted]], summarize: Summarize) -> None:
    hits, totals = defaultdict(Counter), defaultdict(Counter)
    unplanted = defaultdict(dict)
    for name, clusters in sets.items():
        for planted in clusters:
            found = outcomes(planted, summarize)
            groups = ["compatible"] if planted.kind == "none" else ["all", name, planted.kind]
            unplanted[name][tuple(planted.original)] = summarize(*planted.original).sentences
            for group in groups:
                hits[group].update(key for key, value in found.items() if value)
                totals[group].update(list(found))
    for group, total in totals.items():
        cells = (f"{key} {hits[group][key]}/{total[key]}" for key in OUTCOMES if total[key])
        print(f"{group:11}", "; ".join(cells))
    # Attributing every sentence would state nothing alone, so this shows what caution costs.
    for name, summaries in unplanted.items():
        marks = [is_attributed(each) for summary in summaries.values() for each in summary]
        print(f"{name:11} sentences attributed without a plant {sum(marks)}/{len(marks)}")


def report_support(clusters: list[dict], summarize: Summarize) -> None:
    """Compares the reports that are said to support a sentence with those that a reader named."""
    rows = read_table(LABELS / "summary-support.tsv")
    labels = {row["sentence"]: set(map(int, row["documents"].split())) for row in rows}
    labelled = {row["cluster"] for row in rows}
    found = Counter()
    for cluster in (each for each in clusters if each["id"] in labelled):
        for each in summarize(*cluster["documents"]).sentences:
            if right := labels.get(key_of(each.source.text)):
                gap = each.support - len(right)
                found["too high" if gap > 0 else "too low" if gap else "right"] += 1
    print("support    ", "; ".join(f"{key} {n}/{found.total()}" for key, n in found.most_common()))


def main(data: str) -> None:
    toolkit = Toolkit()

    @cache
    def summarize(*documents: str) -> SummarizeResult:
        return answers.summarize(SummarizeRequest(documents=documents), Evidence(), toolkit)

    openings, articles = (read_clusters(Path(data, name)) for name in (NEUS, MULTI_NEWS))
    planted = LABELS / "summary-planted.tsv"
    sets = {
        "openings": read_planted(planted, openings),
        "articles": read_planted(planted, articles),
        "invented": read_typed(LABELS / "summary-typed.tsv"),
    }
    report(sets, summarize)
    report_support(openings, summarize)


if __name__ == "__main__":
    main(*sys.argv[1:])
