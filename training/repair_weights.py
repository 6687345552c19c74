"""Fits the linear models with which repair rates whole translations and noun phrases."""

import json
import math
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from streamer.evaluation import repair_metrics as metrics
from streamer.evaluation.repair_sets import RepairCase, build_case, read_articles, words
from streamer.models.language_model.model import LanguageModel
from streamer.repair.consensus import Consensus
from streamer.repair.documents import Document
from streamer.repair.fluency import Fluency
from streamer.repair.ngrams import Bag, all_ngrams, bag, f_measure
from streamer.repair.phrases.selection import ConsensusSelector
from streamer.repair.trust import likenesses, translation_features
from streamer.repair.weights import Features, shipped_weights
from streamer.similarity.evidence import Evidence
from streamer.text.parser import Parser
from streamer.text.tokens import tokenize
from training.command import read_command

# Users bring any number of translations, so each document is also seen with only some of its own.
_GROUP_SIZES = (2, 2, 3, 3, 3, 4, 4, 4, 6)


@dataclass(frozen=True)
class Contest:
    """Holds the features of the rivals for one place, and their true quality by the reference."""

    features: list[Features]
    qualities: list[float]
    weight: int = 1


def translation_contests(case: RepairCase, fluency: Fluency) -> Iterator[Contest]:
    whole, human = case.document, _ngrams_by_row(case.reference)
    qualities = {
        name: math.log(f_measure(_ngrams_by_row(texts), human))
        for name, texts in whole.texts.items()
    }
    random = Random(case.reference[0])
    for size in _GROUP_SIZES:
        names = random.sample(whole.names, min(size, len(whole.names)))
        rows = [{name: row[name] for name in names if name in row} for row in whole.rows]
        document = Document({name: whole.texts[name] for name in names}, rows, [])
        features = translation_features(document, likenesses(document), fluency)
        yield Contest(list(features.values()), [qualities[name] for name in features], len(rows))


def _ngrams_by_row(sentences: Sequence[str]) -> Bag:
    return bag([(row, n) for row, text in enumerate(sentences) for n in all_ngrams(tokenize(text))])


def phrase_contests(case: RepairCase, fluency: Fluency) -> Iterator[Contest]:
    choices = case.choices(Consensus([case.document], fluency))
    features = ConsensusSelector([case.document], fluency).features(choices)
    for phrase_set, choice, known in zip(case.phrases, choices, features, strict=True):
        tables = {each: metrics.statistics(words(each), [phrase_set.model], {}) for each in known}
        rivals = [option.words for option in choice.options]
        yield Contest([known[r] for r in rivals], [tables[r][metrics.F, :2].mean() for r in rivals])


def fit(contests: Sequence[Contest]) -> Features:
    """Fits least squares to each rival's distance from its contest's mean."""
    blocks = []
    for contest in contests:
        block = np.c_[[list(each.values()) for each in contest.features], contest.qualities]
        blocks.append((block - block.mean(axis=0)) * math.sqrt(contest.weight / len(block)))
    table = np.vstack(blocks)
    weights, *_ = np.linalg.lstsq(table[:, :-1], table[:, -1])
    return dict(zip(contests[0].features[0], weights.round(3).tolist(), strict=True))


def main() -> None:
    job = read_command("repair_weights", ArgumentParser(description=__doc__))
    german = read_articles(job.input("multi-mt/wmt09.de-en.jsonl.xz"))[::2]
    japanese = read_articles(job.input("multi-mt/wmt21.ja-en.jsonl"))
    parser, fluency = Parser(), Fluency(LanguageModel(), Evidence())
    cases = [build_case(article, parser, None, seed=0) for article in german + japanese]
    # The weights change in this process too, since the phrases' features depend on trust.
    for model, contests in [("translation", translation_contests), ("phrase", phrase_contests)]:
        shipped_weights()[model] = fit([each for case in cases for each in contests(case, fluency)])
    job.output("weights.json").write_text(json.dumps(shipped_weights(), indent=2) + "\n")


if __name__ == "__main__":
    main()
