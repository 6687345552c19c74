"""Learns from split text which words open sentences, and which are abbreviations."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable

from streamer.text.traits import UNKNOWN

WORD = "w"
"""This is the `shortening` of a word that is known to be no abbreviation."""
BEFORE_NAME, BEFORE_NUMBER, BEFORE_WORD = "TNL"
"""An abbreviation is classed by what follows it. One that is also a word has the small letter."""
OPENINGS = "01234"
"""These run from names to words that have a capital only at the start of a sentence."""

_OPENING_BOUNDS = [0.15, 0.4, 0.7, 0.93]
_SHARE_OF_WORDS_THAT_OPEN = 0.04
_WEIGHT_INSIDE_TITLES = 0.2
_LEAST_USES, _LEAST_USES_IF_SHORT, _SHORT = 6, 40, 4
_WORD = re.compile(r"(?<![\w.'’-])[A-Za-z]++(?:[.'’-][A-Za-z]++)*+")
_NAME_START = re.compile(r" [a-z]++,? ([A-Z][A-Za-z]*+)")
_INNER_STOP = re.compile(r"(?<![\w.'’-])([A-Za-z]++(?:\.[A-Za-z]++)*+)\.(?=[,;]| \W?(\w))")


def learn_lexicon(sentences: Iterable[str], written: Iterable[str]) -> dict[str, str]:
    """Classes each common word. Any word with a stop inside a `written` sentence is short."""
    first, inner, last, names = (Counter[str]() for _ in range(4))
    followers: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        if words := _WORD.findall(sentence.replace("’", "'")):
            first[words[0].lower()] += 1
            inner.update(words[1:])
            names.update(map(str.lower, _NAME_START.findall(sentence)))
            last[words[-1].lower()] += sentence.endswith(f"{words[-1]}.")
        if ". " in sentence or ".," in sentence:
            _count_followers(sentence, followers)
    uses, capitals = Counter(first), Counter[str]()
    for word, count in inner.items():
        uses[word.lower()] += count
        capitals[word.lower()] += count * word[0].isupper()
    short = {w for w in list(followers) if _is_short(w, followers[w].total(), last[w], uses[w])}
    certain: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in written:
        _count_followers(sentence, certain)
    lexicon = {}
    for word in {word for word in uses if uses[word] >= _LEAST_USES} | short | set(certain):
        opens = first[word] + _SHARE_OF_WORDS_THAT_OPEN * (uses[word] - capitals[word])
        goes_on = names[word] + _WEIGHT_INSIDE_TITLES * capitals[word]
        opening = OPENINGS[bisect(_OPENING_BOUNDS, opens / (opens + goes_on + 0.1))]
        if word in short or word in certain:
            after = followers[word] + certain[word]
            shortening = max(sorted(after), key=after.__getitem__)
            is_also_word = uses[word] > 3 * after.total() + _LEAST_USES_IF_SHORT
            lexicon[word] = opening + (shortening.lower() if is_also_word else shortening)
        else:
            is_sure = len(word) > _SHORT or uses[word] >= _LEAST_USES_IF_SHORT
            lexicon[word] = opening + (WORD if is_sure and "." not in word else UNKNOWN)
    return lexicon


def _count_followers(sentence: str, followers: dict[str, Counter[str]]) -> None:
    for word, after in _INNER_STOP.findall(sentence):
        kind = BEFORE_NAME if after.isupper() else BEFORE_NUMBER if after.isdigit() else BEFORE_WORD
        followers[word.lower()][kind] += 1


def _is_short(word: str, inner_stops: int, final_stops: int, uses: int) -> bool:
    """Whether a word's stop is seldom a sentence's, or the word seldom goes without one."""
    stops = inner_stops + final_stops
    is_inner = inner_stops >= max(3, 0.4 * stops, 0.02 * uses)
    return is_inner or (len(word) <= _SHORT and stops >= 5 and stops >= 0.8 * uses)
