"""Measures two sentences for the three learned tests: of support, of a fact and of a detail.

The entailment network alone finds a contradiction between most sentences that differ in subject, so
it is asked narrow questions, and its answers are weighed with how alike the sentences are.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import eq
from typing import NamedTuple

import numpy as np

from storage.arrays import Floats
from streamer.models.entailment import EntailmentModel, Inference
from streamer.models.judge import JudgeLabel, shipped_judge
from streamer.repair.content_words import is_content, stem
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.summary.agreement.clauses import clause_around, main_clause, spell, spell_denial
from streamer.summary.agreement.details import Detail, Name, agree, are_alike
from streamer.summary.agreement.quantities import Quantity
from streamer.summary.statements import LEAST_COSINE, Reports, Statement
from streamer.summary.weights import Signals
from streamer.text.negations_and_numbers import NEGATIONS
from streamer.text.opposites import reversals
from streamer.text.parsed import SUBJECTS, TreeNode

_MOST_RIVALS = 2
_COST_OF_A_MENTION = 0.15  # A detail that the other report has elsewhere is seldom disputed.
_CONTEXT_WORDS = 3
_SAME_THING = 0.5  # Two words whose vectors are this close may name one thing.
_LOG_ODDS_UNIT = 5
_LONG_SENTENCE = 20
_REMEMBERED_PAIRS, _REMEMBERED_WORDS = 1_024, 8_192


class Rivals(NamedTuple):
    """Pairs a detail of one sentence with a detail of another that may stand in its place."""

    first: Detail
    second: Detail


def support_signals(claim: Statement, witness: Statement, model: EntailmentModel) -> Signals:
    clause, infer = main_clause(claim.sentence), _with_equal_figures(model, claim, witness)
    whole = infer(witness.sentence.text, claim.sentence.text)
    bare = infer(witness.sentence.text, spell(claim.sentence, clause))
    back = infer(claim.sentence.text, _main_clause_text(witness))
    in_report = set().union(*(each.stems for each in witness.report))
    return {
        "cosine": claim.cosine(witness),
        "entails": whole.entails / _LOG_ODDS_UNIT,
        "entails clause": bare.entails / _LOG_ODDS_UNIT,
        "entailed clause": back.entails / _LOG_ODDS_UNIT,
        "contradicts clause": max(bare.contradicts, 0) / _LOG_ODDS_UNIT,
        "words found": _share_found(claim.sentence.words, witness.sentence.words),
        "words found in report": len(claim.stems & in_report) / (len(claim.stems) or 1),
        "clause found": _share_found(clause, witness.sentence.words),
        "common words found": _share_found(
            _common_words(claim.sentence.words), witness.sentence.words
        ),
        "common words of clause found": _share_found(_common_words(clause), witness.sentence.words),
        "words found back": _share_found(witness.sentence.words, claim.sentence.words),
        "closest": _are_closest(claim, witness),
        **_judge(*sorted(map(_main_clause_text, (witness, claim)))),
        "shortness": _shortness(claim),
    }


def fact_signals(first: Statement, second: Statement, model: EntailmentModel) -> Signals:
    ways = [(first, second), (second, first)]
    infer = _with_equal_figures(model, first, second)
    whole = [infer(a.sentence.text, b.sentence.text) for a, b in ways]
    bare = [infer(a.sentence.text, _main_clause_text(b)) for a, b in ways]
    clauses = [main_clause(a.sentence) for a, _ in ways]
    negated = [
        infer(b.sentence.text, spell_denial(a.sentence, clause))
        for (a, b), clause in zip(ways, clauses, strict=True)
    ]
    subjects = [[w for w in clause if w.relation in SUBJECTS] for clause in clauses]
    denials = [not NEGATIONS.isdisjoint(w.form for w in clause) for clause in clauses]
    others = [b.sentence.words for _, b in ways]
    return {
        "cosine": first.cosine(second),
        **_both("contradicts", (each.contradicts / _LOG_ODDS_UNIT for each in whole)),
        **_both("contradicts clause", (each.contradicts / _LOG_ODDS_UNIT for each in bare)),
        **_both("entails denial", (each.entails / _LOG_ODDS_UNIT for each in negated)),
        **_both("contradicts denial", (each.contradicts / _LOG_ODDS_UNIT for each in negated)),
        "entails clause": max(each.entails for each in bare) / _LOG_ODDS_UNIT,
        **_both("words found", map(_share_found, others, others[::-1])),
        **_both("clause found", map(_share_found, clauses, others)),
        **_both("subject found", map(_share_found, subjects, others)),
        **_both("common words found", map(_share_found, map(_common_words, others), others[::-1])),
        **_judge(*sorted(map(_main_clause_text, (first, second)))),
        "opposites": bool(reversals(first.sentence.forms, second.sentence.forms)),
        "one denies": denials[0] != denials[1],
        "rival details": bool(all_rivals(first, second)),
        "shortness": min(_shortness(first), _shortness(second)),
        "closest": _are_closest(first, second),
    }


def _with_equal_figures(
    model: EntailmentModel, first: Statement, second: Statement
) -> Callable[[str, str], Inference]:
    """Has the network read agreeing figures as one, since it takes "$2bn" to deny "$1.96bn"."""
    ours, theirs = (
        {each.sentence.written(x.span): x for x in each.details if isinstance(x, Quantity)}
        for each in (first, second)
    )
    figures = [
        sorted((one, other))
        for one, x in ours.items()
        for other, y in theirs.items()
        if one not in theirs and other not in ours and are_alike(x, y) and agree(x, y)
    ]

    def respell(text: str) -> str:
        for kept, dropped in figures:
            text = kept.join(re.split(rf"(?<![\w.,]){re.escape(dropped)}(?![.,]?\w)", text))
        return text

    return lambda premise, hypothesis: model.infer(respell(premise), respell(hypothesis))


def share_a_topic(first: Statement, second: Statement) -> bool:
    """Whether two sentences are close, or a noun of one is in the other, if only as a synonym.

    "The bridge is open" and "Schools are closed" look like a conflict, but have no topic in common.
    """
    ways = [(first, second), (second, first)]
    return first.cosine(second) >= LEAST_COSINE or any(
        _share_found([word], b.sentence.words) >= _SAME_THING
        for a, b in ways
        for word in a.sentence.words
        if (word.tag.startswith("NN") or word.relation in SUBJECTS) and not _is_in_a_figure(a, word)
    )


def _is_in_a_figure(statement: Statement, word: TreeNode) -> bool:
    return any(isinstance(x, Quantity) and word.at in x.span.indices for x in statement.details)


def seem_to_differ(first: Statement, second: Statement) -> bool:
    """Whether the words alone hint at a conflict, by an opposite, a negation or a rival detail."""
    one, other = first.sentence.forms, second.sentence.forms
    return (
        NEGATIONS.isdisjoint(one) != NEGATIONS.isdisjoint(other)
        or bool(reversals(one, other))
        or bool(all_rivals(first, second))
    )


def rivals_of(first: Statement, second: Statement) -> list[Rivals]:
    """Pairs the details that only one sentence has, those in the most alike places first."""

    def promise(rivals: Rivals) -> float:
        elsewhere = mention(second.report, rivals.first) + mention(first.report, rivals.second)
        return likeness(first, second, rivals) - _COST_OF_A_MENTION * elsewhere

    return sorted(all_rivals(first, second), key=promise, reverse=True)[:_MOST_RIVALS]


def all_rivals(first: Statement, second: Statement) -> list[Rivals]:
    ours = [each for each in first.details if not mention([second], each)]
    theirs = [each for each in second.details if not mention([first], each)]
    return [Rivals(x, y) for x in ours for y in theirs if are_alike(x, y)]


def detail_signals(
    first: Statement, second: Statement, rivals: Rivals, model: EntailmentModel, reports: Reports
) -> Signals:
    """Asks above all whether each sentence would follow from the other with the details swapped."""
    ways = [(first, second, *rivals), (second, first, *rivals[::-1])]
    swapped, denied, found, texts = [], [], [], []
    for a, b, own, other in ways:
        clause = clause_around(a.sentence, own.span)
        changed = spell(a.sentence, clause, (own.span, b.sentence.written(other.span)))
        swapped.append(model.infer(b.sentence.text, changed))
        texts.append((changed, spell(a.sentence, clause)))
        denied.append(model.infer(b.sentence.text, spell(a.sentence, clause)).contradicts)
        rest = [word for word in clause if word.at not in own.span.indices]
        found.append(_share_found(rest, b.sentence.words))
    words = [b.sentence.words for _, b, *_ in ways]
    thirds = _third_voices(first, second, rivals, reports)
    echoed = sum(mention(thirds, each) for each in rivals)
    whole = [model.infer(b.sentence.text, a.sentence.text).contradicts for a, b, *_ in ways]
    return {
        "cosine": first.cosine(second),
        **_both("entails swapped", (each.entails / _LOG_ODDS_UNIT for each in swapped)),
        **_both("contradicts swapped", (each.contradicts / _LOG_ODDS_UNIT for each in swapped)),
        **_both("contradicts clause", (each / _LOG_ODDS_UNIT for each in denied)),
        **_both("clause found", found),
        **_both("words found", map(_share_found, words, words[::-1])),
        **_both("common words found", map(_share_found, map(_common_words, words), words[::-1])),
        **_judge(*min((texts[0][0], texts[1][1]), (texts[1][0], texts[0][1]))),
        "likeness": likeness(first, second, rivals),
        "same head": _share_found(*([_head(a, own)] for a, _, own, _ in ways)),
        "same neighbors": sum(map(eq, *(a.sentence.neighbors(own.span) for a, _, own, _ in ways)))
        / 2,
        "elsewhere in report": sum(mention(b.report, own) for _, b, own, _ in ways),
        **_both("contradicts", (each / _LOG_ODDS_UNIT for each in whole)),
        "one echoed": echoed == 1,
        "both echoed": echoed == 2,
        "no third report": not thirds,
        "name": isinstance(rivals.first, Name),
        "shortness": min(_shortness(first), _shortness(second)),
        "closest": _are_closest(first, second),
    }


def _third_voices(
    first: Statement, second: Statement, rivals: Rivals, reports: Reports
) -> list[Statement]:
    """Lists what the other reports say on a point.

    If they have both details, both are likely to be true, but mere copies are no sign of that.
    """
    pair = first, second
    near = (other for each in pair for other in reports.counterparts(each))
    thirds = [each for each in near if each.document not in (first.document, second.document)]
    if not all(mention(thirds, each) for each in rivals):
        return thirds
    return [each for each in thirds if all(each.sentence.forms != s.sentence.forms for s in pair)]


def likeness(first: Statement, second: Statement, rivals: Rivals) -> float:
    """Scores from 0 to 1 how alike two details are in their sort and in the words around them."""
    x, y = rivals
    contexts = _context(first, x), _context(second, y)
    shared = (_share_found(*contexts) + _share_found(*contexts[::-1])) / 2
    same_sort = not (isinstance(x, Name) and isinstance(y, Name)) or x.sort == y.sort
    neighbors = sum(map(eq, first.sentence.neighbors(x.span), second.sentence.neighbors(y.span)))
    return (4 * shared + 2 * same_sort + neighbors) / 8


def _head(statement: Statement, detail: Detail) -> TreeNode:
    """Returns the nearest content word that a detail depends on."""
    last = statement.sentence.nodes[detail.span.end - 1]
    outside = (each for each in last.ancestors() if each.at not in detail.span.indices)
    return next((each for each in outside if is_content(each.form)), last)


def _context(statement: Statement, detail: Detail) -> list[TreeNode]:
    words, (start, end) = statement.sentence.words, detail.span
    before = [word for word in words if word.at < start and is_content(word.form)]
    after = [word for word in words if word.at >= end and is_content(word.form)]
    return before[-_CONTEXT_WORDS:] + after[:_CONTEXT_WORDS]


def _share_found(words: list[TreeNode], among: list[TreeNode]) -> float:
    """Returns the share of content words that are among the others. Synonyms count in part."""
    own, others = ([w.form for w in each if is_content(w.form)] for each in (words, among))
    if not own or not others:
        return 0.5
    vectors = [np.array(list(map(_vector, each))) for each in (own, others)]
    stems = set(map(stem, others))
    closest = (vectors[0] @ vectors[1].T).max(axis=1).clip(0, 1)
    return float(np.maximum(closest, [stem(word) in stems for word in own]).mean())


@lru_cache(_REMEMBERED_WORDS)
def _vector(word: str) -> Floats:
    return shipped_word_vectors().of_phrases([(word,)]).ravel()


def mention(statements: Iterable[Statement], detail: Detail) -> bool:
    return any(agree(detail, other) for each in statements for other in each.details)


def _main_clause_text(statement: Statement) -> str:
    return spell(statement.sentence, main_clause(statement.sentence))


def _shortness(statement: Statement) -> float:
    return max(0.0, 1 - len(statement.sentence.words) / _LONG_SENTENCE)


def by_length(signals: Signals) -> dict[str, Floats]:
    """Gives each signal two weights, since the networks are surer of short sentences."""
    lengths = np.array([1, signals["shortness"]])
    return {name: value * lengths for name, value in signals.items()}


def _are_closest(first: Statement, second: Statement) -> bool:
    """Whether each sentence is the closest to the other in its report."""
    ways = [(first, second), (second, first)]
    return all(max(b.report, key=a.cosine).sentence.text == b.sentence.text for a, b in ways)


@lru_cache(_REMEMBERED_PAIRS)
def _judge(first: str, second: str) -> Signals:
    """Asks the judge about two bare clauses. Unlike the other network, it knows "different"."""
    [logits] = shipped_judge().logits([(first.lower(), second.lower())])
    by_label = dict(zip(JudgeLabel, logits.tolist(), strict=False))
    return {
        f"judged {label}": (by_label[label] - by_label[JudgeLabel.DIFFERENT]) / _LOG_ODDS_UNIT
        for label in (JudgeLabel.SAME, JudgeLabel.BROADER, JudgeLabel.OPPOSITE)
    }


def _common_words(words: list[TreeNode]) -> list[TreeNode]:
    """Leaves out the names, which every sentence on one event shares."""
    return [word for word in words if not word.tag.startswith("NNP")]


def _both(name: str, values: Iterable[float]) -> Signals:
    least, most = sorted(values)
    return {f"{name}, least": least, f"{name}, most": most}
