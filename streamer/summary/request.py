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
    support: int = Field(description="How many documents have a sentence in its cluster.")
    compressed: bool


class SummarizeResult(Record):
    text: str
    words: int
    sentences: list[SummarySentence] = Field(description="Largest cluster first.")
    people: list[Person] = Field(description="Most mentioned first.")
    warnings: list[str] = Field(description="Input that was left out, and why.")
