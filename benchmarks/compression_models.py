"""Rebuilds the models and weights that compress ships with, in place.

python -m benchmarks.compression_models $DATA [--only language-model | deletion | weights]
"""

import argparse
from pathlib import Path

from benchmarks.compression_data import Sets, corpus_lines
from benchmarks.deletion_model.labels import PROOFREADINGS, SHORTENINGS, read_labels
from benchmarks.deletion_model.lessons import Example
from streamer.compression.compressor import Compressor
from streamer.compression.deletion.model import SHIPPED_DELETION_MODEL
from streamer.compression.style import Style
from streamer.compression.weights import SHIPPED_WEIGHTS, read_weights, write_weights
from streamer.evaluation.compression_settings import Objective
from streamer.evaluation.shortenings import Pair
from streamer.evaluation.tuning import cases_for, tune
from streamer.models.language_model.model import SHIPPED_MODEL
from streamer.models.language_model.training import train_language_model
from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence
from streamer.text.common_words import COMMON_WORDS, save_common_words
from streamer.text.tokens import tokenize

CORPORA = ("wikipedia-2015-part1", "bbc-news-2004-2005", "reuters21578", "sotu-1946-2026")
STARTING_WEIGHTS = Path(__file__).with_name("compression_starting_weights.json")
OBJECTIVES = {Style.CONCISE: Objective.BOTH, Style.HEADLINE: Objective.F1}
ROUNDS = 2

Pairs = dict[Style, list[Pair]]


def build_language_model(data: Path) -> None:
    sentences = filter(None, map(tokenize, corpus_lines(data, CORPORA)))
    train_language_model(sentences).save(SHIPPED_MODEL)
    save_common_words(corpus_lines(data, CORPORA), COMMON_WORDS)


def split(sets: Sets) -> tuple[Pairs, Pairs]:
    """To learn from, and to tune on: the weights must see the model on sentences new to it."""
    google, clarke, wiki = (read(report=False) for read in (sets.google, sets.clarke, sets.wiki))
    return (
        {Style.HEADLINE: google[:7200], Style.CONCISE: clarke[:600] + wiki[:700]},
        {Style.HEADLINE: google[7200:], Style.CONCISE: clarke[600:] + wiki[700:]},
    )


def build_deletion_model(data: Path) -> None:
    from benchmarks.deletion_model.export import export
    from benchmarks.deletion_model.training import train

    parse = Compressor(Toolkit()).parse
    learning, _ = split(Sets(data))
    examples = [
        Example(sentence, pair.references, style)
        for style, pairs in learning.items()
        for pair, sentence in zip(pairs, parse(pair.source for pair in pairs), strict=True)
    ]
    shortened, proofread = (
        read_labels(path, corpus_lines(data), parse) for path in (SHORTENINGS, PROOFREADINGS)
    )
    export(train(examples, shortened, proofread), examples[0].sentence, SHIPPED_DELETION_MODEL)


def build_weights(data: Path) -> None:
    compressor, evidence = Compressor(Toolkit()), Evidence()
    weights, (_, tuning) = read_weights(STARTING_WEIGHTS), split(Sets(data))
    labelled = read_labels(SHORTENINGS, corpus_lines(data), compressor.parse, tuning=True)
    tuning[Style.CONCISE] += [each.pair() for each in labelled]
    for style, pairs in tuning.items():
        cases = cases_for(compressor, pairs, style, OBJECTIVES[style], None, evidence)
        rounds = list(tune(cases, weights[style], compressor.language_model, evidence, ROUNDS))
        print(style, *(f"{each.quality:.4f}" for each in rounds), flush=True)
        weights[style] = rounds[-1].weights
    write_weights(SHIPPED_WEIGHTS, weights)


def main() -> None:
    builders = {
        "language-model": build_language_model,
        "deletion": build_deletion_model,
        "weights": build_weights,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=builders)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else builders:
        builders[name](arguments.data)


if __name__ == "__main__":
    main()
