"""What an edit may change only with a majority behind it: polarity, numbers, dates, countries."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from streamer.compression.lexicon import HEDGES, NEGATIONS
from streamer.repair import lexicon
from streamer.repair.lexicon import word_list
from streamer.text.tokens import Phrase

_NEGATIONS = NEGATIONS | {"absence", "lack"}
_COUNTING = word_list(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_TENS = word_list("thirty forty fifty sixty seventy eighty ninety hundred")
_ORDINALS = word_list("first second third fourth fifth sixth seventh eighth ninth tenth")
_AMOUNTS = word_list("thousand million billion trillion dozen half quarter twice double triple")
_DATES = word_list(
    "january february march april june july august september october november december monday "
    "tuesday wednesday thursday friday saturday sunday"
)
_OWNERS = ["my", "your", "his", "her", "its", "our", "their"]
_UNITS = {
    "%": "% percent cent pct",
    "$": "$ dollar dollars usd",
    "€": "€ euro euros eur",
    "£": "£ pound pounds gbp",
    **{unit: f"{unit} {unit}s" for unit in word_list("minute hour day week month year decade")},
}
_NUMBERS = {
    **{word: str(value) for value, word in enumerate(_COUNTING)},
    **{word: str(10 * value) for value, word in enumerate(_TENS, start=3)},
    **{word: str(value) for value, word in enumerate(_ORDINALS, start=1)},
    **{word + ending: word for word in _AMOUNTS for ending in ("", "s")},
    "hundreds": "100",
}
_CORE = dict.fromkeys(_NEGATIONS, "not") | _NUMBERS
_DETAILS = {word: word for word in [*_DATES, *_OWNERS, *HEDGES]} | {
    word: unit for unit, words in _UNITS.items() for word in words.split()
}
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
_THOUSANDS = re.compile(r",(?=\d{3}\b)")
_NEGATING_PREFIXES = ("un", "in", "il", "im", "ir", "dis", "non", "anti")
_ENDINGS = ("", "s", "d", "r", "er", "est", "ed", "ing")


def dissent(sentence: Phrase, voters: Sequence[Phrase]) -> int:
    """How many negations and numbers it has more or less of than most voters agree on."""
    own, votes = _core_facts(sentence), [_core_facts(each) for each in voters]
    tallies = {fact: Counter(vote[fact] for vote in votes) for fact in set(own).union(*votes)}
    return sum(
        count != own[fact] and 2 * backers > len(votes)
        for fact, tally in tallies.items()
        for count, backers in tally.items()
    )


def is_faithful(before: Phrase, after: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether most voters back each change of fact. They include the sentence as it came."""
    old, new = _facts(before), _facts(after)
    for fact in (old - new) + (new - old):
        if 2 * sum(_facts(each)[fact] == new[fact] for each in voters) <= len(voters):
            return False
    removed, added = Counter(before) - Counter(after), Counter(after) - Counter(before)
    return all(
        2 * sum(word in each for each in voters) > len(voters)
        for word in added
        if any(_are_opposites(word, other) for other in removed)
    )


@lru_cache(maxsize=256)
def _core_facts(words: Phrase) -> Counter[str]:
    facts = Counter(_CORE[word] for word in words if word in _CORE)
    facts.update(_THOUSANDS.sub("", figure) for figure in _FIGURE.findall(" ".join(words)))
    facts.update("-" for word in words if word[0] == "-" and word[1:2].isdigit())
    return facts


@lru_cache(maxsize=256)
def _facts(words: Phrase) -> Counter[str]:
    places = lexicon.places()
    details = Counter(_DETAILS[word] for word in words if word in _DETAILS)
    named = (words[start : start + size] for start in range(len(words)) for size in (1, 2))
    return _core_facts(words) + details + Counter({places[n].name for n in named if n in places})


def _are_opposites(one: str, other: str) -> bool:
    if any(
        prefix + a == b for prefix in _NEGATING_PREFIXES for a, b in ((one, other), (other, one))
    ):
        return True
    roots = {other.removesuffix(ending) for ending in _ENDINGS}
    antonyms = lexicon.antonyms()
    return any(roots & antonyms.get(one.removesuffix(ending), set()) for ending in _ENDINGS)
