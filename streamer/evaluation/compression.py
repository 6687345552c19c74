"""Compares compressors at matched length, as in the paper's Table 1."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from streamer.compression.compressor import Compressor
from streamer.compression.decoder import Decoder, Problem
from streamer.compression.length import count_words
from streamer.compression.options import Weights
from streamer.compression.request import EditKind
from streamer.compression.style import Style
from streamer.evaluation import compression_metrics as metrics
from streamer.evaluation.baselines.ilp import ilp_deletion
from streamer.evaluation.baselines.paper import STARTING_WEIGHTS, paper_problems
from streamer.evaluation.baselines.plain import random_deletion
from streamer.evaluation.compression_judges import Judges
from streamer.evaluation.compression_report import Comparison, CompressionReport, SystemScores
from streamer.evaluation.compression_settings import Objective, System
from streamer.evaluation.shortenings import Pair
from streamer.evaluation.statistics import bootstrap, sign_test
from streamer.evaluation.tuning import TuningCase, tune
from streamer.rules.grammar.grammar import Grammar
from streamer.settings import Model
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence

_SIMILARITY = {
    System.PP: (),
    System.PP_NGRAM: (Model.NGRAM,),
    System.PP_SYNTAX: (Model.SYNTAX,),
    System.PP_BLEND: (Model.BLEND,),
}
_TUNING_ROUNDS = 3
_MATCHED_WITHIN = 0.1

Measures = dict[str, list[float]]


@dataclass(frozen=True)
class Experiment:
    compressor: Compressor
    evidence: Evidence
    pairs: Sequence[Pair]
    ratio: float | None = None
    """If no ratio is given, each sentence is shortened to the length of its first reference."""
    style: Style = Style.CONCISE
    paper_grammar: Grammar | None = None
    """The paper's paraphrasers (the PP systems) use this grammar in place of the compressor's."""
    tuning_pairs: Sequence[Pair] = ()
    """The weights of the paper's paraphrasers are tuned on these pairs."""

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.compressor.parse(pair.source for pair in self.pairs)

    @cached_property
    def allowances(self) -> list[int]:
        return [pair.allowance(self.ratio) for pair in self.pairs]

    def outputs(self, system: System) -> list[str]:
        tasks = zip(self.sentences, self.allowances, strict=True)
        match system:
            case System.DEFAULT | System.DELETION:
                return list(self._own_outputs(system))
            case System.ILP:
                model = self.compressor.language_model
                return [ilp_deletion(*task, model, self.evidence) for task in tasks]
            case System.RANDOM:
                return [random_deletion(*task) for task in tasks]
            case System.FIRST_WORDS:
                return [metrics.first_words(sentence.text, count) for sentence, count in tasks]
        problems = self._paper_problems(self.sentences, system)
        weights = self._paper_weights(system)
        return [
            Decoder(problem, weights).within(allowance, 1)[0].text
            for problem, allowance in zip(problems, self.allowances, strict=True)
        ]

    def _own_outputs(self, system: System) -> Iterator[str]:
        problems = self.compressor.prepare(self.sentences, self.style, self.evidence)
        for problem, allowance in zip(problems, self.allowances, strict=True):
            cuts = [each for each in problem.options if each.kind is EditKind.DELETION]
            chosen = replace(problem, options=cuts) if system is System.DELETION else problem
            saving = count_words(problem.sentence.text) - allowance
            _, [best] = self.compressor.fit([chosen], self.style, saving)
            yield best.text

    def _paper_problems(self, sentences: Sequence[Sentence], system: System) -> list[Problem]:
        grammar, model = (
            self.paper_grammar or self.compressor.grammar,
            self.compressor.language_model,
        )
        return paper_problems(sentences, grammar, _SIMILARITY[system], model, self.evidence)

    def _paper_weights(self, system: System) -> Weights:
        """Tunes a paraphraser as the paper does, by pairwise ranking on the PRECIS metric.

        Without tuning pairs, it returns fixed starting weights.
        """
        if not self.tuning_pairs:
            return STARTING_WEIGHTS | dict.fromkeys(_SIMILARITY[system], 1.0)
        sentences = self.compressor.parse(pair.source for pair in self.tuning_pairs)
        problems = self._paper_problems(sentences, system)
        cases = [
            TuningCase.of(problem, pair, Objective.PRECIS, self.ratio)
            for problem, pair in zip(problems, self.tuning_pairs, strict=True)
        ]
        *_, last = tune(cases, STARTING_WEIGHTS, _TUNING_ROUNDS)
        return last.weights


def evaluate_compression(
    experiment: Experiment,
    systems: Sequence[System],
    judges: Judges | None = None,
    announce: Callable[[System], object] = lambda system: None,
) -> CompressionReport:
    """Scores each system, and compares the first with each of the others.

    It also makes the paper's comparisons: PP with ILP, and PP with and without similarity.
    """
    outputs, measures = {}, {}
    for system in systems:
        announce(system)
        outputs[system] = experiment.outputs(system)
        measures[system] = _measure(experiment, outputs[system], judges)
    rivals = [(systems[0], other) for other in systems[1:]]
    rivals += [(System.PP, System.ILP), *((each, System.PP) for each in list(_SIMILARITY)[1:])]
    return CompressionReport(
        sentences=len(experiment.pairs),
        ratio=experiment.ratio,
        style=experiment.style,
        rows=[
            SystemScores(
                system=system,
                scores={name: bootstrap(values) for name, values in measures[system].items()},
                outputs=outputs[system],
            )
            for system in systems
        ],
        comparisons=[
            comparison
            for a, b in dict.fromkeys(rivals)
            if a in measures and b in measures
            for comparison in _compare(a, b, measures[a], measures[b])
        ],
    )


def _measure(experiment: Experiment, outputs: Sequence[str], judges: Judges | None) -> Measures:
    cases = list(zip(experiment.pairs, outputs, experiment.allowances, strict=True))
    measures: Measures = {
        "ratio": [count_words(out) / count_words(pair.source) for pair, out, _ in cases],
        "met": [count_words(out) <= allowance for _, out, allowance in cases],
        "bleu": [metrics.bleu(out, pair.references) for pair, out, _ in cases],
        "precis": [
            metrics.precis(pair.source, out, pair.references, allowance / count_words(pair.source))
            for pair, out, allowance in cases
        ],
        "f1": [
            metrics.token_f1(metrics.first_words(out, allowance), pair.references)
            for pair, out, allowance in cases
        ],
    }
    if judges:
        forward = judges.entailment([(pair.source, out) for pair, out, _ in cases])
        backward = judges.entailment([(out, pair.source) for pair, out, _ in cases])
        measures["entailed"], measures["entails"] = forward, backward
        measures["meaning"] = np.mean([forward, backward], axis=0).tolist()
        measures["grammar"] = judges.grammar(outputs)
    return measures


def _compare(a: System, b: System, first: Measures, second: Measures) -> Iterator[Comparison]:
    """Compares two systems where their outputs have nearly the same length, as the paper does."""
    ratios = np.array([first["ratio"], second["ratio"]])
    matched = np.ptp(ratios, axis=0) <= _MATCHED_WITHIN * ratios.max(axis=0)
    for name in ("f1", "meaning", "grammar"):
        if name in first and matched.any():
            gains = np.subtract(first[name], second[name])[matched]
            wins, losses = int((gains > 0).sum()), int((gains < 0).sum())
            yield Comparison(
                system=a,
                rival=b,
                measure=name,
                gain=bootstrap(gains),
                wins=wins,
                ties=len(gains) - wins - losses,
                losses=losses,
                p=sign_test(wins, losses),
            )
