"""Defines the `info` request, which asks what the stores hold, and the `forget` request."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from streamer.records import Record, Request, View
from streamer.settings import Model
from streamer.signatures.recipe import Recipe
from streamer.text.limits import MAX_PHRASE_CHARACTERS


class InfoRequest(Request):
    """Says what the store, or each store of the cluster, holds."""

    op: Literal["info"] = "info"


class Holdings(Record):
    sentences: int = Field(description="How many sentences were counted.")
    tokens: int = Field(description="How many words and punctuation marks were counted.")
    accumulators: int = Field(
        description="How many phrases are frequent enough to have running sums."
    )
    parsed_tokens: int = Field(description="How many tokens the syntax model has learned from.")
    retained_tokens: int = Field(description="Less than `tokens` once retention drops text.")
    segments: int = Field(description="How many files hold the text.")
    bytes: int = Field(description="The size on disk.")


class StoreInfo(Holdings):
    id: str
    url: str | None = Field(default=None, description="The address of the store's node.")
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
    latest: datetime | None = Field(description="The time of the latest text.")
    source_count: int = Field(description="How many sources there are.")
    sources: list[SourceInfo] = Field(description="The 1,000 with the most tokens, largest first.")
    format: int = Field(description="The version of the store's layout on disk.")
    recipe: Recipe = Field(description="The settings that are fixed for this store.")
    models: list[Model] = Field(description="The similarity models that it can answer with.")
    stores: list[StoreInfo] = Field(description="The one store, or each store of the cluster.")


class ForgetRequest(Request):
    """Removes for good the texts that are in the view and contain the phrase. Give one or both."""

    op: Literal["forget"] = "forget"
    containing: str | None = Field(
        default=None,
        max_length=MAX_PHRASE_CHARACTERS,
        description="Only texts with this phrase, as whole words in any letter case.",
    )
    dry_run: bool = Field(default=False, description="Only say how much would be removed.")


class ForgetResult(Record):
    texts: int = Field(description="How many texts were removed, or would be.")
    sentences: int = Field(description="How many sentences they hold.")
    tokens: int = Field(description="How many tokens they hold.")
    dry_run: bool = Field(description="True if nothing was removed, as asked.")
    expired_tokens: int = Field(
        description="How many tokens retention had already dropped. They cannot be searched, and "
        "still count in the sums of frequent phrases."
    )
    view: View | None = Field(
        default=None,
        description="In a dry run, the view with each span such as `7d` replaced by a time. Forget "
        "this view, so that the period does not move after it was counted.",
    )
