"""Reads each reference to a person into a record: the paper's attribute value matrix."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from streamer.repair import lexicon
from streamer.repair.content_words import fold
from streamer.repair.people.tagging import ABBREVIATED_ROLES, Tag, Unit, tag
from streamer.text.parsed import Sentence, Span
from streamer.text.tokens import Phrase

# This pattern reads the letters of `Tag`, and matches a description such as
# "the former Iraqi deputy representative to the United Nations".
_DESCRIPTION = (
    r"d?(?P<before>(?:[TCOLnjR]|(?<=[COL])s|(?<=[TnjR])h)*R(?:h[Rnj])?)(?P<elect>h?E)?"
    r"(?P<after>(?:pd?(?:[COLnjR]|(?<=[COL])s)*[COLn]){0,2})"
)
_BEFORE_NAME = re.compile(_DESCRIPTION + r"(?P<comma>c)?H?$")
_AFTER_NAME = re.compile("c" + _DESCRIPTION)
_CLASSIFYING = re.compile(
    "(al|ic|ive|ary|ior)$|^(alleged|assistant|chief|deputy|first|foreign|permanent|prime|vice)$"
)
_WINDOW = 16
_AFFILIATIONS = (Tag.COUNTRY, Tag.ORG, Tag.LOCATION)
_MODIFIER_LINKS = {"compound", "amod", "poss", "det", "nmod", "nummod"}


@dataclass(frozen=True)
class Affiliation:
    kind: Tag
    name: str
    written: str
    preposition: str | None
    has_article: bool

    @property
    def key(self) -> str:
        return fold(self.name).replace(".", "")


@dataclass(frozen=True)
class Description:
    """Holds what one mention says about a person besides the name."""

    role: str
    head: str
    """This is the role's last noun in lower case, such as "minister"."""
    temporal: str | None
    affiliations: tuple[Affiliation, ...]
    premodifies: bool
    """Whether the description comes directly before the name, rather than between commas."""
    span: Span


@dataclass(frozen=True, eq=False)
class Mention:
    sentence: Sentence
    name_span: Span
    span: Span
    """This span covers the name, its title and any description directly before it."""
    honorific: str | None
    description: Description | None

    @property
    def name(self) -> str:
        return self.sentence.written(self.name_span)

    @property
    def stands_alone(self) -> bool:
        """Whether the mention is a whole noun phrase, so that it can be replaced.

        It is not in "the Bush administration", "his coach Bob Lee" or "Bob Lee, the coach".
        """
        sentence, span = self.sentence, self.span
        if sentence.forms[span.start] in {"a", "an"}:
            return False
        if self.description and not self.description.premodifies:
            return False
        if any(self._is_stray_adjective(index) for index in span.indices):
            return False
        for index, (head, link) in enumerate(zip(sentence.heads, sentence.relations, strict=True)):
            crosses = (index in span.indices) != (head in span.indices)
            owns = link == "poss" and index in span.indices
            modifies = link in _MODIFIER_LINKS or (link == "appos" and head < index)
            if crosses and modifies and not owns:
                return False
        return sentence.form(span.start - 1) != "-" and sentence.form(span.end) != "-"

    def _is_stray_adjective(self, index: int) -> bool:
        """Whether a word before a title is no part of it, as in "pry loose President Lee"."""
        sentence, description = self.sentence, self.description
        return bool(
            description
            and sentence.is_capitalized(description.span.end - 1)
            and sentence.tags[index] == "JJ"
            and not sentence.is_capitalized(index)
            and sentence.forms[index] != description.temporal
            and not _CLASSIFYING.search(sentence.forms[index])
        )

    @property
    def is_a_label(self) -> bool:
        """Whether the name labels a thing, as in "the Bush administration" or "Obama-era rules"."""
        sentence, (start, end) = self.sentence, self.name_span
        modifies = sentence.relations[end - 1] in {"compound", "amod", "nmod"}
        return (
            (modifies and sentence.heads[end - 1] >= end and sentence.tag(end) != "POS")
            or sentence.form(start - 1) == "the"
            or sentence.text.startswith("-", sentence.ends[end - 1])
        )


def find_mentions(sentence: Sentence, names: set[Phrase]) -> Iterator[Mention]:
    units = tag(sentence, names)
    letters = "".join(unit.tag for unit in units)
    for index, unit in enumerate(units):
        if unit.tag is not Tag.PERSON:
            continue
        start, honorific = unit.span.start, None
        if letters[:index].endswith(Tag.HONORIFIC):
            start -= 1
            honorific = sentence.forms[start].rstrip(".")
        description = _describe(sentence, units, letters, index)
        if description and description.premodifies:
            start = description.span.start
        yield Mention(sentence, unit.span, Span(start, unit.span.end), honorific, description)


