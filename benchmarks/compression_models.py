"""Rebuilds the models and weights that compress ships with, in place.

python -m benchmarks.compression_models $DATA [--only language-model | deletion]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.compression_data import Sets
from streamer.compression.choices import Objective, Style
from streamer.compression.compressor import Compressor
from streamer.compression.deletion.model import SHIPPED_DELETION_MODEL
from streamer.compression.deletion.training import Example, train_deletion_model
from streamer.compression.pairs import Pair
from streamer.compression.tuning import Case, tune
from streamer.compression.weights import SHIPPED_WEIGHTS, read_weights, write_weights
from streamer.evidence import Evidence
from streamer.language_model.common_words import COMMON_WORDS, save_common_words
from streamer.language_model.model import SHIPPED_MODEL
from streamer.language_model.training import train_language_model
from streamer.settings import EngineSettings
from streamer.text.files import read_lines
from streamer.text.parser import Parser
from streamer.text.tokens import tokenize

CORPORA = ("wikipedia-2015-part1", "bbc-news-2004-2005", "reuters21578", "sotu-1946-2026")
STARTING_WEIGHTS = Path(__file__).with_name("compression_starting_weights.json")
OBJECTIVES = {Style.CONCISE: Objective.BOTH, Style.HEADLINE: Objective.F1}
ROUNDS = 2


def build_language_model(data: Path) -> None:
    def lines() -> Iterator[str]:
        for name in CORPORA:
            yield from read_lines(data / "corpus" / f"{name}.txt.xz")

    train_language_model(filter(None, map(tokenize, lines()))).save(SHIPPED_MODEL)
    save_common_words(lines(), COMMON_WORDS)


def build_deletion_model_and_weights(sets: Sets) -> None:
    """The weights are tuned beside a model that has not seen their sentences."""
    compressor, evidence = Compressor(Parser(), EngineSettings()), Evidence()
    google, clarke, wiki = (read(report=False) for read in (sets.google, sets.clarke, sets.wiki))
    learning = {Style.HEADLINE: google[:7000], Style.CONCISE: clarke[:500] + wiki[:600]}
    tuning = {Style.HEADLINE: google[7000:], Style.CONCISE: clarke[500:] + wiki[600:]}

    def examples(pairs: dict[Style, list[Pair]]) -> list[Example]:
        return [
            Example(sentence, pair.references, style)
            for style, some in pairs.items()
            for pair, sentence in zip(some, compressor.parse(p.source for p in some), strict=True)
        ]

    learned = examples(learning)
    compressor.deletion_model = train_deletion_model(learned)
    weights = read_weights(STARTING_WEIGHTS)
    for style, pairs in tuning.items():
        problems = compressor.prepare(compressor.parse(p.source for p in pairs), style, evidence)
        cases = [
            Case.of(*each, OBJECTIVES[style], None) for each in zip(problems, pairs, strict=True)
        ]
        rounds = list(tune(cases, weights[style], compressor.language_model, evidence, ROUNDS))
        print(style, *(f"{each.quality:.4f}" for each in rounds), flush=True)
        weights[style] = rounds[-1].weights
    write_weights(SHIPPED_WEIGHTS, weights)
    train_deletion_model(learned + examples(tuning)).save(SHIPPED_DELETION_MODEL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["language-model", "deletion"])
    arguments = parser.parse_args()
    if arguments.only != "deletion":
        build_language_model(arguments.data)
    if arguments.only != "language-model":
        build_deletion_model_and_weights(Sets(arguments.data))


if __name__ == "__main__":
    main()
