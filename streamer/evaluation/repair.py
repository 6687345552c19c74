"""Scores repaired noun phrases, references to people and sentences against a human translation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from streamer.evaluation import repair_metrics as metrics
from streamer.evaluation.repair_metrics import Floats
from streamer.evaluation.repair_report import (
    MethodScores,
    RedundancyPoint,
    RepairGain,
    RepairReport,
    TaskScores,
)
from streamer.evaluation.repair_sets import RepairCase, digest, words
from streamer.evaluation.statistics import Estimate, bootstrap
from streamer.repair.people.frames import Frames
from streamer.repair.people.generation import describe
from streamer.repair.redundancy import Redundancy
from streamer.repair.repairer import Repairer
from streamer.repair.request import Selector
from streamer.repair.translation import repair
from streamer.similarity.evidence import Evidence
from streamer.text.tokens import Phrase, tokenize

BASE1, BASE2, GENERATED = "Base1", "Base2", "generated"

_MEASURES: dict[str, Callable[[Floats], float]] = {
    **{
        f"{name}{order}": partial(metrics.average, row=row, order=order)
        for order in metrics.ORDERS
        for name, row in [("P", metrics.PRECISION), ("R", metrics.RECALL), ("F", metrics.F)]
    },
    "BLEU": metrics.bleu,
    "NIST": metrics.nist,
}
_FEWEST_PLOTTED = 10
_MOST_REDUNDANCY = 30


@dataclass(frozen=True)
class RepairTrial:
    """Holds each method's outputs for one phrase or person, and the human's wording (`model`).

    Where a method has several outputs, they are equally likely.
    """

    outputs: dict[str, list[Phrase]]
    model: Phrase
    redundancy: int


def evaluate_repair(
    cases: Sequence[RepairCase],
    repairer: Repairer,
    evidence: Evidence,
    on_progress: Callable[[], None] = lambda: None,
) -> RepairReport:
    """Repairs and scores the documents. Confidence intervals resample whole documents."""
    phrases, people, sentences = [], [], []
    for case in cases:
        redundancy = repairer.study([case.document], evidence)
        phrases.append(list(_phrase_trials(case, redundancy)))
        people.append(list(_person_trials(case, repairer.frames)))
        sentences.append(_sentence_statistics(case, redundancy))
        on_progress()
    systems = _systems(sentences)
    return RepairReport(
        documents=len(cases),
        digest=digest(cases),
        noun_phrases=_task(phrases),
        people=_task(people),
        systems=systems,
        without_base=_without_base(sentences, systems[-1].name),
    )


def _baselines(options: Sequence[Phrase]) -> dict[str, list[Phrase]]:
    """Lists what each baseline might pick: Base1 a most frequent option, and Base2 any option."""
    counts = Counter(options)
    commonest = [each for each in counts if counts[each] == max(counts.values())]
    return {BASE1: commonest, BASE2: list(options)}


def _phrase_trials(case: RepairCase, redundancy: Redundancy) -> Iterator[RepairTrial]:
    choices = case.choices(redundancy.consensus)
    scores = {kind: redundancy.selector(kind).score(choices) for kind in Selector}
    for index, (phrase_set, choice) in enumerate(zip(case.phrases, choices, strict=True)):
        outputs = {
            str(kind): [max(s[index], key=s[index].__getitem__)] for kind, s in scores.items()
        }
        outputs |= _baselines([option.words for option in choice.options])
        yield RepairTrial(outputs, phrase_set.model, len(choice.options))


def _person_trials(case: RepairCase, frames: Frames) -> Iterator[RepairTrial]:
    for person in case.people:
        generated = describe(person.sightings, frames).person.reference
        outputs = {GENERATED: [tokenize(generated)], **_baselines(person.initial)}
        yield RepairTrial(outputs, person.model, len(person.sightings))


def _task(documents: Sequence[Sequence[RepairTrial]]) -> TaskScores:
    trials = [trial for document in documents for trial in document]
    weights = metrics.information(trial.model for trial in trials)
    owners = np.array([number for number, document in enumerate(documents) for _ in document])
    redundancy = np.array([trial.redundancy for trial in trials])
    tables: dict[str, list[Floats]] = defaultdict(list)
    for trial in trials:
        phrases = {phrase for outputs in trial.outputs.values() for phrase in outputs}
        judged = {each: metrics.statistics(words(each), [trial.model], weights) for each in phrases}
        for name, outputs in trial.outputs.items():
            tables[name].append(np.mean([judged[each] for each in outputs], axis=0))
    stacks = {name: np.array(each) for name, each in tables.items()}
    totals = {
        name: np.array([stack[owners == number].sum(axis=0) for number in np.unique(owners)])
        for name, stack in stacks.items()
    }
    methods = [
        MethodScores(
            name=name,
            scores={key: _estimate(measure, totals[name]) for key, measure in _MEASURES.items()},
            over_base1={key: _gain(m, totals[name], totals[BASE1]) for key, m in _MEASURES.items()},
            by_redundancy=list(_curve(stacks[name], redundancy)),
        )
        for name in stacks
    ]
    return TaskScores(sets=len(trials), methods=methods)


def _curve(tables: Floats, redundancy: Floats) -> Iterator[RedundancyPoint]:
    for least in range(1, _MOST_REDUNDANCY + 1):
        if len(chosen := tables[redundancy >= least]) >= _FEWEST_PLOTTED:
            f = [metrics.average(chosen.sum(axis=0), metrics.F, order) for order in metrics.ORDERS]
            yield RedundancyPoint(redundancy=least, sets=len(chosen), f=f)


Outputs = dict[str | None, tuple[Floats, Floats]]
"""This maps each base system, or None for no base, to BLEU's statistics before and after repair."""


