"""Chooses the part of a person's name that later references use."""

import re
from collections import Counter

from streamer.repair.people.coreference import Sighting
from streamer.repair.people.names import Name, surname_of
from streamer.text.tokens import locate_tokens
from streamer.text.word_lists import word_set

# Where the texts never shorten a name, these show that the family name may come first.
_LEADING_FAMILY_NAMES = word_set(
    "ahn chiang cho choi chung ho hun kim lee moon nguyen park pham pol roh tran tsai yoon"
)
_SYLLABLE = "(?:[zcs]h|[b-df-hj-np-tw-z])?[iu]?(?:[aeio]ng?|a[io]?|ei?|ou?|i|un?)"
_PINYIN_NAME = re.compile(f"{_SYLLABLE} (?:{_SYLLABLE}){{1,2}}")
# This matches Ki-moon, but not al-Assad or Day-Lewis.
_HYPHENATED_GIVEN_NAME = re.compile(r"[A-Z]\w*-[a-z]+")


def choose_surname(name: str, sightings: list[Sighting]) -> str:
    """Chooses the end of a name, or its start if the texts shorten it so, as with Xi Jinping.

    The whole name is returned if neither the texts nor its shape tell which part is the surname.
    """
    tokens = locate_tokens(name)
    forms = tuple(token.form for token in tokens)
    last = surname_of(forms)
    start = max(i for i in range(len(forms)) if forms[i : i + len(last)] == last)
    first, ending = name.split()[0], name[tokens[start].start : tokens[start + len(last) - 1].end]
    in_full = {each.place for each in sightings if len(each.name.words) > 1}
    alone = Counter(each.name for each in sightings if each.place not in in_full)
    if alone[Name.of(ending)]:
        return ending
    given = [word for word in name[: tokens[start].start].split() if len(word.rstrip(".")) > 1]
    may_lead = (
        first.lower() in _LEADING_FAMILY_NAMES
        or _PINYIN_NAME.fullmatch(name.lower())
        or _HYPHENATED_GIVEN_NAME.fullmatch(ending)
    )
    if alone[Name.of(first)] > (0 if may_lead else 1) and (may_lead or len(name.split()) == 2):
        return first
    # Shape cannot tell Kim Smith from Kim Jong Un, nor John Paul Jones from Gabriel García Márquez.
    return name if may_lead or len(given) > 1 else ending
