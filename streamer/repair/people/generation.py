"""Merges a person's mentions, prunes the noise, and generates a reference from a frame."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import mean
from typing import TypeVar

from streamer.repair import lexicon
from streamer.repair.documents import Document, Witness
from streamer.repair.facts import ranks
from streamer.repair.people.coreference import Sighting, corefer, find_sightings
from streamer.repair.people.frames import Frames
from streamer.repair.people.mentions import Affiliation, Description, Mention
from streamer.repair.people.surnames import choose_surname
from streamer.repair.people.tagging import Tag
from streamer.repair.request import Person
from streamer.text.tokens import tokenize

T = TypeVar("T", bound=Hashable)
Described = list[tuple[Witness, Description]]


@dataclass(frozen=True, eq=False)
class Profile:
    """Holds all that the documents say about one person."""

    person: Person
    introduction: str
    """This is the name with its title, even if the texts give that only in apposition or later."""
    head: str | None
    """This is the last noun of the person's role, such as "minister"."""
    sightings: list[Sighting]


def find_people(documents: Sequence[Document], frames: Frames) -> list[Profile]:
    """Builds a profile of each person in the documents, the most mentioned first."""
    sizes = [len(document.names) for document in documents]
    people = [each for each in corefer(find_sightings(documents)) if _is_attested(each, sizes)]
    profiles = [describe(sightings, frames) for sightings in people]
    return sorted(profiles, key=lambda each: (-each.person.mentions, each.person.name))


def _is_attested(sightings: list[Sighting], sizes: list[int]) -> bool:
    """Whether at least half of some document's translations mention the person.

    A name that most translations lack is probably an ordinary word that was left untranslated.
    """
    witnesses = Counter(witness.document for witness in {each.witness for each in sightings})
    return any(2 * count >= sizes[document] for document, count in witnesses.items())


def describe(sightings: list[Sighting], frames: Frames) -> Profile:
    spellings = _ranked(each.mention.name for each in sightings)
    name = _full_name(spellings, sightings)
    described = _of_main_role(sightings)
    head = role = temporal = None
    affiliations: list[Affiliation] = []
    introduction = name
    if described:
        head, role = described[0][1].head, _role(described)
        temporals = _attested(described, lambda each: filter(None, [each.temporal]), tie=False)
        temporal, affiliations = next(iter(temporals), None), _affiliations(described)
        introduction = f"{_generate(role, head, temporal, affiliations, frames)} {name}"
    person = Person(
        name=name,
        reference=introduction if _is_introduced_by_title(sightings) else name,
        surname=choose_surname(name, sightings),
        role=role,
        temporal=temporal,
        affiliations=[each.name for each in affiliations],
        spellings=spellings,
        mentions=len(sightings),
    )
    return Profile(person, introduction, head, sightings)


def initial_mentions(sightings: list[Sighting]) -> dict[Witness, Mention]:
    """Returns the first mention in each translation, preferring one with the full name.

    A headline may use the surname alone before the text introduces the person.
    """
    ordered = sorted(sightings, key=lambda s: (len(s.name.words) == 1, s.row, s.mention.span))
    return {each.witness: each.mention for each in reversed(ordered)}


def _is_introduced_by_title(sightings: list[Sighting]) -> bool:
    initial = initial_mentions(sightings)
    titled = [w for w, each in initial.items() if each.description and each.description.premodifies]
    return _is_half(titled, initial)


def _is_half(some: Iterable[Witness], everyone: Iterable[Witness]) -> bool:
    """Whether `some` holds at least half of the translations in `everyone` of any one document."""
    present = Counter(witness.document for witness in set(everyone))
    votes = Counter(witness.document for witness in set(some))
    return any(2 * count >= present[document] for document, count in votes.items())


def _ranked(values: Iterable[T]) -> list[T]:
    """Sorts the distinct values, the commonest first, whatever the order of the input."""
    counts = Counter(values)
    return sorted(counts, key=lambda value: (-counts[value], str(value).isupper(), str(value)))


def _full_name(spellings: list[str], sightings: list[Sighting]) -> str:
    """Chooses the commonest name of several words. Lone surnames also vote on its spelling."""
    uses = Counter(each.mention.name for each in sightings)
    words = Counter(word for each in sightings for word in each.mention.name.split())
    in_full = {each.witness for each in sightings if " " in each.mention.name}
    believed = len(in_full) > 1 or _is_half(in_full, (each.witness for each in sightings))
    full = [spelling for spelling in spellings if " " in spelling and believed] or spellings
    return max(full, key=lambda name: (uses[name], mean(words[word] for word in name.split())))


