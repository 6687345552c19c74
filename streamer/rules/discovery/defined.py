"""Weighs the abbreviations that the text itself defines. They need no index and no judge."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import log

import numpy as np
from rapidfuzz.distance import Indel

from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.definitions import Definition
from streamer.corpus.samples import lower
from streamer.rules.discovery.pairs import Pair, Route, Signals, Term, probability, terms_of
from streamer.rules.discovery.request import ParaphraseKind
from streamer.rules.discovery.spellings import spelling_key
from streamer.text.abbreviations import has_capitals
from streamer.text.common_words import common_words
from streamer.text.tokens import Phrase

_VARIANT = 0.8  # Long forms whose letters are this alike may be one name, written two ways.
_SAME_MEANING = 0.9
_MAIN_MEANING = 0.9  # An abbreviation is ambiguous if no meaning has this share of its definitions.
_SHORT_WORD = 3  # Unlike "Unesco", a word this short is often another one, such as "Ms" or "Al".

Meanings = dict[Phrase, list[Definition]]


def defined_pairs(corpus: Corpus, phrases: Sequence[Phrase] | None = None) -> list[Pair]:
    """Returns the pairs that have one of the phrases as a side, or with None all of them."""
    wanted = set(phrases or ())
    return [
        replace(pair, score=probability(Route.DEFINITION, signals))
        for pair, signals in weigh_definitions(corpus, phrases)
        if phrases is None or wanted & {pair.first.phrase, pair.second.phrase}
    ]


def weigh_definitions(
    corpus: Corpus, phrases: Sequence[Phrase] | None
) -> Iterator[tuple[Pair, Signals]]:
    """Yields, not yet scored, every meaning of each abbreviation that the phrases take part in."""
    found = lookups.definitions(corpus, phrases)
    if found and phrases is not None:
        found = lookups.definitions(corpus, list({lower(each.short) for each in found}))
    by_short = defaultdict[Phrase, Meanings](lambda: defaultdict(list))
    for each in found:
        by_short[lower(each.short)][lower(each.long)].append(each)
    terms = _terms(corpus, found)
    for short, meanings in sorted(by_short.items()):
        for long in sorted(meanings):
            yield _weigh(terms[short], long, meanings, terms)


def with_ambiguity(pairs: Collection[Pair]) -> Iterator[Pair]:
    """Marks an undefined abbreviation as ambiguous if another of the pairs gives it a meaning."""
    meanings = defaultdict(list)
    for pair in pairs:
        if pair.route.kind is ParaphraseKind.ABBREVIATION:
            meanings[pair.first.phrase].append(pair.second.phrase)
    for pair in pairs:
        others = meanings[pair.first.phrase] if pair.route is Route.INITIALS else ()
        has_rival = any(_likeness(pair.second.phrase, other) < _SAME_MEANING for other in others)
        yield replace(pair, is_ambiguous=True) if has_rival else pair


def _likeness(first: Phrase, second: Phrase) -> float:
    return Indel.normalized_similarity(spelling_key(first), spelling_key(second))


def _weigh(
    short: Term, long: Phrase, meanings: Meanings, terms: dict[Phrase, Term]
) -> tuple[Pair, Signals]:
    times = {other: sum(each.count for each in found) for other, found in meanings.items()}
    own, total = meanings[long], sum(times.values())
    likeness = {other: _likeness(long, other) for other in meanings}
    variants = [other for other in meanings if likeness[other] >= _VARIANT]
    agreeing = sum(times[other] for other in meanings if likeness[other] >= _SAME_MEANING)
    signals = {
        "fit": max(each.fit for each in own),
        "definitions": log(times[long]),
        "cut": sum(each.count for each in own if each.is_cut) / times[long],
        "outnumbered": log(max(times[other] for other in variants) / times[long]),
        "used_alone": float(short.count > total),
    }
    is_ambiguous = agreeing < _MAIN_MEANING * total
    return Pair(Route.DEFINITION, short, terms[long], 0.0, times[long], is_ambiguous), signals


def _terms(corpus: Corpus, found: Sequence[Definition]) -> dict[Phrase, Term]:
    """Spells and counts each side. A homograph counts only where it is written in capitals."""
    votes = Counter[Phrase]()
    for each in found:
        votes[each.short] += each.count
    as_defined = {lower(short): short for short in sorted(sorted(votes), key=votes.__getitem__)}
    terms = terms_of(list({*as_defined, *(lower(each.long) for each in found)}), corpus)
    for long in (each.long for each in found if each.long[-1][0].isupper()):
        # A sentence's first capital is not counted, but a name that ends in one has it.
        first, *rest = terms[lower(long)].written
        if rest and first.islower() and rest[-1][0].isupper():
            terms[lower(long)] = replace(terms[lower(long)], written=(long[0], *rest))
    homographs = [
        short
        for short, written in as_defined.items()
        if len(short) == 1 and (short[0] in common_words() or len(short[0]) <= _SHORT_WORD)
        if has_capitals(written) and not has_capitals(terms[short].written)
    ]
    counts = np.zeros(len(homographs))
    for part in lookups.capitals(corpus, Phrases.of(homographs)) if homographs else ():
        np.add.at(counts, part.tokens, part.counts * (part.patterns > 1))
    for short, count in zip(homographs, counts.tolist(), strict=True):
        written = as_defined[short]
        terms[short] = Term(written, max(round(count), votes[written]), is_homograph=True)
    return terms
