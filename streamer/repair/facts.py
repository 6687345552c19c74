"""Stops edits from changing a negation, number, date or country unless most translations agree."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from streamer.repair import lexicon
from streamer.text.hedges import HEDGES
from streamer.text.negations_and_numbers import negations_and_numbers
from streamer.text.opposites import reversals
from streamer.text.tokens import Phrase
from streamer.text.word_lists import word_list, word_set

_DATES = word_list(
    "january february march april june july august september october november december monday "
    "tuesday wednesday thursday friday saturday sunday"
)
_RANKS = word_set("deputy vice assistant associate acting interim shadow lieutenant")
_OWNERS = ["my", "your", "his", "her", "its", "our", "their"]
_UNITS = {
    "%": "% percent cent pct",
    "$": "$ dollar dollars usd",
    "€": "€ euro euros eur",
    "£": "£ pound pounds gbp",
    **{unit: f"{unit} {unit}s" for unit in word_list("minute hour day week month year decade")},
}
_MEASURES = {word: unit for unit, words in _UNITS.items() for word in words.split()}
_DETAILS = {word: word for word in [*_DATES, *_RANKS, "former"]} | _MEASURES
_SHADES = HEDGES.union(_OWNERS)


def dissent(sentence: Phrase, voters: Sequence[Phrase]) -> int:
    """Counts the negations and numbers on which a sentence differs from a majority of voters."""
    own, votes = negations_and_numbers(sentence), [negations_and_numbers(each) for each in voters]
    tallies = {fact: Counter(vote[fact] for vote in votes) for fact in set(own).union(*votes)}
    return sum(
        count != own[fact] and 2 * backers > len(votes)
        for fact, tally in tallies.items()
        for count, backers in tally.items()
    )


def restores_a_fact(before: Phrase, after: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether an edit brings a sentence closer to the majority's negations and numbers.

    Such an edit is made even if it gains nothing in score.
    """
    return dissent(after, voters) < dissent(before, voters)


def is_faithful(before: Phrase, after: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether most voters back each fact that an edit changes. The unedited sentence is a voter."""
    old, new = _facts(before), _facts(after)
    for fact in (old - new) + (new - old):
        if 2 * sum(_facts(each)[fact] == new[fact] for each in voters) <= len(voters):
            return False
    return all(
        2 * sum(word in each for each in voters) > len(voters) for word in reversals(before, after)
    )


def is_stated(sentence: Phrase, sources: Sequence[Phrase]) -> bool:
    """Whether one source has all the sentence's negations, numbers, dates, ranks and places."""
    claim = stated_facts(sentence)
    return any(stated_facts(each) == claim and not reversals(each, sentence) for each in sources)


def differ_only_in_facts(one: Phrase, other: Phrase) -> bool:
    """Whether two phrases differ, and only in negations or numbers."""
    changed = set(one) ^ set(other)
    return bool(changed) and all(negations_and_numbers((word,)) for word in changed)


def ranks(role: str) -> frozenset[str]:
    """Finds the words of a role that make it a different post, as "deputy" does for a minister."""
    return _RANKS.intersection(re.split(r"\W+", role.lower()))


@lru_cache(maxsize=256)
def _facts(words: Phrase) -> Counter[str]:
    return stated_facts(words) + Counter(word for word in words if word in _SHADES)


@lru_cache(maxsize=256)
def stated_facts(words: Phrase) -> Counter[str]:
    """Counts a text's negations, numbers, units, dates, ranks and places. The result is cached."""
    places = lexicon.places()
    details = Counter(_DETAILS[word] for word in words if word in _DETAILS)
    named = (words[start : start + size] for start in range(len(words)) for size in (1, 2))
    return (
        negations_and_numbers(words)
        + details
        + Counter({places[n].name for n in named if n in places})
    )
