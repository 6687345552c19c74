"""Chooses an output for each sentence, so that together they fit a length and pass review.

Each sentence offers the same outputs whatever the length, and the best that fit are chosen exactly.
That is why a tighter length never gives a longer text.
"""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import islice

import numpy as np

from streamer.compression.decoder import Candidate, Decoder, Problem
from streamer.compression.length import Measure, count_words
from streamer.compression.options import Weights
from streamer.compression.review import Reviewer

Pool = dict[Candidate, float]
"""The outputs that a sentence offers, each with the score by which it is chosen."""

_OUTPUTS_A_SAVING = 3
_COST_OF_A_WORD = 3.0
_ROUNDING = 1e-9
# Review refuses some alternatives, so this many are tried for each that is wanted.
_TRIES_AN_ALTERNATIVE = 3


class Search:
    def __init__(
        self,
        problems: Sequence[Problem],
        weights: Weights,
        reviewer: Reviewer,
        measure: Measure = count_words,
        worth: float = 0.0,
    ) -> None:
        self._problems, self._reviewer = problems, reviewer
        self._decoders = [
            {
                each: Decoder(problem.at_share(each), weights, measure, worth)
                for each in problem.shares
            }
            for problem in problems
        ]
        self._pools = [
            _pool(*each, reviewer) for each in zip(problems, self._decoders, strict=True)
        ]

    def widen(self, other: "Search") -> None:
        """Offers the outputs of another search of the same sentences too."""
        for pool, more in zip(self._pools, other._pools, strict=True):
            pool |= more

    def sources(self) -> list[Candidate]:
        return [next(iter(pool)) for pool in self._pools]

    def can_save(self, saving: int) -> bool:
        """Whether outputs that pass review save this much. It reviews none once they cannot."""
        while _greatest_saving(self._pools) >= saving:
            if self._passes_review(_knapsack(self._pools, saving)):
                return True
        return False

    def best(self, saving: int) -> list[Candidate]:
        """Returns the best outputs that save this much in all, or else those that save the most."""
        while True:
            if self._passes_review(chosen := _knapsack(self._pools, saving)):
                return chosen

    def _passes_review(self, chosen: Sequence[Candidate]) -> bool:
        """Also takes the refused outputs out of their pools."""
        refused = set(self._reviewer.refused(chosen))
        for pool, candidate in zip(self._pools, chosen, strict=True):
            if candidate in refused:
                del pool[candidate]
        return not refused

    def variants(
        self, best: Sequence[Candidate], saving: int, count: int
    ) -> Iterator[list[Candidate]]:
        """Yields the next best choices, each of which differs from the best in one sentence.

        When the best falls short of the saving, all the others have its length.
        """
        spare = sum(each.saving for each in best) - saving
        share = min(count, 2 * count // max(len(best), 1) + 1)
        changes = (
            (at, other)
            for at, chosen in enumerate(best)
            for other in islice(self._others(at, chosen, spare, share), share)
        )
        for at, other in nlargest(count, changes, lambda c: c[1].score - best[c[0]].score):
            yield [*best[:at], other, *best[at + 1 :]]

    def _others(self, at: int, chosen: Candidate, spare: int, count: int) -> Iterator[Candidate]:
        decoder = self._decoders[at][self._problems[at].share_for(count_words(chosen.text))]
        allowance = decoder.length - chosen.saving + max(spare, 0)
        for other in decoder.within(allowance, (count + 1) * _TRIES_AN_ALTERNATIVE):
            is_next = other.text != chosen.text and other.score <= chosen.score + _ROUNDING
            extra = other.saving - chosen.saving
            fits = extra + spare >= 0 if spare >= 0 else extra == 0
            if is_next and fits and not self._reviewer.refused([other]):
                yield other


def _pool(problem: Problem, decoders: Mapping[float, Decoder], reviewer: Reviewer) -> Pool:
    """Ranks the source, and each decoder's best outputs of the lengths that it serves.

    Two decoders' scores do not compare, so the one for longer outputs is preferred.
    """
    longest, words = problem.shares[-1], len(problem.sentence.written_words)
    pool = {decoders[longest].source(): 0.0}
    for share, decoder in decoders.items():
        for candidate in decoder.frontier(_OUTPUTS_A_SAVING, reviewer.may_combine):
            if problem.share_for(count_words(candidate.text)) == share:
                pool[candidate] = candidate.score - _COST_OF_A_WORD * words * (longest - share)
    return pool


def _greatest_saving(pools: Sequence[Pool]) -> int:
    return sum(max(each.saving for each in pool) for pool in pools)


def _knapsack(pools: Sequence[Pool], saving: int) -> list[Candidate]:
    """Takes one candidate from each pool, for the highest score that saves enough."""
    saving = min(max(saving, 0), _greatest_saving(pools))
    needs = np.arange(saving + 1)
    best, picks = np.where(needs == 0, 0.0, -np.inf), []
    for pool in pools:
        scores = np.array([pool[each] + best[(needs - each.saving).clip(0)] for each in pool])
        best = scores.max(0)
        picks.append(scores.argmax(0).astype(np.uint16))
    chosen = []
    for pool, pick in zip(pools[::-1], picks[::-1], strict=True):
        chosen.append(list(pool)[pick[saving]])
        saving = max(saving - chosen[-1].saving, 0)
    return chosen[::-1]
