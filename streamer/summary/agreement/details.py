"""Finds the numbers, dates and names of a sentence, and tells whether another has them too."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from streamer.repair import lexicon
from streamer.repair.content_words import is_content, stem
from streamer.summary.agreement.quantities import MONTHS, Quantity, find_quantities
from streamer.text.parsed import Sentence, Span
from streamer.text.word_lists import word_list

_WEEKDAYS = word_list("monday tuesday wednesday thursday friday saturday sunday")
_CALENDAR = {
    **{day: ("weekday", at) for at, day in enumerate(_WEEKDAYS)},
    **{
        form: ("month", at)
        for at, month in enumerate(MONTHS)
        for form in (month, f"{month[:3]}.", f"{month[:4]}.")
    },
}
_SORTS = {"PERSON": "person", "GPE": "place", "LOC": "place", "NORP": "place", "ORG": "group"}


@dataclass(frozen=True)
class Name:
    span: Span
    sort: str
    """This is "person", "place" or "group", or empty if the parser cannot tell."""
    stems: tuple[str, ...]
    aliases: frozenset[str]
    """These are the name's initials, and the country or state that it names."""

    def agrees_with(self, other: "Name") -> bool:
        shared = set(self.stems) & set(other.stems)
        return (
            2 * len(shared) > min(len(set(self.stems)), len(set(other.stems)))
            or ("person" in (self.sort, other.sort) and self.stems[-1] == other.stems[-1])
            or not self.aliases.isdisjoint(other.aliases)
        )


Detail = Name | Quantity


def kind_of(detail: Detail) -> Literal["name", "number"]:
    return "name" if isinstance(detail, Name) else "number"


def are_alike(one: Detail, other: Detail) -> bool:
    """Whether two details could answer the same question, as two names or two prices can."""
    if isinstance(one, Quantity) and isinstance(other, Quantity):
        return one.dimension == other.dimension or one.is_confused_with(other)
    return isinstance(one, Name) and isinstance(other, Name)


def agree(one: Detail, other: Detail) -> bool:
    if isinstance(one, Quantity) and isinstance(other, Quantity):
        return one.agrees_with(other)
    return isinstance(one, Name) and isinstance(other, Name) and one.agrees_with(other)


def find_details(sentence: Sentence) -> list[Detail]:
    dates = [
        _date(at, *_CALENDAR[form])
        for at, form in enumerate(sentence.forms)
        if form in _CALENDAR and sentence.tags[at].startswith("NNP")
    ]
    numbers = [*dates, *find_quantities(sentence)]
    taken = {at for each in numbers for at in each.span.indices}
    return [*numbers, *(_name(sentence, span, sort) for span, sort in _names(sentence, taken))]


def _date(at: int, dimension: str, place: int) -> Quantity:
    """A day's or a month's value is negative, so that it agrees with no number in the text."""
    return Quantity(Span(at, at + 1), dimension, -1 - place, -1 - place)


def _names(sentence: Sentence, taken: set[int]) -> Iterator[tuple[Span, str]]:
    """Yields the runs of capitalised words, cut where an entity begins or ends, without titles."""
    entities = {at: span for span in sentence.entities for at in span.indices}

    def owner(at: int) -> Span | bool:
        form, entity = sentence.forms[at], entities.get(at)
        is_inside = entity and entity.start < at < entity.end - 1 and form in ("of", "-", "&")
        is_proper = sentence.tags[at].startswith("NNP") or (at > 0 and sentence.tags[at] == "JJ")
        is_proper |= entity is not None and sentence.entities[entity] in _SORTS
        if at in taken or not (is_inside or (is_proper and sentence.is_capitalized(at))):
            return False
        return entity or (form,) not in lexicon.roles()

    for key, run in groupby(range(len(sentence)), owner):
        words = [at for at in run if _is_part_of_a_name(sentence.forms[at])]
        if key and words:
            label = sentence.entities[key] if isinstance(key, Span) else ""
            if not label and sentence.tag(words[-1] + 1) == "NNP":
                continue
            yield Span(words[0], words[-1] + 1), _SORTS.get(label, "")


def _is_part_of_a_name(form: str) -> bool:
    """Leaves out initials and short forms such as "Gov." or "Ga.", but not "U.S." or "US"."""
    is_cut_short = form.count(".") == 1 and form.endswith(".")
    return len(form) > 1 and not is_cut_short and (is_content(form) or form in ("us", "who"))


def _name(sentence: Sentence, span: Span, sort: str) -> Name:
    forms = sentence.forms_in(span)
    words = [
        form.replace(".", "").split("-")[0] or form for form in forms if _is_part_of_a_name(form)
    ]
    aliases = set()
    if len(words) > 2:
        aliases.add("".join(word[0] for word in words))
    elif sentence.written(span).isupper():
        aliases.add("".join(words))
    if place := lexicon.places().get(forms):
        aliases.add(place.name)
    return Name(span, "place" if place else sort, tuple(map(stem, words)), frozenset(aliases))
