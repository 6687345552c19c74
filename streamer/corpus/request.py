"""Defines the `info` request, which asks what the stores hold, and the `forget` request."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from streamer.records import Record, Request
from streamer.settings import Model
from streamer.signatures.recipe import Recipe
from streamer.text.limits import MAX_PHRASE_CHARACTERS


class InfoRequest(Request):
    """Says what the store, or each store of the cluster, holds."""

    op: Literal["info"] = "info"


class Holdings(Record):
    sentences: int
    tokens: int
    accumulators: int
    parsed_tokens: int
    retained_tokens: int = Field(description="Less than `tokens` once retention drops text.")
    segments: int
    bytes: int


class StoreInfo(Holdings):
    id: str
    url: str | None = None
    lag: dict[str, int] = Field(
        default={}, description="Messages not yet counted, by assigned `topic/partition`."
    )
    lacking_messages: int = Field(
        default=0, description="Messages that another replica counted, and its cluster never will."
    )


class SourceInfo(Record):
    name: str | None = Field(description="Null for the text that has no source.")
    sentences: int
    tokens: int
    earliest: datetime
    latest: datetime


class InfoResult(Holdings):
    """Describes each store, and gives the totals of their holdings.

    A view narrows the totals of sentences and tokens, the span of time and the sources.
    """

    earliest: datetime | None = Field(description="The time of the earliest retained text.")
    latest: datetime | None
    source_count: int
    sources: list[SourceInfo] = Field(description="The 1,000 with the most tokens, largest first.")
    format: int
    recipe: Recipe
    models: list[Model]
    stores: list[StoreInfo]


class ForgetRequest(Request):
    """Removes for good the texts that are in the view and contain the phrase. Give one or both."""

    op: Literal["forget"] = "forget"
    containing: str | None = Field(
        default=None, max_length=MAX_PHRASE_CHARACTERS, description="Whole tokens, in any case."
    )
    dry_run: bool = Field(default=False, description="Only say how much would be removed.")


class ForgetResult(Record):
    texts: int
    sentences: int
    tokens: int
    dry_run: bool
    expired_tokens: int = Field(
        description="Retention has dropped this many, which stay in frequent phrases' sums."
    )
