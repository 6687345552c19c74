"""Measures how well the judge tells good rules from bad ones, and how fast it is.

python -m benchmarks.rules DATA WORK    (WORK/store holds the standard corpus)
"""

import sys
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.measure import cpu_timed, say, spread
from streamer import Model, Store
from streamer.evaluation.rated_pairs import read_rated_pairs
from streamer.evaluation.similarity import spearman
from streamer.evaluation.statistics import bootstrap
from streamer.models.encoder import load_encoder
from streamer.rules.files import read_rules
from streamer.rules.rule import ANY, Rule
from streamer.rules.score_files import score_grammar
from streamer.rules.scorer import score_rules
from streamer.rules.trials import trial_alone
from training.judge.labels import rule_table
from training.manifest import ROOT, shipped_models

DRAWS = 200


def auc(good, bad):
    """Returns the chance that a good rule scores above a bad one."""
    return mannwhitneyu(good, bad).statistic / len(good) / len(bad)


def ask(store, labelled):
    """Returns the result of each rule's request, and the CPU seconds of each."""
    store.rule("warm up -> get ready")
    answers = [cpu_timed(store.rule, each.rule.line, context=each.context) for each in labelled]
    return zip(*answers, strict=True)


def encoder_cosine(rule):
    source, target = load_encoder().vectors(trial_alone(rule).texts())
    return source @ target


def labelled_rules(store, empty):
    labelled = rule_table("test")
    (results, seconds), (alone, _) = ask(store, labelled), ask(empty, labelled)
    good = np.array([each.label == "same" for each in labelled])
    scores = {
        "blend": np.array([result.score for result in results]),
        "empty store": np.array([result.score for result in alone]),
        "ppmi": np.array([result.scores.ppmi or 0 for result in results]),
        "MiniLM": np.array([encoder_cosine(each.rule) for each in labelled]),
    }
    print(f"{len(labelled):,} model-labelled rules, {good.sum():,} of them good")
    for name, values in scores.items():
        area = bootstrap(
            np.column_stack([good, values]),
            lambda rows: auc(rows[rows[:, 0] == 1, 1], rows[rows[:, 0] == 0, 1]),
            draws=DRAWS,
        )
        say(f"  {name}", f"AUC {area}; right at 0.5 {bootstrap((values >= 0.5) == good):.1%}")
    named = [
        result.relation == each.relation.replace("form", "different")
        for result, each in zip(results, labelled, strict=True)
    ]
    say("  relation as labelled", f"{np.mean(named):.1%}")
    say(
        "  judged in a sentence of the stream too", np.sum(scores["blend"] != scores["empty store"])
    )
    say("  `rule`, CPU time", spread(seconds))
    by_kind(np.array([each.kind for each in labelled]), good, scores)


def by_kind(kinds, good, scores):
    """A good kind's AUC is against all the bad rules, and a bad kind's against all the good."""
    say("by kind: right at 0.5, and AUC", "".join(f"{name:>14}" for name in scores))
    for is_good, kind in sorted(set(zip(good.tolist(), kinds.tolist(), strict=True))):
        rows = (kinds == kind) & (good == is_good)
        cells = []
        for values in scores.values():
            area = auc(values[rows], values[~good]) if is_good else auc(values[good], values[rows])
            cells.append(f"{np.mean((values[rows] >= 0.5) == is_good):9.0%} {area:.2f}")
        say(f"  {'good' if is_good else 'bad'}, {kind} ({rows.sum()})", "".join(cells))


def rated_rules(data, store, empty):
    """The judge learned from the odd pairs, and a few of them come again among the even ones."""
    pairs = read_rated_pairs(data / "similarity/pavlick2015-ppdb-sample.tsv")
    learned, held_out = {frozenset((pair.first, pair.second)) for pair in pairs[::2]}, pairs[1::2]
    new = np.array([frozenset((pair.first, pair.second)) not in learned for pair in held_out])
    rules = [Rule(ANY, pair.first, pair.second) for pair in held_out]
    print(f"{len(rules):,} even pairs of the PPDB sample, {np.sum(~new)} of them also odd ones")
    for name, each in [("blend", store), ("empty store", empty)]:
        scored, seconds = cpu_timed(score_rules, rules, each.evidence(), [Model.BLEND])
        rows = np.column_stack(
            [[pair.rating for pair in held_out], [found.scores.blend for found in scored]]
        )
        say(
            f"  {name}",
            f"Spearman {bootstrap(rows, spearman, draws=DRAWS)}, without those "
            f"{spearman(rows[new]):.3f}; {len(rules) / seconds:,.0f} rules/CPU-s",
        )


def grammar_rate(store):
    """Times what `score-rules --model blend` runs, from reading a line to writing it."""
    [grammar] = shipped_models()["grammar"].files
    scored = score_grammar(read_rules(ROOT / grammar), store.evidence(), [Model.BLEND])
    lines, seconds = cpu_timed(list, scored)
    say(
        f"score-rules, default grammar ({len(lines):,})", f"{len(lines) / seconds:,.0f} rules/CPU-s"
    )


def main(data, work):
    with Store(work / "store") as store, Store() as empty:
        labelled_rules(store, empty)
        rated_rules(data, store, empty)
        grammar_rate(store)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
