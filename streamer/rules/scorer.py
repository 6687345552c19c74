"""Scores rules by the paper's similarities and by the judge. All features call this scorer."""

from collections.abc import Sequence
from dataclasses import dataclass

from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.records import Scores
from streamer.rules.pairs import phrase_pairs
from streamer.rules.request import Relation
from streamer.rules.rule import Rule
from streamer.rules.trials import Trial, trial_alone, trials_in
from streamer.rules.verdicts import Verdict, judge_trials
from streamer.settings import STREAM_MODELS, Model
from streamer.similarity.evidence import Evidence
from streamer.text.tokens import EDGE, Phrase

CONTEXT_REACH = 8  # words on each side of the source
_STREAM_REACH = 3
_IN_DOUBT = (0.3, 0.7)
_EXAMPLES = 8


@dataclass(frozen=True)
class RuleScore:
    scores: Scores
    relation: Relation | None = None
    contexts: tuple[str, ...] = ()
    """The texts that the judge tested the rule in, other than its bare source."""


def score_rules(
    rules: Sequence[Rule],
    evidence: Evidence,
    models: Sequence[Model] = STREAM_MODELS,
    uses: Sequence[Trial] | None = None,
) -> list[RuleScore]:
    """Scores each rule under each model.

    `blend` is the judge's probability that the target can replace the source: in the rule's use,
    where one is given, and otherwise in general. The others are means over its phrase pairs.
    """
    stream_models = [model for model in models if model in STREAM_MODELS]
    pairs = [phrase_pairs(rule) if stream_models else [] for rule in rules]
    means = evidence.mean_scores(pairs, stream_models)
    if Model.BLEND not in models:
        return list(map(RuleScore, means))
    if uses is None:
        verdicts = _judge_in_general(rules, evidence.corpus)
    else:
        verdicts = judge_trials([use.within(CONTEXT_REACH) for use in uses])
    return [
        RuleScore(mean.model_copy(update={"blend": each.probability}), each.relation, each.contexts)
        for mean, each in zip(means, verdicts, strict=True)
    ]


def _judge_in_general(rules: Sequence[Rule], corpus: Corpus) -> list[Verdict]:
    """Judges each rule alone, and then in a sentence of the stream if that leaves it in doubt."""
    verdicts = judge_trials(list(map(trial_alone, rules)))
    low, high = _IN_DOUBT
    trials = {
        row: trial
        for row, (rule, verdict) in enumerate(zip(rules, verdicts, strict=True))
        if low < verdict.probability < high and (trial := _likeliest_use(rule, corpus))
    }
    for row, verdict in zip(trials, judge_trials(list(trials.values())), strict=True):
        verdicts[row] = verdicts[row].averaged_with(verdict)
    return verdicts


def _likeliest_use(rule: Rule, corpus: Corpus) -> Trial | None:
    """Picks, of some sentences that hold the source, the one where the target reads most usual.

    A rule need not fit everywhere: "countries" is fine for "nations", though not after "united".
    """
    if not corpus.tokens or not (source := rule.source_phrase):
        return None
    examples = lookups.examples(corpus, source, _EXAMPLES)
    trials = [each for text in examples for each in trials_in(tuple(text.split(" ")), rule)]
    counts = corpus.counts([joint for trial in trials for joint in _joints(trial)])
    fits = [
        (before + 1) * (after + 1) for before, after in zip(counts[::2], counts[1::2], strict=True)
    ]
    return trials[fits.index(max(fits))].within(_STREAM_REACH) if trials else None


def _joints(trial: Trial) -> tuple[Phrase, Phrase]:
    """Gives the pair of words at each end of the target, once it stands in the sentence."""
    words = (EDGE, *trial.left)[-1:] + trial.target + (*trial.right, EDGE)[:1]
    return words[:2], words[-2:]
