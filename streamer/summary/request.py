"""Defines the `summarize` request and its result."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from streamer.records import Record, Request, parsed_as
from streamer.repair.request import Person, Translations


class TranslatedDocument(Record):
    translations: Translations


Report = str | TranslatedDocument | Translations


class SummarizeRequest(Request):
    """Summarises several reports of one event."""

    op: Literal["summarize"] = "summarize"
    documents: Annotated[Sequence[Report], parsed_as(list[Report])] = Field(
        kw_only=False,
        description="Reports of one event: each a text, or sentence-parallel translations by name.",
    )
    max_words: int = Field(default=100, ge=1, description="The most words, without punctuation.")


class SentenceOrigin(Record):
    document: int = Field(description="An index into the request's `documents`.")
    translation: str | None = Field(description="Null for a plain text.")
    sentence: int = Field(description="The sentence's index in that document.")
    text: str = Field(description="The sentence before repair and compression.")


class SummarySentence(Record):
    text: str
    source: SentenceOrigin
    support: int = Field(description="How many documents say what the sentence says.")
    documents: list[int] = Field(description="Those documents, as indices into the request's.")
    compressed: bool


class Side(Record):
    """One version of a disputed point, with the documents that give it."""

    text: str = Field(description="A sentence that gives this version.")
    documents: list[int] = Field(description="Indices into the request's `documents`.")
    sources: list[SentenceOrigin] = Field(description="Where each of those documents says so.")


class Disagreement(Record):
    """A point on which the documents conflict."""

    kind: Literal["fact", "number", "name"]
    sides: list[Side] = Field(description="The side with the most documents comes first.")
    majority: bool = Field(
        description="Whether the first side has more documents than all the others together. "
        "If so, the summary gives only its version. If not, it gives every version or none."
    )


class SummarizeResult(Record):
    text: str
    words: int
    sentences: list[SummarySentence] = Field(description="In the order of `text`.")
    disagreements: list[Disagreement] = Field(description="The points on which documents conflict.")
    people: list[Person] = Field(description="Most mentioned first.")
    warnings: list[str] = Field(description="Input that was left out, and why.")