def _sentence_statistics(case: RepairCase, redundancy: Redundancy) -> Outputs:
    """Gathers BLEU's statistics for each translation of a document, before and after repair.

    The text before repair is already cleaned, so merely undoing tokenisation earns nothing.
    """
    judge = partial(metrics.sentence_statistics, references=[case.reference])
    outputs: Outputs = {}
    for base, system in case.systems.items():
        before = after = case.document.texts[base]
        if base in case.document.names:
            after = repair(redundancy, base, Selector.CONSENSUS).sentences
        outputs[system] = judge(before), judge(after)
    combined = judge(repair(redundancy, None, Selector.CONSENSUS).sentences)
    return outputs | {None: (combined, combined)}


def _systems(documents: Sequence[Outputs]) -> list[RepairGain]:
    """Returns each system's BLEU before and after repair, starting with the weakest system."""
    systems = []
    for name in {name for outputs in documents for name in outputs if name is not None}:
        before, after = np.array([each[name] for each in documents if name in each]).swapaxes(0, 1)
        systems.append(_translation(name, before, after))
    return sorted(systems, key=lambda each: (each.before.value, each.name))


def _without_base(documents: Sequence[Outputs], best: str) -> RepairGain:
    pairs = [(each[best][0], each[None][1]) for each in documents if best in each]
    return _translation(best, *np.array(pairs).swapaxes(0, 1))


def _translation(name: str, before: Floats, after: Floats) -> RepairGain:
    return RepairGain(
        name=name,
        before=_estimate(metrics.bleu, before),
        after=_estimate(metrics.bleu, after),
        gain=_gain(metrics.bleu, after, before),
    )


def _estimate(measure: Callable[[Floats], float], documents: Floats) -> Estimate:
    return bootstrap(documents, lambda rows: measure(rows.sum(axis=0)))


def _gain(measure: Callable[[Floats], float], ours: Floats, theirs: Floats) -> Estimate:
    def difference(rows: Floats) -> float:
        one, other = rows.sum(axis=0)
        return measure(one) - measure(other)

    return bootstrap(np.stack([ours, theirs], axis=1), difference)
