"""Counts how often each rule could apply to the tightened sentences, and how often it did."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from streamer.compression.marking import mark_of
from streamer.compression.paraphrases import place_rules
from streamer.models.judge_input import Mark
from streamer.rules.grammar.grammar import Grammar
from streamer.text.parsed import Sentence


class Tightening(NamedTuple):
    sentence: Sentence
    marks: Sequence[Mark]
    """All the edits that the sentence can take with nothing lost."""


@dataclass
class Usage:
    taken: int = 0
    passed: int = 0

    @property
    def share(self) -> float:
        """Estimates how often the rule is taken where it matches. One never seen gets a half."""
        return (self.taken + 1) / (self.taken + self.passed + 2)


def count_usage(grammar: Grammar, tightenings: Iterable[Tightening]) -> dict[str, Usage]:
    """A match that overlaps another edit counts neither way, since the editor had to choose."""
    usage: dict[str, Usage] = defaultdict(Usage)
    for sentence, marks in tightenings:
        for option in place_rules(sentence, grammar):
            mark = mark_of(sentence, option)
            if mark in marks:
                usage[option.rule].taken += 1
            elif not any(each.start < mark.end and mark.start < each.end for each in marks):
                usage[option.rule].passed += 1
    return usage
