"""Fits the weights of discovery to labelled pairs from Reuters. Run it after the judge."""

import json
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from streamer import Store
from streamer.rules.discovery.defined import weigh_definitions
from streamer.rules.discovery.judging import weigh_proposals
from streamer.rules.discovery.pairs import Proposal, Route, Signals
from streamer.similarity.evidence import Evidence
from training.command import read_command, run_streamer
from training.logistic import fit_logistic

LABELS = Path(__file__).with_name("labels.tsv")


def read_labels() -> dict[Proposal, bool]:
    rows = (line.split("\t") for line in LABELS.read_text("utf-8").splitlines()[1:])
    return {
        Proposal(Route(route), tuple(first.split(" ")), tuple(second.split(" "))): label == "right"
        for route, first, second, label in rows
    }


def fit_weights(evidence: Evidence) -> dict[str, Signals]:
    labels = read_labels()
    judged = [each for each in labels if each.route is not Route.DEFINITION]
    weighed = [*weigh_definitions(evidence.corpus, None), *weigh_proposals(judged, evidence)]
    known = [(pair.proposal, signals) for pair, signals in weighed if signals]
    return {
        route: _fit(
            [(s, labels[each]) for each, s in known if each in labels and each.route is route]
        )
        for route in Route
    }


def _fit(examples: Sequence[tuple[Signals, bool]]) -> Signals:
    names = list(examples[0][0])
    signals = np.array([[1.0, *map(each.__getitem__, names)] for each, _ in examples])
    targets = np.array([label for _, label in examples], float)
    weights = fit_logistic(signals, targets, np.ones(len(targets)))
    return dict(zip(["constant", *names], weights.round(4).tolist(), strict=True))


def main() -> None:
    job = read_command("discovery", ArgumentParser(description=__doc__))
    with TemporaryDirectory() as folder:
        run_streamer("ingest", job.input("corpus/reuters21578.txt.xz"), "--store", folder)
        with Store(Path(folder)) as store:
            weights = fit_weights(store.evidence())
    job.output("weights.json").write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
