"""Measures compression on public sets, on lines that nothing was tuned on.

python -m benchmarks.compression $DATA f1
python -m benchmarks.compression $DATA saving [--store STORE]
python -m benchmarks.compression $DATA ilp
python -m benchmarks.compression $DATA table --store STORE [--paper-grammar UNREVIEWED.gz]

`--sentences N` takes at most N sentences of each set, for a quick look.
"""

import argparse
from pathlib import Path
from random import Random

from consumers.cli.evaluate_compression import print_report
from streamer import Store
from streamer.compression.compressor import Compressor
from streamer.compression.length import count_words
from streamer.compression.request import CompressRequest
from streamer.compression.style import Style
from streamer.evaluation.compression import Experiment, evaluate_compression
from streamer.evaluation.compression_judges import Judges
from streamer.evaluation.compression_settings import System
from streamer.evaluation.shortenings import Pair
from streamer.models.toolkit import Toolkit
from streamer.rules.grammar.grammar import Grammar
from streamer.similarity.evidence import Evidence
from training.compression_data import CompressionSets

JUDGED_SENTENCES, TABLE_SENTENCES, TUNING_SENTENCES = 200, 150, 60


def token_f1(sets: CompressionSets, compressor: Compressor, most: int | None) -> None:
    for name, pairs, style, system in (
        ("google.dev", sets.google(report=True), Style.HEADLINE, System.DEFAULT),
        ("clarke-written", sets.clarke(report=True), Style.CONCISE, System.DELETION),
        ("clarke-written", sets.clarke(report=True), Style.HEADLINE, System.DELETION),
    ):
        print(f"\n{name}, {style}")
        experiment = Experiment(compressor, Evidence(), pairs[:most], style=style)
        print_report(evaluate_compression(experiment, [system, System.FIRST_WORDS]))


def default_saving(
    sets: CompressionSets, compressor: Compressor, evidence: Evidence, most: int | None
) -> None:
    """Counts the words that go when no length is asked, beside those that the editors saved."""
    pairs = sets.wiki(report=True)[:most]
    sources = [pair.source for pair in pairs]
    ours = [compressor.compress(CompressRequest(text=each), evidence).text for each in sources]
    before = sum(map(count_words, sources))
    print(f"wiki-concise, {len(pairs):,} even lines, {before:,} words")
    for name, outputs in (("default", ours), ("editors", [pair.references[0] for pair in pairs])):
        print(f"{name}: {1 - sum(map(count_words, outputs)) / before:.1%} of the words saved")


def against_ilp(sets: CompressionSets, compressor: Compressor, most: int | None) -> None:
    """Compares compress with the integer program, on an empty store as after installation."""
    for name, read, ratio in (("WMT", sets.wmt, 0.8), ("wiki-concise", sets.wiki, 0.85)):
        print(f"\n{name}")
        pairs = read(report=True)
        long = [pair for pair in pairs if count_words(pair.source) >= 15]
        experiment = Experiment(compressor, Evidence(), long[:most], ratio)
        print_report(evaluate_compression(experiment, [System.DEFAULT]))
        judged = sample(pairs, JUDGED_SENTENCES)[:most]
        experiment = Experiment(compressor, Evidence(), judged, ratio)
        print_report(evaluate_compression(experiment, [System.DEFAULT, System.ILP], Judges()))


def table(
    sets: CompressionSets,
    compressor: Compressor,
    evidence: Evidence,
    grammar: Path | None,
    most: int | None,
) -> None:
    """Reruns the paper's Table 1, with rows for `default` and `pp+blend` added."""
    experiment = Experiment(
        compressor,
        evidence,
        sample(sets.wmt(report=True), JUDGED_SENTENCES)[:TABLE_SENTENCES][:most],
        0.8,
        paper_grammar=Grammar.open([grammar], default=False) if grammar else None,
        tuning_pairs=sample(sets.wmt(report=False), TUNING_SENTENCES)[:most],
    )
    systems = [each for each in System if each not in (System.DELETION, System.FIRST_WORDS)]
    print_report(evaluate_compression(experiment, systems, Judges()))


def sample(pairs: list[Pair], count: int) -> list[Pair]:
    return Random(0).sample(pairs, count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=["f1", "saving", "ilp", "table"])
    parser.add_argument("--store", type=Path)
    parser.add_argument("--paper-grammar", type=Path)
    parser.add_argument("--sentences", type=int)
    arguments = parser.parse_args()
    most = arguments.sentences
    sets, compressor = CompressionSets(arguments.data.joinpath), Compressor(Toolkit())
    with Store(arguments.store) as store:
        if arguments.part == "f1":
            token_f1(sets, compressor, most)
        elif arguments.part == "saving":
            default_saving(sets, compressor, store.evidence(), most)
        elif arguments.part == "ilp":
            against_ilp(sets, compressor, most)
        else:
            table(sets, compressor, store.evidence(), arguments.paper_grammar, most)


if __name__ == "__main__":
    main()
