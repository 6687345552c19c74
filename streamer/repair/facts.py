"""What an edit may change only with a majority behind it: polarity, numbers, dates, countries."""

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
    """How many negations and numbers it has more or less of than most voters agree on."""
    own, votes = negations_and_numbers(sentence), [negations_and_numbers(each) for each in voters]
    tallies = {fact: Counter(vote[fact] for vote in votes) for fact in set(own).union(*votes)}
    return sum(
        count != own[fact] and 2 * backers > len(votes)
        for fact, tally in tallies.items()
        for count, backers in tally.items()
    )


def restores_a_fact(before: Phrase, after: Phrase, voters: Sequence[Phrase]) -> bool:
    """A negation or a number on which most voters agree. Such an edit needs no margin."""
    return dissent(after, voters) < dissent(before, voters)


def is_faithful(before: Phrase, after: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether most voters back each change of fact. They include the sentence as it came."""
    old, new = _facts(before), _facts(after)
    for fact in (old - new) + (new - old):
        if 2 * sum(_facts(each)[fact] == new[fact] for each in voters) <= len(voters):
            return False
    return all(
        2 * sum(word in each for each in voters) > len(voters) for word in reversals(before, after)
    )


def is_stated(sentence: Phrase, sources: Sequence[Phrase]) -> bool:
    """Whether any one source has its polarity, numbers, dates, ranks and countries together."""
    claim = _claim(sentence)
    return any(_claim(each) == claim and not reversals(each, sentence) for each in sources)


def differ_only_in_facts(one: Phrase, other: Phrase) -> bool:
    """In a negation or a number, that is."""
    changed = set(one) ^ set(other)
    return bool(changed) and all(negations_and_numbers((word,)) for word in changed)


def ranks(role: str) -> frozenset[str]:
    """The words that make it another post: a deputy minister is not the minister."""
    return _RANKS.intersection(re.split(r"\W+", role.lower()))


@lru_cache(maxsize=256)
def _facts(words: Phrase) -> Counter[str]:
    return _claim(words) + Counter(word for word in words if word in _SHADES)


@lru_cache(maxsize=256)
def _claim(words: Phrase) -> Counter[str]:
    places = lexicon.places()
    details = Counter(_DETAILS[word] for word in words if word in _DETAILS)
    named = (words[start : start + size] for start in range(len(words)) for size in (1, 2))
    return (
        negations_and_numbers(words)
        + details
        + Counter({places[n].name for n in named if n in places})
    )
