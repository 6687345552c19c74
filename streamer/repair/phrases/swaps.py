"""Proposes to swap the phrases of a sentence for better ones that fit their places."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

from streamer.repair.documents import PLAIN
from streamer.repair.facts import dissent, is_faithful
from streamer.repair.fluency import Fluency, damage
from streamer.repair.meaning import corrects_a_slip, keeps_meaning, outvotes
from streamer.repair.phrases.fit import as_written_in, fits
from streamer.repair.phrases.gains import gains
from streamer.repair.phrases.options import (
    Choice,
    PhraseOption,
    Scored,
    noun_phrase_choices,
    wording_choices,
)
from streamer.repair.phrases.selection import PhraseSelector
from streamer.repair.quotations import is_quoted
from streamer.repair.rewriting import Replacement, alternatives
from streamer.repair.versions import Draft
from streamer.text.tokens import Phrase

# A swap must gain this much on the ballot, since a splice may harm in ways that no score sees.
_MARGIN = 0.5
# A wording that most sources have is taken unless it is clearly worse.
_MAJORITY_MARGIN = -0.2
# The judge reads the swaps that gain this much, and at most one for every few tokens.
_LEAST_GAIN = 0.1
_TOKENS_PER_JUDGED_SWAP, _FEWEST_JUDGED_SWAPS = 3, 6
# A swap that surely breaks the grammar loses this much, and one that surely mends it gains as much.
_DAMAGE_WEIGHT = 2.0


@dataclass(frozen=True)
class Swap:
    choice: Choice
    option: PhraseOption
    scores: Scored
    gain: float
    restores_a_fact: bool
    """Such a swap comes first, and is made even if it gains nothing."""

    @property
    def has_majority(self) -> bool:
        """Whether most voters have the wording, or else synonyms of the words that it brings."""
        choice, voters = self.choice, self.choice.voter_forms
        is_shared = 2 * len(choice.backers(self.option)) > len(voters)
        return is_shared or outvotes(choice.own, self.option.words, voters)

    def wins(self, margin: float) -> bool:
        if self.restores_a_fact or self.gain > margin:
            return True
        return self.gain > _MAJORITY_MARGIN and self.has_majority

    @property
    def text(self) -> str:
        return as_written_in(self.choice.own, self.option)

    def as_replacement(self) -> Replacement:
        listed = alternatives(self.choice.with_all_who_agree(), self.scores)
        span = self.choice.own.span
        return Replacement(self.choice.kind, span, self.text, listed, self.restores_a_fact)


def propose_swaps(draft: Draft, selector: PhraseSelector, fluency: Fluency) -> list[Replacement]:
    """Lists the swaps that still gain enough once the judge has read them, the best first."""
    sentence = draft.own.sentence
    most = max(len(sentence) // _TOKENS_PER_JUDGED_SWAP, _FEWEST_JUDGED_SWAPS)
    hopeful = _winners(_swaps(draft, selector, fluency), _LEAST_GAIN)
    safe = list(islice(_safe(draft, hopeful), most))
    harms = damage(sentence, [(each.choice.own.span, each.text) for each in safe])
    judged = (
        replace(swap, gain=swap.gain - _DAMAGE_WEIGHT * harm)
        for swap, harm in zip(safe, harms, strict=True)
    )
    return [swap.as_replacement() for swap in _winners(judged, _MARGIN)]


def _winners(swaps: Iterable[Swap], margin: float) -> list[Swap]:
    won = (each for each in swaps if each.wins(margin))
    return sorted(won, key=lambda each: (not each.restores_a_fact, -round(each.gain, 4)))


def _swaps(draft: Draft, selector: PhraseSelector, fluency: Fluency) -> Iterator[Swap]:
    """Offers the selector's pick for each noun phrase, and every wording for the other places."""
    nouns, voters = noun_phrase_choices(draft), draft.translated_forms
    choices = [*nouns, *wording_choices(draft)]
    errors = dissent(draft.own.sentence.forms, voters)
    for choice, gained, picks in zip_longest(
        choices, gains(choices, fluency), selector.score(nouns)
    ):
        for option in choice.options:
            passed_over = picks and picks[option.words] < max(picks.values())
            if passed_over or option.words == choice.own.words:
                continue
            restores = errors > 0 and dissent(choice.sentence_with(option), voters) < errors
            restores = restores or corrects_a_slip(choice.own, option, choice.voter_forms)
            if gained[option.words] > _MAJORITY_MARGIN or restores:
                yield Swap(choice, option, picks or gained, gained[option.words], restores)


def _safe(draft: Draft, swaps: Iterable[Swap]) -> Iterator[Swap]:
    """Yields the swaps that fit and keep the facts, one for each sentence that they would make."""
    made: set[Phrase] = set()
    for swap in swaps:
        own, result = swap.choice.own, swap.choice.sentence_with(swap.option)
        if (
            result not in made
            and fits(own, swap.option)
            and _may_borrow(swap.option, swap.choice)
            and is_faithful(own.version.sentence.forms, result, draft.translated_forms)
            and keeps_meaning(own, swap.option.words, swap.choice.voter_forms)
        ):
            made.add(result)
            yield swap


def _may_borrow(option: PhraseOption, choice: Choice) -> bool:
    """Whether the sentence may take this option's wording.

    A quotation in an original English text stays. Another report may mean something else, so it
    takes two of them to outvote this one.
    """
    own = choice.own
    home = own.version.witness
    if home.translation == PLAIN and is_quoted(own.version.sentence, own.span):
        return False
    documents = {each.witness.document for each in choice.backers(option)}
    rivals = {each.witness.document for each in choice.backers(own)}
    return home.document in documents or len(documents) > len(rivals)
