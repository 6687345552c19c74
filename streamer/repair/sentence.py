"""What repair keeps of a parse: words, tags, links, entities and noun phrases."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc

from streamer.text.parser import forms
from streamer.text.tokens import Phrase, is_word, locate_tokens

FINITE_VERB_TAGS = {"VBD", "VBP", "VBZ", "MD"}
LINKING_TAGS = {"DT", "IN", "TO"}
"""Articles and prepositions, which come and go with the wording."""

_STEM_LENGTH = 5
_PRONOUN_TAGS = {"PRP", "WP", "WDT", "DT", "EX"}


class Span(NamedTuple):
    """Tokens `start` up to, but without, `end`."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end

    @property
    def indices(self) -> range:
        return range(self.start, self.end)


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    forms: Phrase
    tags: tuple[str, ...]
    heads: tuple[int, ...]
    links: tuple[str, ...]
    entities: dict[Span, str]
    chunks: tuple[Span, ...]

    @classmethod
    def of(cls, text: str, doc: Doc) -> Self:
        tokens = locate_tokens(text)
        return cls(
            text=text,
            starts=tuple(token.start for token in tokens),
            ends=tuple(token.end for token in tokens),
            forms=forms(doc),
            tags=tuple(token.tag_ for token in doc),
            heads=tuple(token.head.i for token in doc),
            links=tuple(token.dep_ for token in doc),
            entities={Span(each.start, each.end): each.label_ for each in doc.ents},
            chunks=_noun_phrases(doc),
        )

    @cached_property
    def stems(self) -> Phrase:
        return tuple(map(stem, self.forms))

    def written(self, span: Span) -> str:
        return self.text[self.starts[span.start] : self.ends[span.end - 1]]

    def words(self, span: Span) -> Phrase:
        return self.forms[span.start : span.end]

    def form(self, index: int) -> str:
        """Empty outside the sentence."""
        return self.forms[index] if 0 <= index < len(self.forms) else ""

    def tag(self, index: int) -> str:
        """Empty outside the sentence."""
        return self.tags[index] if 0 <= index < len(self.tags) else ""

    def neighbors(self, span: Span) -> tuple[str, str]:
        return self.form(span.start - 1), self.form(span.end)

    def content(self, span: Span) -> set[str]:
        """The stems of its content words."""
        return {self.stems[index] for index in span.indices if is_content(self.forms[index])}

    def is_capitalized(self, index: int) -> bool:
        return self.text[self.starts[index] : self.ends[index]][:1].isupper()

    def opens_with(self, span: Span) -> bool:
        """Whether no word comes before the span."""
        return not any(map(is_word, self.forms[: span.start]))

    def is_quoted(self, span: Span) -> bool:
        """A quotation that began in an earlier sentence shows only by its closing mark."""
        marks = [index for index, form in enumerate(self.forms) if form == '"']
        inherited = bool(marks) and self._closes(marks[0])
        return (sum(index < span.start for index in marks) + inherited) % 2 == 1

    def _closes(self, mark: int) -> bool:
        before, after = self.text[: self.starts[mark]][-1:], self.text[self.ends[mark] :][:1]
        return bool(before.strip()) and not after.isalnum()


def is_content(form: str) -> bool:
    return form not in STOP_WORDS and is_word(form)


@lru_cache(maxsize=1 << 16)
def stem(form: str) -> str:
    """Crude, but it joins "Algeria" to "Algerian", which a lemma does not."""
    if not form.isalpha():
        return form
    return fold(form).removesuffix("s")[:_STEM_LENGTH] or form


def fold(text: str) -> str:
    """Lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _noun_phrases(doc: Doc) -> tuple[Span, ...]:
    """Base noun phrases other than pronouns, with each "NP of NP" joined into one."""
    phrases: list[Span] = []
    for chunk in doc.noun_chunks:
        start, end = chunk.start, chunk.end
        while start < end and doc[start].is_punct:
            start += 1
        if start == end or chunk.root.tag_ in _PRONOUN_TAGS:
            continue
        if phrases and phrases[-1].end == start - 1 and doc[start - 1].lower_ == "of":
            start = phrases.pop().start
        phrases.append(Span(start, end))
    return tuple(phrases)
