"""Defines the `info` request, which asks what a store or each store of a cluster holds."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from streamer.records import Record, Request
from streamer.settings import Model
from streamer.signatures.recipe import Recipe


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
