"""Fits the models of `summarize` on the odd lines of the two sets of clusters, and on labels/."""

import json
from argparse import ArgumentParser
from functools import cache

import numpy as np

from streamer.models.encoder import load_encoder
from streamer.models.toolkit import Toolkit
from streamer.repair.documents import read_documents
from streamer.repair.repairer import Repairer
from streamer.similarity.evidence import Evidence
from streamer.summary.salience import term_signals, terms_in
from streamer.summary.statements import Reports
from streamer.text.tokens import tokenize
from training.command import read_command
from training.logistic import fit_logistic
from training.summary.boilerplate import Read, boilerplate_examples
from training.summary.clusters import MULTI_NEWS, NEUS, read_clusters

_BOILERPLATE_EMPHASIS = 2


def fit(signals: dict[str, np.ndarray], targets: np.ndarray, emphasis: np.ndarray) -> dict:
    table = np.column_stack([np.ones(len(targets)), *signals.values()])
    weights = iter(fit_logistic(table, targets.astype(float), emphasis).round(3).tolist())
    return {"bias": next(weights)} | {
        name: [next(weights) for _ in column.T] if column.ndim > 1 else next(weights)
        for name, column in signals.items()
    }


def fit_salience(clusters: list[dict], read: Read, order: int) -> dict:
    """Learns which words or bigrams of the reports the human summary has."""
    tables, targets = [], []
    for cluster in clusters:
        terms, signals = term_signals(read(cluster["documents"]), order)
        wanted = terms_in(tokenize(cluster["summaries"][0]))
        tables.append(signals)
        targets += [term in wanted for term in terms]
    signals = {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}
    return fit(signals, np.array(targets), np.ones(len(targets)))


def fit_boilerplate(clusters: list[dict], read: Read) -> dict:
    examples = boilerplate_examples(clusters, read, load_encoder())
    vectors, targets = map(np.array, zip(*examples, strict=True))
    return fit({"vector": vectors}, targets, np.where(targets, _BOILERPLATE_EMPHASIS, 1))


def main() -> None:
    job = read_command("summary", ArgumentParser(description=__doc__))
    clusters = [each for name in (NEUS, MULTI_NEWS) for each in read_clusters(job.input(name))[::2]]
    toolkit = Toolkit()

    @cache
    def study(*texts: str) -> Reports:
        documents = read_documents(texts, toolkit.parser)
        return Reports(toolkit.shared(Repairer).study(documents, Evidence()), load_encoder())

    def read(texts: list[str]) -> Reports:
        return study(*texts)

    models = {
        "word": fit_salience(clusters, read, 1),
        "bigram": fit_salience(clusters, read, 2),
        "boilerplate": fit_boilerplate(clusters, read),
    }
    lines = (f"{json.dumps(name)}: {json.dumps(weights)}" for name, weights in models.items())
    job.output("weights.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
