"""Cuts a sentence into units, and tags them as names, roles, affiliations or the words between."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from streamer.repair import lexicon
from streamer.repair.content_words import is_content
from streamer.repair.people.names import PARTICLES, surname_of
from streamer.text.parsed import Sentence, Span
from streamer.text.tokens import Phrase
from streamer.text.word_lists import word_set


class Tag(StrEnum):
    """Names the kinds of unit.

    Each is one letter, so that a regular expression can read a sentence.
    """

    PERSON = "P"
    ROLE = "R"
    COUNTRY = "C"
    ORG = "O"
    LOCATION = "L"
    TEMPORAL = "T"
    TEMPORAL_AFTER = "E"
    HONORIFIC = "H"
    DETERMINER = "d"
    PREPOSITION = "p"
    POSSESSIVE = "s"
    NOUN = "n"
    ADJECTIVE = "j"
    HYPHEN = "h"
    COMMA = "c"
    OTHER = "x"


@dataclass(frozen=True, slots=True)
class Unit:
    tag: Tag
    span: Span


_HONORIFICS = {"mr", "mrs", "ms", "miss", "sir", "dame", "madam", "dr", "lord", "lady"}
ABBREVIATED_ROLES = {
    "capt.": "captain",
    "col.": "colonel",
    "gen.": "general",
    "gov.": "governor",
    "lt.": "lieutenant",
    "prof.": "professor",
    "rep.": "representative",
    "rev.": "reverend",
    "sen.": "senator",
    "sgt.": "sergeant",
}
# These roles are nobody's name, unlike Cook or Dean, and so can be cut from a name's ends.
_OFFICES = word_set(
    "ambassador attorney ceo chairman chancellor chief coach commissioner director inspector judge "
    "justice leader manager mayor minister officer premier president prime prosecutor secretary "
    "spokesman"
).union(ABBREVIATED_ROLES, ABBREVIATED_ROLES.values())
_NOT_SURNAMES = word_set(
    "airport avenue bank city county daily inc. ltd. news prefecture province stadium station "
    "street times"
)
_WORD_TAGS = {
    **dict.fromkeys(["the", "a", "an"], Tag.DETERMINER),
    **dict.fromkeys(["of", "to", "for", "at", "in", "from", "with"], Tag.PREPOSITION),
    **dict.fromkeys(["'s", "'"], Tag.POSSESSIVE),
    "-": Tag.HYPHEN,
    ",": Tag.COMMA,
    "ex": Tag.TEMPORAL,
}
_ENTITY_TAGS = {"ORG": Tag.ORG, "GPE": Tag.LOCATION, "LOC": Tag.LOCATION}
_AFTER_TITLE, _TAGGED, _UNTAGGED = 3, 2, -1
_LONGEST_ENTRY = 4
_LONGEST_NAME = 7


def known_names(sentences: Iterable[Sentence]) -> set[Phrase]:
    """Collects the phrases that are mostly tagged as people, and their surnames and given names.

    The entity recogniser often takes a foreign name for a place or a firm, so all its uses vote.
    """
    votes: Counter[Phrase] = Counter()
    tagged = set()
    for sentence in sentences:
        for span, vote in _name_candidates(sentence).items():
            votes[sentence.forms_in(span)] += vote
            if vote > 0:
                tagged.add(sentence.forms_in(span))
    names = {name for name in tagged if votes[name] >= 0 and _can_be_name(name)}
    full = [name for name in names if len(name) > 1]
    parts = {surname_of(name) for name in full} | {name[:1] for name in full} & tagged
    return names | set(filter(_can_be_name, parts))


def tag(sentence: Sentence, names: set[Phrase]) -> list[Unit]:
    """Cuts a sentence into units. People take priority, then other entities, then listed words."""
    claimed: dict[int, Unit] = {}
    spans = [*_name_candidates(sentence), *_lone_capitals(sentence)]
    people = [Unit(Tag.PERSON, span) for span in spans if sentence.forms_in(span) in names]
    for unit in [*people, *_entities(sentence)]:
        if not any(index in claimed for index in unit.span.indices):
            claimed.update(dict.fromkeys(unit.span.indices, unit))
    units, index = [], 0
    while index < len(sentence.forms):
        units.append(claimed.get(index) or _listed(sentence, index, claimed))
        index = units[-1].span.end
    return units


def _name_candidates(sentence: Sentence) -> dict[Span, int]:
    """Finds spans that may name a person, with a vote for or against."""
    votes: dict[Span, int] = {}
    for entity, label in sentence.entities.items():
        if span := _trimmed(sentence, entity) if label == "PERSON" else entity:
            votes[span] = _TAGGED if label == "PERSON" else -_TAGGED
    taken = {index for span, vote in votes.items() if vote > 0 for index in span.indices}
    inside = {index for span in votes for index in span.indices}
    for run in _capitalized_runs(sentence):
        span = _trimmed(sentence, run)
        if span is None or taken.intersection(span.indices):
            continue
        before, words = sentence.form(span.start - 1), sentence.forms_in(span)
        if words in lexicon.roles() and _is_title(sentence.form(span.end)):
            continue  # A role before a title is no name, as in "Justice Attorney General".
        if before in _OFFICES and _is_in_an_organization(sentence, span):
            votes[span] = -_TAGGED
        elif before in _OFFICES or before.rstrip(".") in _HONORIFICS:
            votes[span] = _AFTER_TITLE
        elif not inside.intersection(span.indices):
            votes[span] = _UNTAGGED
    return votes


def _is_in_an_organization(sentence: Sentence, span: Span) -> bool:
    """Whether the words after a title are part of a body's name, as in "Justice Department".

    A person after a body's name is often tagged with it, but then has no article: "Homeland
    Security Secretary Lee".
    """
    return any(
        label == "ORG"
        and entity.start < span.start < entity.end
        and (entity.start == span.start - 1 or sentence.forms[entity.start] == "the")
        for entity, label in sentence.entities.items()
    )


def _lone_capitals(sentence: Sentence) -> Iterator[Span]:
    """Yields the capitalised one-word subjects, since the tagger may miss a surname there."""
    for index, link in enumerate(sentence.relations):
        alone = link.startswith("nsubj") and index not in sentence.heads
        if alone and sentence.is_capitalized(index):
            yield Span(index, index + 1)


def _capitalized_runs(sentence: Sentence) -> Iterator[Span]:
    """Yields the runs of capitalised proper nouns, leaving out titles."""
    start = None
    for index, form in enumerate([*sentence.forms, ""]):
        proper = bool(form) and sentence.tags[index] == "NNP" and sentence.is_capitalized(index)
        if proper and not _is_title(form):
            start = index if start is None else start
        elif start is not None and not _joins_names(sentence, index):
            yield Span(start, index)
            start = None


def _joins_names(sentence: Sentence, index: int) -> bool:
    if index + 1 >= len(sentence.forms):
        return False
    if sentence.forms[index] == "-":
        return sentence.text[sentence.starts[index] - 1 : sentence.ends[index] + 1].count(" ") == 0
    return sentence.forms[index] in PARTICLES


def _trimmed(sentence: Sentence, span: Span) -> Span | None:
    """Narrows a span to the name in it, without titles, possessives or punctuation."""
    start, end = span
    start = max(
        (i + 1 for i in range(start, end - 1) if _is_title(sentence.forms[i])), default=start
    )
    while start < end and not _is_name_word(sentence, start):
        start += 1
    while start < end and not _is_name_word(sentence, end - 1):
        end -= 1
    inner = range(start, end)
    whole = all(_is_name_word(sentence, i) or _joins_names(sentence, i) for i in inner)
    return Span(start, end) if whole and 0 < len(inner) <= _LONGEST_NAME else None


def _is_name_word(sentence: Sentence, index: int) -> bool:
    form = sentence.forms[index]
    if _is_title(form) or form == "the" or not form.replace(".", "").replace("'", "").isalpha():
        return False
    hyphenated = sentence.form(index - 1) == "-" and _joins_names(sentence, index - 1)
    return sentence.is_capitalized(index) or form in PARTICLES or hyphenated


def _is_title(form: str) -> bool:
    return form in _OFFICES or form.rstrip(".") in _HONORIFICS


def _can_be_name(name: Phrase) -> bool:
    if name[-1] in PARTICLES - {"le"} or name[-1] in _NOT_SURNAMES:
        return False
    if len(name) > 1:
        return name not in lexicon.places()
    return len(name[0].rstrip(".")) > 1 and is_content(name[0]) and name not in lexicon.places()


def _entities(sentence: Sentence) -> Iterator[Unit]:
    for (start, end), label in sentence.entities.items():
        start += sentence.forms[start] == "the"
        end -= sentence.forms[end - 1] in {"'s", "'"}
        end = next((i for i in range(start, end) if sentence.forms[i] in _OFFICES), end)
        words = sentence.forms[start:end]
        listed = words in lexicon.places() or _is_portfolio(sentence, Span(start, end))
        if label in _ENTITY_TAGS and words and not listed:
            yield Unit(_ENTITY_TAGS[label], Span(start, end))


def _is_portfolio(sentence: Sentence, span: Span) -> bool:
    """Whether a span is a minister's field, as in "Finance Minister", not an organisation."""
    heads = {"minister", "secretary"}
    after_of = sentence.form(span.start - 1) in {"of", "for"}
    if after_of and sentence.form(span.start - 2) in heads:
        return True
    return (
        span.start < span.end
        and sentence.form(span.end) in heads
        and not sentence.written(span).isupper()
    )


