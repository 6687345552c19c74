"""Gathers, for each noun phrase of a sentence, the other ways that the input says it."""

from dataclasses import dataclass

from streamer.repair.documents import Witness
from streamer.repair.phrases.alignment import align, corefer_across_documents
from streamer.repair.sentence import Sentence, Span
from streamer.text.tokens import Phrase


@dataclass(frozen=True)
class Version:
    """One source's wording of a sentence."""

    witness: Witness
    sentence: Sentence
    trust: float
    """The source's weight in a vote; those of one document's translations add up to 1."""


@dataclass(frozen=True)
class Option:
    version: Version
    span: Span

    @property
    def words(self) -> Phrase:
        return self.version.sentence.words(self.span)

    @property
    def text(self) -> str:
        return self.version.sentence.written(self.span)


@dataclass(frozen=True)
class Choice:
    """Coreferring noun phrases. The first is that of the sentence under repair."""

    options: list[Option]
    voters: list[Version]
    """All versions of the sentence, whether or not they gave an option."""

    def backers(self, option: Option) -> list[Version]:
        return [each.version for each in self.options if each.words == option.words]


@dataclass(frozen=True)
class Draft:
    """A sentence to repair, and what the rest of the input has in its place."""

    own: Version
    parallel: list[Version]
    """The other translations of the same sentence."""
    similar: list[Version]
    """Sentences of other documents in its cluster."""

    @property
    def translations(self) -> list[Version]:
        return [self.own, *self.parallel]

    def choices(self) -> list[Choice]:
        sentence = self.own.sentence
        links = [(each, align(sentence, each.sentence)) for each in self.parallel]
        links += [
            (each, corefer_across_documents(sentence, each.sentence)) for each in self.similar
        ]
        choices = [
            [Option(self.own, span), *(Option(each, to[span]) for each, to in links if span in to)]
            for span in sentence.chunks
        ]
        return [Choice(each, [*self.translations, *self.similar]) for each in choices if each[1:]]
