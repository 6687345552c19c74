"""Stops edits from changing a negation, number, date or country unless most translations agree."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from streamer.repair import lexicon
from streamer.repair.content_words import is_content
from streamer.repair.synonyms import are_synonyms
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
_PRONOUNS = word_list("i me my you your he him his she her its we us our they them their")
_UNITS = {
    "%": "% percent cent pct",
    "$": "$ dollar dollars usd",
    "€": "€ euro euros eur",
    "£": "£ pound pounds gbp",
    **{unit: f"{unit} {unit}s" for unit in word_list("minute hour day week month year decade")},
}
_MEASURES = {word: unit for unit, words in _UNITS.items() for word in words.split()}
_DETAILS = {word: word for word in [*_DATES, *_RANKS, "former"]} | _MEASURES
_SHADES = HEDGES.union(_PRONOUNS, ["before", "after"])
# "One" comes and goes with the wording. Where it is a count, another number shows the dispute.
_LOOSE = {"1"}


def dissent(sentence: Phrase, voters: Sequence[Phrase]) -> int:
    """Counts the stated facts on which a sentence differs from a majority of voters."""
    own, agreed = stated_facts(sentence), _majorities(tuple(voters))
    return sum(agreed.get(fact, 0) not in (None, own[fact]) for fact in {*own, *agreed} - _LOOSE)


def have_same_facts(one: Phrase, other: Phrase) -> bool:
    first, second = stated_facts(one), stated_facts(other)
    return all(first[fact] == second[fact] for fact in {*first, *second} - _LOOSE)


@lru_cache(maxsize=16)
def _majorities(voters: tuple[Phrase, ...]) -> dict[str, int | None]:
    """Says how often most voters state each fact that any states, or None if they do not agree."""
    votes = list(map(stated_facts, voters))
    agreed: dict[str, int | None] = {}
    for fact in set().union(*votes):
        [(count, backers)] = Counter(vote[fact] for vote in votes).most_common(1)
        agreed[fact] = count if 2 * backers > len(votes) else None
    return agreed


def is_contradicted(sentence: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether most voters deny one of a sentence's words, at least one of them by an opposite.

    So "not safe" and "unsafe" together outvote "safe", and neither counts against the other.
    """
    words, negations = set(filter(is_content, sentence)), stated_facts(sentence)["not"]
    alike = [set(filter(is_content, v)) for v in voters if stated_facts(v)["not"] == negations]
    for word in {word for voter in alike for word in reversals(voter, words)}:
        opposites = {each for voter in alike for each in reversals([word], voter - words)}
        opposed = sum(_has_one_of(voter - words, opposites) for voter in alike if word not in voter)
        negated = sum(word in v for v in voters if stated_facts(v)["not"] != negations)
        if 2 * (opposed + negated) > len(voters):
            return True
    return False


def _has_one_of(words: set[str], wanted: set[str]) -> bool:
    """Whether some of the words are wanted ones, or synonyms of them."""
    pairs = product(sorted(words), sorted(wanted))
    return not wanted.isdisjoint(words) or any(are_synonyms(*pair) for pair in pairs)


def is_faithful(before: Phrase, after: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether most voters back each fact that an edit changes. The unedited sentence is a voter."""
    old, new = _facts(before), _facts(after)
    for fact in (old - new) + (new - old):
        if 2 * sum(_facts(each)[fact] == new[fact] for each in voters) <= len(voters):
            return False
    # A voter that says "not safe" is no backer of "safe".
    alike = [each for each in voters if _facts(each)["not"] == new["not"]]
    return all(
        2 * sum(word in each for each in alike) > len(voters) for word in reversals(before, after)
    )


def is_stated(sentence: Phrase, sources: Sequence[Phrase]) -> bool:
    """Whether one source has all the sentence's stated facts, hedges and pronouns together."""
    claim = _facts(sentence)
    return any(_facts(each) == claim and not reversals(each, sentence) for each in sources)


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
    found = {places[each].name for each in named if each in places}
    return negations_and_numbers(words) + details + Counter(found)