def _listed(sentence: Sentence, start: int, claimed: dict[int, Unit]) -> Unit:
    """Finds the longest listed place or role that starts here, or else the one word."""
    for end in range(min(start + _LONGEST_ENTRY, len(sentence.forms)), start, -1):
        span = Span(start, end)
        words = sentence.forms_in(span)
        if words in _places_and_roles() and not any(index in claimed for index in span.indices):
            place = lexicon.places().get(words)
            if place and sentence.is_capitalized(start):
                return Unit(Tag.COUNTRY if place.is_country else Tag.LOCATION, span)
            if not place and sentence.tags[end - 1] in {"NN", "NNP"}:
                return Unit(Tag.ROLE, span)
    return Unit(_word_tag(sentence.forms[start], sentence.tags[start]), Span(start, start + 1))


@cache
def _places_and_roles() -> frozenset[Phrase]:
    return lexicon.roles().union(lexicon.places(), ((role,) for role in ABBREVIATED_ROLES))


def _word_tag(form: str, part_of_speech: str) -> Tag:
    if form in _WORD_TAGS:
        return _WORD_TAGS[form]
    if form in lexicon.temporal_adjectives():
        return Tag.TEMPORAL_AFTER if lexicon.temporal_adjectives()[form] else Tag.TEMPORAL
    if form.rstrip(".") in _HONORIFICS:
        return Tag.HONORIFIC
    if part_of_speech.startswith("NN") and form[0].isalpha():
        return Tag.NOUN
    return Tag.ADJECTIVE if part_of_speech == "JJ" and form.isalpha() else Tag.OTHER
