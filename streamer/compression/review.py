"""Decides whether a whole output is safe enough to give, since safe edits can fail together."""

from collections.abc import Hashable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from streamer.compression.decoder import Candidate
from streamer.compression.deletion.model import shipped_deletion_model
from streamer.compression.judging import joint_risk
from streamer.compression.options import EditOption
from streamer.compression.request import EditKind
from streamer.compression.scoring import add_blend
from streamer.compression.stream.wording import SYNONYM
from streamer.compression.style import Style
from streamer.rules.grammar.paraphrase import Origin


class RiskLimit(NamedTuple):
    of_an_edit: float
    of_a_sentence: float
    of_a_seam: float
    """The deletion model gives this chance of a flaw at a cut, from the output alone."""


MOST_RISK = {Style.CONCISE: RiskLimit(0.17, 0.17, 0.25), Style.HEADLINE: RiskLimit(0.7, 0.97, 0.65)}
"""A headline drops far more by its nature, and often who said what it reports."""

_LEAST_BLEND = 0.25
# Nobody has read a discovered pair, and it saves little.
_LEAST_BLEND_OF_A_SPELLING, _LEAST_BLEND_OF_A_SYNONYM = 0.8, 0.97


class Reviewer:
    def __init__(self, style: Style) -> None:
        self._limit = MOST_RISK[style]
        self._worst_seams: dict[Hashable, float] = {}

    def may_combine(self, options: Sequence[EditOption]) -> bool:
        """Whether the edits that drop detail are safe enough together. This needs no output."""
        return (
            joint_risk(each for each in options if not each.is_lossless)
            <= self._limit.of_a_sentence
        )

    def refused(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Lists those that fail the cheapest check that any fails. An empty list accepts all."""
        checks = self._are_safe_together, self._has_sound_seams, _has_sound_rules
        failures = (list(filterfalse(check, candidates)) for check in checks)
        return next(filter(None, failures), [])

    def _are_safe_together(self, candidate: Candidate) -> bool:
        return self.may_combine(candidate.options)

    def _has_sound_seams(self, candidate: Candidate) -> bool:
        sentence, options = candidate.sentence, candidate.options
        cuts = [each for each in options if each.kind is EditKind.DELETION and not each.is_own]
        # Two searches of a sentence may reach the same output by the same cuts.
        key = sentence, candidate.text, *(tuple(each.removed) for each in cuts)
        if cuts and key not in self._worst_seams:
            flaws = shipped_deletion_model().flaws(sentence, candidate.pieces, cuts)
            self._worst_seams[key] = max(flaws)
        return not cuts or self._worst_seams[key] <= self._limit.of_a_seam


def _has_sound_rules(candidate: Candidate) -> bool:
    add_blend(candidate.sentence, candidate.options)
    return not any(_is_a_poor_rule(each) for each in candidate.options if not each.is_own)


def _is_a_poor_rule(option: EditOption) -> bool:
    """Whether the rule scorer refuses new words, as it does an opposite that reads well."""
    least = _LEAST_BLEND
    if option.paraphrase and option.paraphrase.origin is Origin.STREAM:
        is_synonym = option.features[SYNONYM]
        least = _LEAST_BLEND_OF_A_SYNONYM if is_synonym else _LEAST_BLEND_OF_A_SPELLING
    return bool(option.added and option.scores and (option.scores.blend or 0) < least)
