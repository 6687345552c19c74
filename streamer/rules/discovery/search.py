"""Finds the paraphrases of one term, or of the whole stream."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from storage.blocks import blocks
from storage.scope import EVERYTHING
from streamer.corpus.corpus import Corpus
from streamer.rules.discovery.defined import defined_pairs, with_ambiguity
from streamer.rules.discovery.judging import judge_proposals, unscored_pairs
from streamer.rules.discovery.pairs import Pair, Proposal, Route
from streamer.rules.discovery.table import Table, finding_of, key_of
from streamer.rules.discovery.vocabulary import vocabulary_of
from streamer.similarity.candidates import floor_for
from streamer.similarity.evidence import Evidence
from streamer.text.differences import differing_words
from streamer.text.tokens import Phrase

_JUDGED_AT_ONCE = 128


def pairs_of(phrase: Phrase, evidence: Evidence) -> list[Pair]:
    """Proposes a term's pairs afresh, and judges those that the table does not yet have."""
    corpus, table = evidence.corpus, Table.of(evidence)
    proposals = vocabulary_of(evidence).proposals_for(phrase, evidence)
    counts, floor = _counts(proposals, corpus), floor_for(corpus)
    scores, unjudged = {}, []
    for each in proposals:
        if finding := table.fresh_finding(each, counts):
            scores[each] = finding[0]
        elif counts[each.second if each.first == phrase else each.first] >= floor:
            unjudged.append(each)
    judged = judge_proposals(unjudged, evidence)
    return _best(defined_pairs(corpus, [phrase]), [*_scored(scores, corpus), *judged])


def known_pairs(
    evidence: Evidence, *, defined: Sequence[Phrase], listed: Sequence[Phrase]
) -> list[Pair]:
    """Looks some phrases up among the text's definitions and some in the table, and judges none."""
    table, corpus = Table.of(evidence), evidence.corpus
    found = [each for phrase in listed for each in table.by_term.get(phrase, ())]
    # An abbreviation's other meanings come too, since they make it ambiguous.
    shorts = [each.first for each in found if each.route is Route.INITIALS]
    found += [each for short in shorts for each in table.by_term[short]]
    scores = {each: table.accepted[each] for each in found}
    return _best(defined_pairs(corpus, [*defined, *shorts]), _scored(scores, corpus))


def all_pairs(evidence: Evidence, table: Table) -> list[Pair]:
    """Leaves out the pairs that follow from another, as "labour force" does from "labour"."""
    sides = {frozenset([each.first, each.second]) for each in table.accepted}
    scores = {
        each: score
        for each, score in table.accepted.items()
        if set(each.first).isdisjoint(each.second)
        or frozenset(differing_words((each.first, each.second))) not in sides
    }
    return _best(defined_pairs(evidence.corpus), _scored(scores, evidence.corpus))


def update_table(evidence: Evidence, table: Table, seconds: float) -> Table:
    """Judges the stream's new and changed proposals for about this long, the commonest first.

    Pairs that are no longer proposed are dropped. The whole stream's table is saved.
    """
    corpus, proposals = evidence.corpus, vocabulary_of(evidence).proposals
    counts, floor = _counts(proposals, corpus), floor_for(corpus)
    rarer = {each: min(counts[each.first], counts[each.second]) for each in proposals}
    proposals = sorted((each for each in proposals if rarer[each] >= floor), key=rarer.__getitem__)
    keys = table.findings.keys() & map(key_of, proposals)
    findings = {key: table.findings[key] for key in keys}
    waiting = [each for each in reversed(proposals) if not table.fresh_finding(each, counts)]
    waiting.sort(key=lambda each: (key_of(each) in findings, each.route is Route.MEANING))
    pending, due = len(waiting), time.monotonic() + seconds
    for block in blocks(waiting, _JUDGED_AT_ONCE):
        pairs = zip(block, judge_proposals(block, evidence), strict=True)
        findings |= {key_of(proposal): finding_of(pair) for proposal, pair in pairs}
        pending -= len(block)
        if time.monotonic() > due:
            break
    table = Table(findings, pending, corpus.totals.forgets, time.time())
    table = replace(table, size=len(all_pairs(evidence, table)))
    if evidence.folder and corpus.scope == EVERYTHING:
        table.save(evidence.folder)
    return table


def _counts(proposals: Iterable[Proposal], corpus: Corpus) -> dict[Phrase, int]:
    phrases = list({phrase for each in proposals for phrase in (each.first, each.second)})
    return dict(zip(phrases, corpus.counts(phrases), strict=True))


def _scored(scores: Mapping[Proposal, float], corpus: Corpus) -> list[Pair]:
    accepted = [each for each, score in scores.items() if score >= each.route.least_score]
    pairs = zip(accepted, unscored_pairs(accepted, corpus), strict=True)
    return [replace(pair, score=scores[proposal]) for proposal, pair in pairs]


def _best(defined: Sequence[Pair], others: Sequence[Pair]) -> list[Pair]:
    """Keeps each paraphrase once, the likeliest first. What the text defines overrules a guess."""
    best: dict[frozenset[Phrase], Pair] = {}
    for pair in [*defined, *sorted(others, key=lambda each: -each.score)]:
        if pair.is_paraphrase and pair.first.count and pair.second.count:
            best.setdefault(frozenset([pair.first.phrase, pair.second.phrase]), pair)
    return sorted(with_ambiguity(best.values()), key=lambda each: (-each.score, each.proposal))
