"""Fits the four linear models with which repair ranks translations, sentences and phrases."""

import json
import math
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from streamer import Store
from streamer.evaluation import repair_metrics as metrics
from streamer.evaluation.repair_sets import RepairCase, build_case, read_articles, words
from streamer.models.language_model.model import LanguageModel
from streamer.repair.consensus import Consensus, agreement
from streamer.repair.fluency import Fluency
from streamer.repair.phrases.selection import ConsensusSelector
from streamer.repair.weights import Features, shipped_weights
from streamer.similarity.evidence import Evidence
from streamer.text.parser import Parser
from streamer.text.tokens import tokenize
from training.command import read_command, run_streamer
from training.manifest import STANDARD_CORPUS

Contest = list[tuple[Features, float]]
"""Rivals for one place each have their features, and their true quality by the reference."""


def translation_contests(
    case: RepairCase, evidence: Evidence, fluency: Fluency
) -> Iterator[Contest]:
    document = case.document
    consensus = Consensus([document], fluency)
    contest = []
    for name in document.names:
        bleu = metrics.bleu(metrics.sentence_statistics(document.texts[name], [case.reference]))
        contest.append((consensus.translation_features(document, name), math.log1p(bleu)))
    yield from [contest] * len(document.rows)  # as corpus BLEU weighs a document


def sentence_contests(case: RepairCase, evidence: Evidence, fluency: Fluency) -> Iterator[Contest]:
    consensus = Consensus([case.document], fluency)
    for row, human in enumerate(map(tokenize, case.reference)):
        versions = consensus.versions(0, row)
        yield [
            (consensus.sentence_features(each, versions), agreement(each.sentence.forms, human))
            for each in versions
        ]


def phrase_contests(case: RepairCase, evidence: Evidence, fluency: Fluency) -> Iterator[Contest]:
    choices = case.choices(Consensus([case.document], fluency))
    features = ConsensusSelector([case.document], evidence, fluency).features(choices)
    for phrase_set, choice, known in zip(case.phrases, choices, features, strict=True):
        tables = {each: metrics.statistics(words(each), [phrase_set.model], {}) for each in known}
        yield [(known[o.words], tables[o.words][metrics.F, :2].mean()) for o in choice.options]


def fit(contests: Sequence[Contest]) -> Features:
    """Fits least squares to each rival's distance from its contest's mean. Contests count alike."""
    contests = [contest for contest in contests if len(contest) > 1]
    blocks = [np.array([[*features.values(), y] for features, y in each]) for each in contests]
    table = np.vstack([(block - block.mean(axis=0)) / len(block) ** 0.5 for block in blocks])
    weights, *_ = np.linalg.lstsq(table[:, :-1], table[:, -1])
    return dict(zip(contests[0][0][0], weights.round(3).tolist(), strict=True))


def merit_contests(case: RepairCase, evidence: Evidence, fluency: Fluency) -> Iterator[Contest]:
    """Ranks translations by their own English, without their agreement with the others."""
    for contest in translation_contests(case, evidence, fluency):
        yield [({k: v for k, v in each.items() if k != "agreement"}, y) for each, y in contest]


CONTESTS = {
    "merit": merit_contests,
    "translation": translation_contests,
    "sentence": sentence_contests,
    "phrase": phrase_contests,
}


def refit(model: str, cases: Sequence[RepairCase], evidence: Evidence) -> None:
    """Replaces a model's weights in this process, since later models use its predictions."""
    fluency = Fluency(LanguageModel(), evidence)
    contests = [each for case in cases for each in CONTESTS[model](case, evidence, fluency)]
    shipped_weights()[model] = fit(contests)


def read_cases(path: Path, parser: Parser, step: int) -> list[RepairCase]:
    """Takes every `step`-th document twice: with all its translations, and with two."""
    articles = read_articles(path)[::step]
    return [build_case(each, parser, size, seed=0) for each in articles for size in (None, 2)]


def main() -> None:
    job = read_command("repair_weights", ArgumentParser(description=__doc__))
    corpus, parser = [job.input(name) for name in STANDARD_CORPUS], Parser()
    german = read_cases(job.input("multi-mt/wmt09.de-en.jsonl.xz"), parser, step=2)
    czech = read_cases(job.input("multi-mt/wmt11.cs-en.jsonl.xz"), parser, step=2)
    japanese = read_cases(job.input("multi-mt/wmt21.ja-en.jsonl"), parser, step=1)
    for model in ("merit", "translation", "sentence"):
        refit(model, german + czech + japanese, Evidence())
    # Live similarity is a feature of phrases, and it is zero on an empty store.
    with TemporaryDirectory() as folder:
        run_streamer("ingest", *corpus, "--store", folder)
        with Store(folder) as store:
            refit("phrase", german + japanese, store.evidence())
    job.output("weights.json").write_text(json.dumps(shipped_weights(), indent=2) + "\n")


if __name__ == "__main__":
    main()
