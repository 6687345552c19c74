"""Defines the `paraphrases` request, which lists a term's other names in the stream."""

from enum import StrEnum
from typing import Literal

from pydantic import Field

from streamer.records import Record, Request
from streamer.text.limits import MAX_NEIGHBORS, MAX_PHRASE_CHARACTERS


class ParaphraseKind(StrEnum):
    ABBREVIATION = "abbreviation"
    SPELLING = "spelling"
    SYNONYM = "synonym"


class ParaphrasesRequest(Request):
    """Lists the abbreviations, spellings and synonyms that the stream supports for a term."""

    op: Literal["paraphrases"] = "paraphrases"
    phrase: str = Field(
        kw_only=False,
        max_length=MAX_PHRASE_CHARACTERS,
        description="The term, of 1 to 12 tokens.",
        examples=["International Monetary Fund"],
    )
    k: int = Field(default=10, ge=1, le=MAX_NEIGHBORS, description="List at most this many.")


class FoundParaphrase(Record):
    phrase: str = Field(description="The paraphrase, with its usual capitals.")
    score: float = Field(description="The probability that it means what the term does.")
    count: int = Field(description="How often it occurs.")
    kind: ParaphraseKind = Field(
        description="It is `abbreviation` if either of the two abbreviates the other."
    )
    examples: list[str] = Field(
        description="Up to three sentences that use it, a definition first."
    )


class ParaphrasesResult(Record):
    phrase: str = Field(description="The term that was looked up.")
    count: int = Field(description="How often it occurs.")
    paraphrases: list[FoundParaphrase] = Field(description="The likeliest first. Often empty.")
