"""Defines the `phrase`, `similarity` and `neighbors` requests, and their results."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from streamer.records import ModelName, Period, Place, Record, Request, Scores, SharedContext
from streamer.settings import Model
from streamer.text.limits import MAX_NEIGHBORS, MAX_PHRASE_CHARACTERS

Text = Annotated[str, Field(max_length=MAX_PHRASE_CHARACTERS)]


class PhraseRequest(Request):
    """Looks up a phrase's count, signature, contexts and example sentences."""

    op: Literal["phrase"] = "phrase"
    phrase: Text = Field(kw_only=False, description="1 to 12 tokens.")
    timeline: Period | None = Field(default=None, description="Also count it in each such period.")


class PeriodCount(Record):
    start: datetime
    count: int
    tokens: int = Field(description="Of all the period's text, to turn the count into a rate.")


class Context(Record):
    side: Place
    word: str = Field(description="Empty for a sentence's edge.")
    count: int = Field(description="Estimated from a sample past 65,536 in a segment.")


class PhraseResult(Record):
    phrase: str = Field(description="As normalised.")
    count: int
    signature: str | None = Field(description="The n-gram bits in hex; null if never seen.")
    syntax_signature: str | None
    contexts: list[Context] = Field(description="The commonest adjacent words on each side.")
    examples: list[str] = Field(description="Sentences, as normalised.")
    timeline: list[PeriodCount] | None = Field(
        default=None, description="Each period that has any text, in order, if asked for."
    )


class SimilarityRequest(Request):
    """Scores how alike two phrases are."""

    op: Literal["similarity"] = "similarity"
    a: Text = Field(kw_only=False, description="1 to 100 tokens, as is `b`.")
    b: Text = Field(kw_only=False)
    model: ModelName | None = Field(default=None, description="Default: `blend`.")
    explain: bool = Field(default=False, description="List the contexts that the two share.")


class SimilarityResult(Record):
    a: str = Field(description="As normalised.")
    b: str
    model: Model
    score: float | None
    scores: Scores
    counts: tuple[int, int]
    composed: tuple[bool, bool] = Field(
        description="True for a phrase never seen whole, whose score comes from its parts."
    )
    unknown: list[str] = Field(description="The words of either that the stream has not seen.")
    shared_contexts: list[SharedContext] | None


class NeighborsRequest(Request):
    """Lists the phrases that are most like this one."""

    op: Literal["neighbors"] = "neighbors"
    phrase: Text = Field(kw_only=False, description="1 to 12 tokens.")
    k: int = Field(default=10, ge=1, le=MAX_NEIGHBORS)
    model: ModelName | None = Field(default=None, description="Default: `blend`.")
    min_count: int = Field(default=1, ge=1, description="Raises the index's own count floor.")
    unfiltered: bool = Field(
        default=False, description="Also list extensions, fragments and padded phrases."
    )


class Neighbor(Record):
    phrase: str
    score: float
    count: int


class NeighborsResult(Record):
    phrase: str = Field(description="As normalised.")
    model: Model
    count: int
    composed: bool = Field(description="True if it was never seen, and is composed of its words.")
    min_count: int = Field(description="The count floor that was applied.")
    neighbors: list[Neighbor]
