"""Gathers, for each noun phrase of a sentence, the other ways that the input says it."""

from dataclasses import dataclass

from streamer.repair.content_words import content_stems
from streamer.repair.phrases.alignment import align, corefer_across_documents
from streamer.repair.phrases.chunking import noun_phrases
from streamer.repair.versions import Draft, Version
from streamer.text.parsed import Span
from streamer.text.tokens import Phrase


@dataclass(frozen=True)
class PhraseOption:
    """Holds one way to word a phrase, as a span of one version of the sentence."""

    version: Version
    span: Span

    @property
    def words(self) -> Phrase:
        return self.version.sentence.forms_in(self.span)

    @property
    def text(self) -> str:
        return self.version.sentence.written(self.span)

    @property
    def neighbors(self) -> tuple[str, str]:
        return self.version.sentence.neighbors(self.span)

    @property
    def content(self) -> set[str]:
        return content_stems(self.version.sentence, self.span)


@dataclass(frozen=True)
class Choice:
    """Holds noun phrases that mean the same. The first belongs to the sentence under repair."""

    options: list[PhraseOption]
    voters: list[Version]
    """These are all versions of the sentence, whether or not they gave an option."""

    @property
    def own(self) -> PhraseOption:
        return self.options[0]

    def backers(self, option: PhraseOption) -> list[Version]:
        return [each.version for each in self.options if each.words == option.words]


def choices_in(draft: Draft) -> list[Choice]:
    own, sentence = draft.own, draft.own.sentence
    links = [(each, align(sentence, each.sentence)) for each in draft.parallel]
    links += [(each, corefer_across_documents(sentence, each.sentence)) for each in draft.similar]
    choices = [
        [
            PhraseOption(own, span),
            *(PhraseOption(each, to[span]) for each, to in links if span in to),
        ]
        for span in noun_phrases(sentence)
    ]
    return [Choice(each, [*draft.translations, *draft.similar]) for each in choices if each[1:]]
