"""Measures how much each wording of a phrase would raise its sentence's score on the ballot."""

from collections.abc import Sequence

from streamer.repair.ballot import ballot_of, fluency_score, in_context
from streamer.repair.fluency import Fluency
from streamer.repair.phrases.options import Choice, Scored
from streamer.text.parsed import Span
from streamer.text.tokens import EDGE, Phrase

# A wording that loses this much agreement is not read for fluency, which could hardly save it.
_HOPELESS = -0.5


def gains(choices: Sequence[Choice], fluency: Fluency) -> list[Scored]:
    found = list(map(_gains_in_agreement, choices))
    contests = [_fragments(*each, fluency.reach) for each in zip(choices, found, strict=True)]
    readings = fluency.of(fragment for each in contests for fragment in each.values())
    for choice, scores, fragments in zip(choices, found, contests, strict=True):
        for words, fragment in fragments.items():
            before = fluency_score(readings[fragments[choice.own.words]])
            scores[words] += fluency_score(readings[fragment]) - before
    return found


def _gains_in_agreement(choice: Choice) -> Scored:
    ballot, own = ballot_of(choice.voters), choice.own
    forms = own.version.sentence.forms
    found = {own.words: 0.0}
    for words in (each.words for each in choice.options):
        if words not in found:
            found[words] = ballot.agreement_after(forms, own.span, words) - ballot.agreement(forms)
    return found


def _fragments(choice: Choice, agreement: Scored, reach: int) -> dict[Phrase, Phrase]:
    """Puts each wording that may yet win among the words that the language model sees."""
    hopeful = [words for words, gain in agreement.items() if gain > _HOPELESS]
    if len(hopeful) == 1:
        return {}
    forms, (start, end) = (EDGE, *choice.own.version.sentence.forms, EDGE), choice.own.span
    return {words: in_context(forms, Span(start + 1, end + 1), reach, words) for words in hopeful}
