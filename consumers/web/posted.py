"""Reads the body of a post to `/v1/sentences`."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field, ValidationError

from streamer.errors import InputError, explain
from streamer.ingest.reading.payloads import decode, parse_json
from streamer.ingest.reading.problems import RefusedError
from streamer.ingest.reading.records import RecordReader
from streamer.ingest.reading.timestamps import read_time
from streamer.ingest.texts import Texts
from streamer.records import Record
from streamer.settings import FileFormat, ReadingSettings

_Short = Annotated[str, Field(max_length=100)]


class Sentences(Record):
    """The fields after `source` take the place of the service's settings of those names."""

    texts: list[str | dict[str, Any]] = Field(
        description="Each is a text of one or more sentences, or a record that holds one."
    )
    time: str | int | float | None = Field(
        None, description="The time of the texts that have none."
    )
    source: str | None = Field(None, description="The source of the texts that have none.")
    field: _Short | Annotated[list[_Short], Field(max_length=10)] | None = None
    time_field: _Short | None = None
    source_field: _Short | None = None
    time_format: _Short | None = None
    format: FileFormat | None = None
    paragraphs: bool | None = None


class Accepted(Record):
    accepted: int = Field(description="How many texts are now durable.")
    warnings: list[str] = Field(
        default=[],
        exclude_if=lambda it: not it,
        description="What was left out, or may not have been read as it was meant.",
    )


@dataclass(frozen=True)
class Posted:
    texts: list[Texts]
    reply: Accepted


def read_post(body: bytes, settings: ReadingSettings) -> Posted:
    try:
        post = Sentences.model_validate(parse_json(decode(body, None)))
    except RefusedError:
        raise InputError("The request is not JSON in UTF-8.") from None
    except ValidationError as error:
        raise explain(error) from None
    options = post.model_dump(exclude={"texts"}, exclude_none=True)
    # The post's own time and source are only defaults, but they outrank the service's.
    options |= dict.fromkeys(options.keys() & {"time", "source"})
    settings = replace(settings, **options)
    try:
        time = None if post.time is None else read_time(post.time, settings.time_format)
    except InputError as error:
        raise InputError(f"time: {error}") from None
    reader = RecordReader(settings)
    groups = reader.read_all(post.texts, time, post.source or "")
    texts = [each for group in groups for each in ([group] if isinstance(group, Texts) else group)]
    return Posted(texts, Accepted(accepted=reader.accepted, warnings=reader.problems.describe()))
