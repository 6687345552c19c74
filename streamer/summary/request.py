"""Defines the `summarize` request and its result."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from streamer.records import Record, Request, parsed_as
from streamer.repair.request import Person, Translations


class TranslatedDocument(Record):
    translations: Translations = Field(description="Each translation's sentences, by its name.")


ConflictKind = Literal["fact", "number", "name"]
Report = str | TranslatedDocument | Translations


class SummarizeRequest(Request):
    """Summarises several reports of one event."""

    op: Literal["summarize"] = "summarize"
    documents: Annotated[Sequence[Report], parsed_as(list[Report])] = Field(
        kw_only=False,
        description="Reports of one event: each a text, or sentence-parallel translations by name.",
    )
    max_words: int = Field(
        default=100, ge=1, description="The most words that the summary may have."
    )


class SentenceOrigin(Record):
    document: int = Field(description="An index into the request's `documents`.")
    translation: str | None = Field(description="The translation's name. Null for a plain text.")
    sentence: int = Field(description="The sentence's index in that document.")
    text: str = Field(description="The sentence before repair and compression.")


class SummarySentence(Record):
    text: str = Field(description="The sentence as it stands in the summary.")
    source: SentenceOrigin = Field(description="Where it was taken from.")
    support: int = Field(description="How many documents state its main point, its own included.")
    documents: list[int] = Field(description="Those documents, as indices into the request's.")
    compressed: bool = Field(description="Whether it was shortened to fit.")


class Side(Record):
    """One version of a disputed point, with the documents that give it."""

    text: str = Field(description="A sentence that gives this version.")
    documents: list[int] = Field(description="Indices into the request's `documents`.")
    sources: list[SentenceOrigin] = Field(description="Where each of those documents says so.")


class Disagreement(Record):
    """A point on which the documents conflict."""

    kind: ConflictKind = Field(description="What differs. A date counts as a number.")
    sides: list[Side] = Field(description="The side with the most documents comes first.")
    majority: bool = Field(
        description="Whether the first side has more documents than all the others together. "
        "If so, the summary gives only its version. If not, it gives every version or none."
    )


class SummarizeResult(Record):
    text: str = Field(description="The summary.")
    words: int = Field(description="Its length in words.")
    sentences: list[SummarySentence] = Field(description="Its sentences, in order.")
    disagreements: list[Disagreement] = Field(description="The points on which documents conflict.")
    people: list[Person] = Field(description="The people named, most mentioned first.")
    warnings: list[str] = Field(description="Input that was left out, and why.")
