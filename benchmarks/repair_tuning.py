"""Fits the three linear models of repair, and writes streamer/repair/data/weights.json.

Usage: python -m benchmarks.repair_tuning STORE FILE...

Each file holds documents with `systems` and a `reference`. Each is used with all its systems and
with two. The store gives the language model and the similarity their live counts.
"""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from streamer.evaluation import repair_metrics as metrics
from streamer.evaluation.repair_sets import Case, build_case, read_articles, words
from streamer.evidence import Evidence
from streamer.language_model.model import LanguageModel
from streamer.repair.consensus import Consensus, agreement
from streamer.repair.fluency import Fluency
from streamer.repair.phrases.selection import ConsensusSelector
from streamer.repair.weights import Features, shipped_weights
from streamer.text.parser import Parser
from streamer.text.tokens import tokenize

WEIGHTS = Path(__file__).parent.parent / "streamer" / "repair" / "data" / "weights.json"
RIDGE = 0.5

Contest = list[tuple[Features, float]]
"""Rivals, each with its features and how good it really is."""


def translations(case: Case, evidence: Evidence, fluency: Fluency) -> Iterator[Contest]:
    document = case.document
    consensus = Consensus([document], fluency)
    yield [
        (
            consensus.translation_features(document, name),
            math.log1p(
                metrics.bleu(metrics.sentence_statistics(document.texts[name], [case.reference]))
            ),
        )
        for name in document.names
    ]


def sentences(case: Case, evidence: Evidence, fluency: Fluency) -> Iterator[Contest]:
    consensus = Consensus([case.document], fluency)
    for row, human in enumerate(map(tokenize, case.reference)):
        versions = consensus.versions(0, row)
        yield [
            (consensus.sentence_features(each, versions), agreement(each.sentence.forms, human))
            for each in versions
        ]


def phrases(case: Case, evidence: Evidence, fluency: Fluency) -> Iterator[Contest]:
    choices = case.choices(Consensus([case.document], fluency))
    features = ConsensusSelector([case.document], evidence, fluency).features(choices)
    for phrase_set, choice, known in zip(case.phrases, choices, features, strict=True):
        tables = {each: metrics.statistics(words(each), [phrase_set.model], {}) for each in known}
        yield [(known[o.words], tables[o.words][metrics.F, :2].mean()) for o in choice.options]


def fit(contests: Sequence[Contest]) -> Features:
    """Ridge regression on how each rival differs from its contest's mean. Contests count alike."""
    contests = [contest for contest in contests if len(contest) > 1]
    blocks = [np.array([[*features.values(), y] for features, y in each]) for each in contests]
    table = np.vstack([(block - block.mean(axis=0)) / len(block) ** 0.5 for block in blocks])
    x, y = table[:, :-1], table[:, -1]
    ridge = RIDGE * len(contests) / 10_000 * np.eye(x.shape[1])
    weights = np.linalg.solve(x.T @ x + ridge, x.T @ y).round(3).tolist()
    return dict(zip(contests[0][0][0], weights, strict=True))


def tune(cases: Sequence[Case], evidence: Evidence) -> None:
    """The first model's predictions are features of the other two."""
    fluency = Fluency(LanguageModel(), evidence)
    weights = shipped_weights()
    for name, contests in [
        ("translation", translations),
        ("sentence", sentences),
        ("phrase", phrases),
    ]:
        weights[name] = fit([each for case in cases for each in contests(case, evidence, fluency)])
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")


def main(store_path: str, *files: str) -> None:
    from streamer import Store

    parser = Parser()
    articles = [article for file in files for article in read_articles(Path(file))]
    cases = [build_case(each, parser, size, seed=0) for each in articles for size in (None, 2)]
    with Store(store_path) as store:
        tune(cases, store.evidence())


if __name__ == "__main__":
    main(*sys.argv[1:])
