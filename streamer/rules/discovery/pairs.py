"""Defines a pair of terms that may mean the same, and turns its signals into a probability."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from math import exp
from pathlib import Path

from streamer.corpus.corpus import Corpus
from streamer.corpus.samples import lower
from streamer.rules.discovery.request import ParaphraseKind
from streamer.rules.trials import as_text
from streamer.text.abbreviations import has_capitals
from streamer.text.common_words import common_words
from streamer.text.tokens import Phrase

SHIPPED_DISCOVERY_WEIGHTS = Path(__file__).with_name("weights.json")

Signals = dict[str, float]


class Route(StrEnum):
    """A route is a way in which the stream proposes a pair. Each has its own signals."""

    DEFINITION = "definition"
    INITIALS = "initials"
    SPELLING = "spelling"
    MEANING = "meaning"

    @property
    def least_score(self) -> float:
        """Pairs are listed from this score on. It is higher for synonyms, which crowd near it."""
        return 0.85 if self is Route.MEANING else 0.8

    @property
    def kind(self) -> ParaphraseKind:
        others = {Route.SPELLING: ParaphraseKind.SPELLING, Route.MEANING: ParaphraseKind.SYNONYM}
        return others.get(self, ParaphraseKind.ABBREVIATION)


@dataclass(frozen=True, order=True)
class Proposal:
    """An abbreviation is `first`. In any other pair, the two are in alphabetical order."""

    route: Route
    first: Phrase
    second: Phrase


@dataclass(frozen=True)
class Term:
    written: Phrase  # These tokens have their usual capitals.
    count: int
    is_homograph: bool = False  # The stream mostly has it as another word, as "who" for "WHO".

    @property
    def phrase(self) -> Phrase:
        return lower(self.written)

    @property
    def text(self) -> str:
        return as_text(self.written)

    @property
    def spells_a_word(self) -> bool:
        """Whether it is another word without its capitals, in the stream or in English."""
        return self.is_homograph or (
            has_capitals(self.written) and " ".join(self.phrase) in common_words()
        )


@dataclass(frozen=True)
class Pair:
    route: Route
    first: Term
    second: Term
    score: float
    definitions: int = 0  # The text defines the first as the second this often.
    is_ambiguous: bool = False  # The stream also uses the first for something else.

    @property
    def terms(self) -> tuple[Term, Term]:
        return self.first, self.second

    @property
    def proposal(self) -> Proposal:
        return Proposal(self.route, self.first.phrase, self.second.phrase)

    @property
    def is_paraphrase(self) -> bool:
        return self.score >= self.route.least_score


def terms_of(phrases: Sequence[Phrase], corpus: Corpus) -> dict[Phrase, Term]:
    found = map(Term, corpus.spellings(phrases), corpus.counts(phrases)) if phrases else ()
    return dict(zip(phrases, found, strict=True))


def probability(route: Route, signals: Signals) -> float:
    """Weighs a route's signals. A pair that a plain rule has refused has none."""
    if not signals:
        return 0.0
    weights = _weights()[route]
    odds = weights["constant"] + sum(weights[name] * value for name, value in signals.items())
    return round(1 / (1 + exp(-odds)), 4)


@cache
def _weights() -> dict[str, Signals]:
    return dict(json.loads(SHIPPED_DISCOVERY_WEIGHTS.read_text()))