def _of_main_role(sightings: list[Sighting]) -> Described:
    """Returns the descriptions with the commonest role, if half of the translations give a role."""
    by_head: dict[str, Described] = defaultdict(list)
    certain = defaultdict(set)  # A role that is given with the full name counts double.
    for sighting in sightings:
        if description := sighting.mention.description:
            by_head[description.head].append((sighting.witness, description))
            if len(sighting.name.words) > 1:
                certain[description.head].add(sighting.witness)

    def strength(head: str) -> tuple[int, int, int, str]:
        witnesses = {witness for witness, _ in by_head[head]}
        premodifying = sum(description.premodifies for _, description in by_head[head])
        return len(witnesses) + len(certain[head]), len(by_head[head]), premodifying, head

    describing = (witness for described in by_head.values() for witness, _ in described)
    if not _is_half(describing, (each.witness for each in sightings)):
        return []
    return by_head[max(by_head, key=strength)]


def _attested(
    described: Described, values: Callable[[Description], Iterable[T]], *, tie: bool = True
) -> list[T]:
    """Lists the values that most translations give, the commonest first.

    With `tie`, half is enough.
    """
    votes = [value for _, value in {(w, v) for w, each in described for v in values(each)}]
    total = len({witness for witness, _ in described})
    return [value for value in _ranked(votes) if 2 * votes.count(value) + tie > total]


def _role(described: Described) -> str:
    """Returns the longest wording of the role that half of the translations give or include.

    A rank such as "deputy" needs more than half, as a modifier such as "former" does.
    """
    wordings = _ranked(description.role for _, description in described)

    def contained(description: Description) -> list[str]:
        whole = f" {description.role.lower()} "
        return [each for each in wordings[:10] if f" {each.lower()} " in whole]

    certain = set(_attested(described, lambda each: ranks(each.role), tie=False))
    attested = [each for each in _attested(described, contained) if ranks(each) <= certain]
    return max(attested, key=lambda each: len(each.split()), default=wordings[0])


def _affiliations(described: Described) -> list[Affiliation]:
    """Lists the affiliations that half of the translations give, in their usual order.

    If two are of one kind and no mention has both, the rarer is dropped as a mistake.
    """
    uses: dict[str, list[Affiliation]] = defaultdict(list)
    positions: dict[str, list[int]] = defaultdict(list)
    for _, description in described:
        for position, affiliation in enumerate(description.affiliations):
            uses[affiliation.key].append(affiliation)
            positions[affiliation.key].append(position)
    together = [{each.key for each in description.affiliations} for _, description in described]
    kept: list[Affiliation] = []
    for key in _attested(described, lambda each: (other.key for other in each.affiliations)):
        usual = _usual(uses[key])
        rivals = [
            each for each in kept if (each.kind is Tag.COUNTRY) == (usual.kind is Tag.COUNTRY)
        ]
        if all(any({key, rival.key} <= keys for keys in together) for rival in rivals):
            kept.append(usual)
    return sorted(kept, key=lambda each: (mean(positions[each.key]), each.kind is not Tag.COUNTRY))


def _usual(uses: list[Affiliation]) -> Affiliation:
    postings = [each for each in uses if each.preposition == "to"]
    usual = _ranked(postings if 2 * len(postings) >= len(uses) else uses)[0]
    before_role = _ranked(each.written for each in uses if not each.preposition)
    return replace(
        usual,
        written=next((each for each in before_role if each != usual.name), usual.name),
        has_article=any(each.has_article for each in uses),
    )


def _generate(
    role: str, head: str, temporal: str | None, affiliations: list[Affiliation], frames: Frames
) -> str:
    """Writes the title before a name, dropping the last affiliations until a frame fits."""
    while not (frame := frames.best(head, affiliations)):
        affiliations = affiliations[:-1]
    before, after = [], []
    if temporal and lexicon.temporal_adjectives()[temporal]:
        role += f"-{temporal}" if temporal != "emeritus" else f" {temporal}"
    elif temporal:
        before.append(temporal)
    for slot, affiliation in zip(frame.slots, affiliations, strict=True):
        if slot.preposition:
            after.append(f"{slot.preposition} {_with_article(affiliation)}")
        else:
            before.append(_as_modifier(affiliation))
    return " ".join([*before, role, *after])


def _with_article(affiliation: Affiliation) -> str:
    needed = affiliation.has_article or re.search("^United |Republic$|lands$", affiliation.name)
    return f"the {affiliation.name}" if needed else affiliation.name


def _as_modifier(affiliation: Affiliation) -> str:
    """Returns an affiliation's form before a role: "French", or the texts' own, such as "US"."""
    place = lexicon.places().get(tokenize(affiliation.name))
    if place and affiliation.written == affiliation.name:
        return place.before_role
    return affiliation.written