def _describe(sentence: Sentence, units: list[Unit], letters: str, name: int) -> Description | None:
    before = _BEFORE_NAME.search(letters, max(0, name - _WINDOW), name)
    after = _AFTER_NAME.match(letters, name + 1, name + 1 + _WINDOW)
    for match in filter(None, (before, after)):
        description = _read(sentence, units, match)
        if match is before and not match["comma"]:
            if _modifies(sentence, description.span, units[name].span):
                return replace(description, premodifies=True)
        elif _in_apposition(sentence, description.span, units[name].span):
            return description
    return None


def _modifies(sentence: Sentence, description: Span, name: Span) -> bool:
    """Whether a description is the title of the name after it.

    It is not in "the minister told the reporter John was ill", nor in "his coach Bob".
    """
    if sentence.tag(description.start - 1) in {"PRP$", "POS"}:
        return False
    return sentence.is_capitalized(description.end - 1) or bool(_links(sentence, description, name))


def _in_apposition(sentence: Sentence, description: Span, name: Span) -> bool:
    return "appos" in _links(sentence, description, name)


def _links(sentence: Sentence, one: Span, other: Span) -> set[str]:
    return {
        sentence.relations[index]
        for dependents, heads in ((one, other), (other, one))
        for index in dependents.indices
        if sentence.heads[index] in heads.indices
    }


def _read(sentence: Sentence, units: list[Unit], match: re.Match[str]) -> Description:
    before, elect, after = (units[slice(*match.span(g))] for g in ("before", "elect", "after"))
    affiliations = [_affiliation(sentence, u.span, u.tag) for u in before if u.tag in _AFFILIATIONS]
    temporal = [
        unit for unit in (*before, *elect) if unit.tag in (Tag.TEMPORAL, Tag.TEMPORAL_AFTER)
    ]
    role = _role(sentence, before)
    for position, (preposition, phrase) in enumerate(_prepositional_phrases(sentence, after)):
        whole = Span(phrase[phrase[0].tag is Tag.DETERMINER].span.start, phrase[-1].span.end)
        named = [unit for unit in phrase if unit.tag in _AFFILIATIONS]
        if len(named) == 1 and named[0].span == whole:
            affiliations.append(_affiliation(sentence, whole, named[0].tag, preposition))
        elif position == 0 and not named and preposition in {"of", "for"}:
            role += f" {preposition} {sentence.written(Span(phrase[0].span.start, whole.end))}"
        elif sentence.is_capitalized(whole.end - 1):
            affiliations.append(_affiliation(sentence, whole, Tag.ORG, preposition))
    head = sentence.forms[before[-1].span.end - 1]
    modifier = sentence.forms[temporal[0].span.start] if temporal else None
    start = before[0].span.start - (match.string[: match.start("before")][-1:] == Tag.DETERMINER)
    return Description(
        role=role,
        head=ABBREVIATED_ROLES.get(head, head),
        temporal="former" if modifier == "ex" else modifier,
        affiliations=tuple(affiliations),
        premodifies=False,
        span=Span(start, [*before, *elect, *after][-1].span.end),
    )


def _role(sentence: Sentence, units: Sequence[Unit]) -> str:
    """Returns a role's text: the words after the last affiliation, and any earlier "deputy"."""
    stops = [i for i, unit in enumerate(units) if unit.tag in (*_AFFILIATIONS, Tag.TEMPORAL)]
    first = stops[-1] + 1 if stops else 0
    ranks = [
        unit for unit in units[:first] if sentence.forms_in(unit.span) in {("deputy",), ("vice",)}
    ]
    first = max([first, *(i + 1 for i, unit in enumerate(units) if _is_comment(sentence, unit))])
    while units[first].tag in (Tag.POSSESSIVE, Tag.HYPHEN):
        first += 1
    own = Span(units[first].span.start, units[-1].span.end)
    role = " ".join(map(sentence.written, [*(rank.span for rank in ranks), own]))
    by_position = sentence.opens_with(own) and sentence.tags[own.start] != "NNP"
    return role[0].lower() + role[1:] if by_position and not role.istitle() else role


def _is_comment(sentence: Sentence, unit: Unit) -> bool:
    """Whether an adjective is an opinion ("embattled") rather than part of a role ("foreign")."""
    index = unit.span.start
    classifies = sentence.is_capitalized(index) or _CLASSIFYING.search(sentence.forms[index])
    return unit.tag is Tag.ADJECTIVE and not classifies and sentence.form(index - 1) != "-"


def _prepositional_phrases(
    sentence: Sentence, units: Sequence[Unit]
) -> Iterator[tuple[str, Sequence[Unit]]]:
    starts = [index for index, unit in enumerate(units) if unit.tag is Tag.PREPOSITION]
    for start, end in zip(starts, [*starts[1:], len(units)], strict=False):
        yield sentence.forms[units[start].span.start], units[start + 1 : end]


def _affiliation(
    sentence: Sentence, span: Span, kind: Tag, preposition: str | None = None
) -> Affiliation:
    written = sentence.written(span)
    place = lexicon.places().get(sentence.forms_in(span))
    has_article = sentence.form(span.start - 1) == "the" and preposition is not None
    return Affiliation(kind, place.name if place else written, written, preposition, has_article)
