"""Rewrites mentions of people: to mend a translation, and to introduce each once in a summary."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from streamer.repair.ballot import ballot_of
from streamer.repair.cleaning import capitalize
from streamer.repair.documents import Witness
from streamer.repair.facts import ranks
from streamer.repair.meaning import keeps_meaning
from streamer.repair.people.coreference import Sighting
from streamer.repair.people.generation import Profile
from streamer.repair.people.mentions import Mention
from streamer.repair.people.names import Name
from streamer.repair.phrases.options import PhraseOption
from streamer.repair.quotations import is_quoted
from streamer.repair.rewriting import Replacement, alternatives
from streamer.repair.versions import Draft
from streamer.text.parsed import Span
from streamer.text.tokens import tokenize


class References:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._in_row: dict[tuple[Witness, int], list[tuple[Sighting, Profile]]] = defaultdict(list)
        for profile in profiles:
            for sighting in profile.sightings:
                self._in_row[sighting.witness, sighting.row].append((sighting, profile))
        for found in self._in_row.values():
            found.sort(key=lambda each: each[0].mention.span)
        self._surnames = Counter(Name.of(each.person.surname).last for each in profiles)

    def mend(self, draft: Draft, row: int) -> Iterator[Replacement]:
        """Regenerates a description that no other translation shares, and respells names."""
        for sighting, profile in self._in_row[draft.own.witness, row]:
            mention, person = sighting.mention, profile.person
            parallel = [
                (version, other.mention)
                for version in draft.translations
                for other, same in self._in_row[version.witness, row]
                if same is profile and (other is sighting or version is not draft.own)
            ]
            if _is_garbled(mention, profile, [other for _, other in parallel]):
                options = [PhraseOption(version, other.span) for version, other in parallel]
                whole = _replacement(mention, mention.span, person.reference, options)
                own = PhraseOption(draft.own, mention.span)
                kept = keeps_meaning(own, tokenize(whole.text), draft.translated_forms)
                if kept and _is_backed(draft, whole):
                    yield whole
            if name := _respelled(mention, profile):
                options = [PhraseOption(version, other.name_span) for version, other in parallel]
                votes = Counter(option.text for option in options)
                uses = Counter(each.mention.name for each in profile.sightings)
                if (votes[name], uses[name]) > (votes[mention.name], uses[mention.name]):
                    yield _replacement(mention, mention.name_span, name, options)

    def present(self, witness: Witness, row: int, known: set[Profile]) -> Iterator[Replacement]:
        """Yields a full reference for each person not yet in `known`, and a surname for the rest.

        It adds each person that it introduces to `known`.
        """
        for sighting, profile in self._in_row[witness, row]:
            mention, person = sighting.mention, profile.person
            if is_quoted(mention.sentence, mention.span) or _is_given_name(sighting, profile):
                continue
            if mention.is_a_label:
                continue
            if len(sighting.name.words) == 1 and not _has_role_of(mention, profile):
                continue  # "President Clinton" may not be Senator Clinton.
            if _shares_a_surname(mention):
                known.add(profile)
                continue
            whole = mention.stands_alone and _has_role_of(mention, profile)
            if profile not in known:
                text = profile.introduction if whole and not _says_more(mention, profile) else None
                name = person.name
            else:
                shared = self._surnames[Name.of(person.surname).last] > 1
                name = person.name if shared else person.surname
                text = name if whole else None
            known.add(profile)
            span = mention.span if text else mention.name_span
            if tokenize(wanted := text or name) == mention.sentence.forms_in(span):
                wanted = mention.sentence.written(span)
            yield _replacement(mention, span, wanted)


def _replacement(
    mention: Mention, span: Span, text: str, options: Sequence[PhraseOption] = ()
) -> Replacement:
    opens = mention.sentence.opens_with(span)
    return Replacement("person", span, capitalize(text) if opens else text, alternatives(options))


def _is_backed(draft: Draft, replacement: Replacement) -> bool:
    """Whether a replacement raises the sentence's agreement with all its versions."""
    ballot, forms = ballot_of(frozenset(draft.translations)), draft.own.sentence.forms
    after = ballot.agreement_after(forms, replacement.span, tokenize(replacement.text))
    return after > ballot.agreement(forms)


def _has_role_of(mention: Mention, profile: Profile) -> bool:
    """Whether a mention gives the person's main role, or no role at all."""
    own = mention.description
    return own is None or (
        own.head == profile.head and ranks(own.role) == ranks(profile.person.role or "")
    )


def _is_given_name(sighting: Sighting, profile: Profile) -> bool:
    """Whether a mention is a given name alone, which is too unsure to replace with a surname."""
    words = sighting.name.words
    return len(words) == 1 and not sighting.name.is_like(Name.of(profile.person.surname))


def _shares_a_surname(mention: Mention) -> bool:
    """Whether a mention is either half of a pair such as "Kate and Gerry McCann"."""
    sentence, (start, end) = mention.sentence, mention.span

    def is_proper(index: int) -> bool:
        return sentence.tag(index) == "NNP"

    if end - start == 1:
        return sentence.form(end) == "and" and is_proper(end + 1) and is_proper(end + 2)
    return sentence.form(start - 1) == "and" and is_proper(start - 2) and not is_proper(start - 3)


def _says_more(mention: Mention, profile: Profile) -> bool:
    """Whether the generated reference would lose a title that the mention has."""
    return mention.honorific is not None and not profile.person.role


def _is_garbled(mention: Mention, profile: Profile, parallel: list[Mention]) -> bool:
    """Whether most translations describe the person here, but no other does so in these words."""
    person = profile.person
    if not (mention.description and mention.stands_alone) or person.reference == person.name:
        return False
    wordings = [each.sentence.forms_in(each.span) for each in parallel if each.description]
    own = mention.sentence.forms_in(mention.span)
    return (
        wordings.count(own) == 1 < len(wordings)
        and tokenize(person.reference) not in (own, own[own[0] == "the" :])
        and 2 * sum(bool(each.description) and _has_role_of(each, profile) for each in parallel)
        > len(parallel)
    )


def _respelled(mention: Mention, profile: Profile) -> str | None:
    """Returns the usual spelling of the full name or the surname, if the mention has another."""
    own, person = Name.of(mention.name), profile.person
    if set(own.words) <= set(Name.of(person.name).words) or own.matches(Name.of(person.name)):
        return None
    usual = person.name if len(own.words) > len(Name.of(person.surname).words) else person.surname
    loses_a_name = len(Name.of(usual).words) == 1 < len(own.words)
    return usual if own.is_like(Name.of(usual)) and not loses_a_name else None
