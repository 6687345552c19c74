"""Decides which mentions are of one person.

Names that match are linked. So are names that sound alike, when the translations put them in
the same sentence or describe them in the same way, unless the texts use both side by side.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from streamer.repair.documents import Document, Witness
from streamer.repair.people.mentions import Mention, find_mentions
from streamer.repair.people.names import Name
from streamer.repair.people.tagging import Tag, known_names

_UNLIKE = 0.3
_NEARLY_IDENTICAL = 0.8
# A name is compared only with this many of those that share a clue, which keeps the cost linear.
_MOST_RIVALS = 20
_SEXES = {"mr": "m", "sir": "m", "lord": "m"} | dict.fromkeys(
    ["mrs", "ms", "miss", "dame", "lady", "madam"], "f"
)


@dataclass(frozen=True, eq=False)
class Sighting:
    """Holds a mention of a person, with the translation and the sentence that it is in."""

    mention: Mention
    witness: Witness
    row: int

    @cached_property
    def name(self) -> Name:
        return Name.of(self.mention.name)

    @property
    def place(self) -> tuple[int, int]:
        return self.witness.document, self.row


@dataclass(eq=False)
class _NameGroup:
    """Holds the sightings of one form of a name, with links to that person's other forms."""

    name: Name
    sightings: list[Sighting]
    linked: list["_NameGroup"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.linked.append(self)
        descriptions = [each.mention.description for each in self.sightings]
        described = [each for each in descriptions if each]
        self.witnesses = {each.witness for each in self.sightings}
        self.first_rows = {each.witness: each.row for each in reversed(self.sightings)}
        self.places = {each.place for each in self.sightings}
        self.sexes = {_SEXES.get(each.mention.honorific or "") for each in self.sightings} - {None}
        self.roles = {each.head for each in described}
        self.countries = {
            first.name
            for each in described
            for first in each.affiliations[:1]
            if first.kind is Tag.COUNTRY
        }
        self.posts = {
            (each.head, each.temporal, frozenset(other.key for other in each.affiliations))
            for each in described
            if each.affiliations
        }


def find_sightings(documents: Sequence[Document]) -> list[Sighting]:
    names = known_names(sentence for document in documents for sentence in document.sentences())
    return [
        Sighting(mention, Witness(number, translation), index)
        for number, document in enumerate(documents)
        for index, row in enumerate(document.rows)
        for translation, sentence in row.items()
        for mention in find_mentions(sentence, names)
    ]


def corefer(sightings: Iterable[Sighting]) -> list[list[Sighting]]:
    """Groups the sightings by person, and leaves out a surname that could be two people's."""
    groups = _groups(sightings)
    _link_all([group for group in groups if len(group.name.words) > 1])
    owners = defaultdict(list)
    for group in groups:
        if len(words := group.name.words) > 1:
            # A garbled sentence can run two names together; only the usual form has a say.
            usual = max(group.linked, key=lambda each: len(each.sightings)).name.words
            for end in {words[0], words[-1]}:
                if any(Name((end,)).is_like(Name((word,))) for word in usual):
                    owners[end].append(group)
    unclaimed, disputed = set(), {}
    for group in groups:
        if len(group.name.words) == 1:
            claims = _claims(group, owners[group.name.last][:_MOST_RIVALS])
            if len(claims) == 1:
                _link(claims[0], group)
            elif claims:
                disputed[group] = claims
            else:
                unclaimed.add(group)
    settled = [group for group in groups if group not in disputed]
    _link_all(settled, only=unclaimed)
    people: dict[_NameGroup, list[Sighting]] = defaultdict(list)
    for group in settled:
        people[group.linked[0]] += group.sightings
    for group, claims in disputed.items():
        for sighting in group.sightings:
            if len(named := [each for each in claims if _named_before(sighting, each)]) == 1:
                people[named[0].linked[0]].append(sighting)
    return list(people.values())


def _named_before(sighting: Sighting, person: _NameGroup) -> bool:
    """Whether the person's full name has appeared by this sentence of the same translation."""
    full = (group for group in person.linked if len(group.name.words) > 1)
    return any(each.first_rows.get(sighting.witness, math.inf) <= sighting.row for each in full)


def _groups(sightings: Iterable[Sighting]) -> list[_NameGroup]:
    """Groups the sightings by the form of the name, the commonest first.

    A lone surname is also split by its title, since it may belong to several people.
    """
    by_form: dict[tuple[Name, str], list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        mention, title = sighting.mention, ""
        if len(sighting.name.words) == 1:
            title = mention.description.head if mention.description else mention.honorific or ""
        by_form[sighting.name, title].append(sighting)
    ranked = sorted(by_form, key=lambda form: (-len(by_form[form]), form[0].words, form[1]))
    return [_NameGroup(form[0], by_form[form]) for form in ranked]


def _claims(short: _NameGroup, owners: list[_NameGroup]) -> list[_NameGroup]:
    """Finds the people whom a one-word name may stand for, and returns one group for each."""
    possible = [owner for owner in owners if not any(_clash(short, g) for g in owner.linked)]
    # "Mrs Smith" is often the wife of the Smith who was named.
    if any(each.mention.honorific == "mrs" for each in short.sightings):
        possible = [owner for owner in possible if any("f" in g.sexes for g in owner.linked)]
    same_role = [owner for owner in possible if any(short.roles & g.roles for g in owner.linked)]
    return list({id(owner.linked): owner for owner in same_role or possible}.values())


def _link_all(groups: list[_NameGroup], only: set[_NameGroup] | None = None) -> None:
    """Links the groups that name the same person.

    With `only`, it links just those groups, each to the first person that fits.
    """
    by_clue: dict[Hashable, list[_NameGroup]] = defaultdict(list)
    for group in groups:
        for clue in _clues(group):
            if len(by_clue[clue]) < _MOST_RIVALS:
                by_clue[clue].append(group)
    rank = {group: position for position, group in enumerate(groups)}
    for group in groups:
        if only is not None and group not in only:
            continue
        rivals = {rival for clue in _clues(group) for rival in by_clue[clue]}
        for rival in sorted(rivals, key=rank.__getitem__):
            if rival.linked is group.linked or not _corefer(group, rival):
                continue
            if only is not None and _has_full_name(group) and _has_full_name(rival):
                continue
            if not any(_clash(one, other) for one in group.linked for other in rival.linked):
                _link(rival, group)


def _clues(group: _NameGroup) -> Iterator[Hashable]:
    """Yields the keys under which to look for other forms of the same name."""
    yield group.name.consonants
    yield frozenset(group.name.words)
    yield "".join(group.name.words)
    yield from group.places
    yield from group.posts


def _has_full_name(group: _NameGroup) -> bool:
    return any(len(each.name.words) > 1 for each in group.linked)


def _link(one: _NameGroup, other: _NameGroup) -> None:
    joining = other.linked
    one.linked.extend(joining)
    for group in joining:
        group.linked = one.linked


def _corefer(one: _NameGroup, other: _NameGroup) -> bool:
    sizes = len(one.name.words), len(other.name.words)
    if min(sizes) == 1 < max(sizes) and one.name.last == other.name.last:
        return False  # `_claims` has already refused to give this surname to this person.
    if one.name.matches(other.name):
        return True
    parallel = 2 * len(one.places & other.places) >= min(len(one.places), len(other.places))
    if one.name.is_part_of(other.name) or other.name.is_part_of(one.name):
        return min(sizes) > 1
    a, b = one.name, other.name
    if parallel:
        return a.is_like(b)
    if a.has_other_given_name(b):
        return False
    if one.posts & other.posts:
        return a.is_like(b) and a.has_consonants_of(b)
    likeness = a.likeness(b)
    same_start = min(sizes) > 1 and a.words[0] == b.words[0] and a.consonants == b.consonants
    return likeness == 1 or (same_start and likeness >= _NEARLY_IDENTICAL)


def _clash(one: _NameGroup, other: _NameGroup) -> bool:
    """Whether the evidence shows that two groups name different people."""
    if _conflict(one.sexes, other.sexes):
        return True
    if _conflict(one.countries, other.countries):
        return not _written_apart(one, other) or not one.places & other.places
    a, b = one.name, other.name
    if min(len(a.words), len(b.words)) == 1:
        if {*a.words} & {*b.words}:
            return _conflict(one.roles, other.roles) and not _written_apart(one, other)
        return a.likeness(b) < 1 and _side_by_side(one, other)
    if a.matches(b) or a.is_part_of(b) or b.is_part_of(a):
        return False
    return a.suffix != b.suffix or a.likeness(b) < _UNLIKE or _distinct_names(one, other)


def _conflict(one: Set[Hashable], other: Set[Hashable]) -> bool:
    """Whether two sets both have members, but none in common."""
    return bool(one and other) and one.isdisjoint(other)


def _distinct_names(one: _NameGroup, other: _NameGroup) -> bool:
    """Whether two full names that do not match are too distinct to be spellings of one name."""
    if one.name.last == other.name.last and not one.name.is_like(other.name):
        return True
    return _side_by_side(one, other)


def _written_apart(one: _NameGroup, other: _NameGroup) -> bool:
    return not one.witnesses & other.witnesses


def _side_by_side(one: _NameGroup, other: _NameGroup) -> bool:
    """Whether most translations of a document use both names. One alone may be inconsistent."""
    both = Counter(witness.document for witness in one.witnesses & other.witnesses)
    either = Counter(witness.document for witness in one.witnesses | other.witnesses)
    return any(2 * count > either[document] for document, count in both.items())
