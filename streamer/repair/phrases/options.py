"""Gathers, for each phrase of a sentence, the other ways that the input says it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from streamer.repair.phrases.alignment import align, corefer_across_documents
from streamer.repair.phrases.chunking import noun_phrases
from streamer.repair.phrases.differences import differences
from streamer.repair.versions import Draft, Version
from streamer.text.parsed import Span
from streamer.text.tokens import Phrase

Scored = dict[Phrase, float]
"""This maps each distinct wording of a choice to its score."""


@dataclass(frozen=True)
class PhraseOption:
    """Holds one way to word a phrase, as a span of one version of the sentence."""

    version: Version
    span: Span

    @cached_property
    def words(self) -> Phrase:
        return self.version.sentence.forms_in(self.span)

    @property
    def text(self) -> str:
        return self.version.sentence.written(self.span)

    @property
    def neighbors(self) -> tuple[str, str]:
        return self.version.sentence.neighbors(self.span)


@dataclass(frozen=True)
class Choice:
    """Holds wordings of the same thing. The first belongs to the sentence under repair."""

    kind: Literal["noun_phrase", "wording"]
    options: list[PhraseOption]
    voters: frozenset[Version]
    """These are all versions of the sentence, whether or not they gave an option."""

    @property
    def own(self) -> PhraseOption:
        return self.options[0]

    @cached_property
    def voter_forms(self) -> list[Phrase]:
        return sorted(each.sentence.forms for each in self.voters)

    def backers(self, option: PhraseOption) -> list[Version]:
        return [each.version for each in self.options if each.words == option.words]

    def sentence_with(self, option: PhraseOption) -> Phrase:
        forms, (start, end) = self.own.version.sentence.forms, self.own.span
        return forms[:start] + option.words + forms[end:]

    def with_all_who_agree(self) -> list[PhraseOption]:
        """Lists the options, and one for each other voter that words this place the same."""
        own, listed = self.own, list(self.options)
        for voter in self.voters - {each.version for each in listed}:
            spans = (Span(at.start, at.stop) for at in voter.sentence.find([own.words]))
            same = (PhraseOption(voter, span) for span in spans)
            listed += [each for each in same if each.neighbors == own.neighbors][:1]
        return listed


def noun_phrase_choices(draft: Draft) -> list[Choice]:
    """Gives each noun phrase those that corefer with it in other translations and documents."""
    own, sentence, voters = draft.own, draft.own.sentence, frozenset(draft.voters)
    links = [(each, align(sentence, each.sentence)) for each in draft.parallel]
    links += [(each, corefer_across_documents(sentence, each.sentence)) for each in draft.similar]
    found = {
        span: [PhraseOption(each, to[span]) for each, to in links if span in to]
        for span in noun_phrases(sentence)
    }
    return [
        Choice("noun_phrase", [PhraseOption(own, span), *others], voters)
        for span, others in found.items()
        if any(each.words != sentence.forms_in(span) for each in others)
    ]


def wording_choices(draft: Draft) -> list[Choice]:
    """Gives each place where another translation differs the words that the others have there."""
    own, voters = draft.own, frozenset(draft.voters)
    found: dict[Span, list[PhraseOption]] = defaultdict(list)
    for version in draft.parallel:
        for span, other in differences(own.sentence, version.sentence):
            found[span].append(PhraseOption(version, other))
    return [Choice("wording", [PhraseOption(own, at), *found[at]], voters) for at in sorted(found)]
