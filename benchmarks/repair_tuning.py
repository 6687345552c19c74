"""Fits the linear models of repair, and writes streamer/repair/data/weights.json.

Usage: python -m benchmarks.repair_tuning MODELS STORE FILE...

MODELS is some of merit,translation,sentence,phrase; the first two feed the others. STORE may be -.

Each file holds documents with `systems` and a `reference`. Each is used with all its systems and
with two. The store gives the language model and the similarity their live counts.
"""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from streamer import Store
from streamer.evaluation import repair_metrics as metrics
from streamer.evaluation.repair_sets import Case, build_case, read_articles, words
from streamer.models.language_model.model import LanguageModel
from streamer.repair.consensus import Consensus, agreement
from streamer.repair.fluency import Fluency
from streamer.repair.phrases.selection import ConsensusSelector
from streamer.repair.weights import Features, shipped_weights
from streamer.similarity.evidence import Evidence
from streamer.text.parser import Parser
from streamer.text.tokens import tokenize

WEIGHTS = Path(__file__).parent.parent / "streamer" / "repair" / "data" / "weights.json"

Contest = list[tuple[Features, float]]
"""Rivals, each with its features and how good it really is."""


def translations(case: Case, evidence: Evidence, fluency: Fluency) -> Iterator[Contest]:
    document = case.document
    consensus = Consensus([document], fluency)
    contest = []
    for name in document.names:
        bleu = metrics.bleu(metrics.sentence_statistics(document.texts[name], [case.reference]))
        contest.append((consensus.translation_features(document, name), math.log1p(bleu)))
    yield from [contest] * len(document.rows)  # as corpus BLEU weighs a document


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
    """Least squares on how each rival differs from its contest's mean. Contests count alike."""
    contests = [contest for contest in contests if len(contest) > 1]
    blocks = [np.array([[*features.values(), y] for features, y in each]) for each in contests]
    table = np.vstack([(block - block.mean(axis=0)) / len(block) ** 0.5 for block in blocks])
    weights, *_ = np.linalg.lstsq(table[:, :-1], table[:, -1])
    return dict(zip(contests[0][0][0], weights.round(3).tolist(), strict=True))


def merits(case: Case, evidence: Evidence, fluency: Fluency) -> Iterator[Contest]:
    for contest in translations(case, evidence, fluency):
        yield [({k: v for k, v in each.items() if k != "agreement"}, y) for each, y in contest]


def tune(cases: Sequence[Case], evidence: Evidence, models: Sequence[str]) -> None:
    fluency = Fluency(LanguageModel(), evidence)
    contests = {
        "merit": merits,
        "translation": translations,
        "sentence": sentences,
        "phrase": phrases,
    }
    weights = shipped_weights()
    for name in models:
        weights[name] = fit([c for case in cases for c in contests[name](case, evidence, fluency)])
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")


def main(models: str, store_path: str, *files: str) -> None:
    parser = Parser()
    articles = [article for file in files for article in read_articles(Path(file))]
    cases = [build_case(each, parser, size, seed=0) for each in articles for size in (None, 2)]
    with Store(None if store_path == "-" else store_path) as store:
        tune(cases, store.evidence(), models.split(","))


if __name__ == "__main__":
    main(*sys.argv[1:])
