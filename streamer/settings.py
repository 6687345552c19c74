"""Defines the library's settings. Each is also a flag, a `STREAMER_*` variable and a TOML key."""

from dataclasses import Field, dataclass, field, fields
from enum import StrEnum
from functools import cache
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from streamer.errors import InputError, explain

if TYPE_CHECKING:
    from pydantic import TypeAdapter

T = TypeVar("T")


class Model(StrEnum):
    """Each member names one way to measure how similar two phrases are."""

    NGRAM = "ngram"
    SYNTAX = "syntax"
    PPMI = "ppmi"
    BLEND = "blend"


STREAM_MODELS = (Model.NGRAM, Model.SYNTAX, Model.PPMI)
"""These models know only what the stream has shown, and need nothing pretrained."""


def setting(default: T, description: str, *, secret: bool = False, **option: object) -> T:
    """Declares a field with its help text and the options of its flag, such as `min` and `max`.

    A secret is left out when the settings are printed.
    """
    return field(default=default, repr=not secret, metadata={"help": description, **option})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of settings converts each value to its field's type, and checks its bounds.

    Pydantic does both, but is imported only once a group is made. With pydantic's own dataclasses,
    `streamer --help` would take a quarter longer.
    """

    def __post_init__(self) -> None:
        from pydantic import ValidationError

        for each in fields(self):
            value = getattr(self, each.name)
            if isinstance(value, PathLike):
                value = fspath(value)  # A field such as `pipeline` holds a name or a folder.
            elif value == "" and each.type == Path | None:
                value = None  # As a path, the empty string would mean the current folder.
            try:
                object.__setattr__(self, each.name, _validator(each).validate_python(value))
            except ValidationError as error:
                raise InputError(f"{each.name}: {explain(error)}") from None


@cache
def _validator(declared: Field[Any]) -> "TypeAdapter[Any]":
    import pydantic

    bounds = pydantic.Field(ge=declared.metadata.get("min"), le=declared.metadata.get("max"))
    bounded_type: Any = Annotated[declared.type, bounds]
    return pydantic.TypeAdapter(bounded_type)


@dataclass(frozen=True, kw_only=True)
class IngestSettings(Settings):
    """These settings control how a store learns. It keeps the first four for good."""

    bits: int | None = setting(
        None,
        "Bits in a phrase's signature, a multiple of 64. Fixed for a store. Default: 256.",
        min=64,
        max=4096,
    )
    seed: int | None = setting(
        None,
        "The random seed of the signatures. Fixed for a store. Default: 0.",
        min=0,
        max=2**32 - 1,
    )
    syntax: bool = setting(
        False, "Also parse the text, for the syntax model. Slow, and fixed for a store."
    )
    syntax_share: float | None = setting(
        None,
        "Parse only this share of the sentences, from 0 to 1. Fixed for a store.",
        min=0,
        max=1,
    )
    parsers: int = setting(1, "How many processes parse text for the syntax model.", min=1)
    threshold: int = setting(
        64,
        "Keep running sums for a phrase seen this often in one segment, or in each 8M tokens of a "
        "larger one. Affects only speed and size.",
        min=1,
    )
    batch_tokens: int = setting(
        16_000_000, "Commit after about this many tokens, at the latest.", min=1, max=30_000_000
    )
    retain_gb: float | None = setting(
        None, "Drop the oldest text beyond this many gigabytes. Default: keep all."
    )
    retain_days: float | None = setting(
        None, "Drop text that was counted over this many days ago. Default: keep all."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("retain_gb", "retain_days"):
            # Some tools read 0 as "keep all" and others as "keep nothing", which cannot be undone.
            if (limit := getattr(self, name)) is not None and not limit > 0:
                raise InputError(f"{name} must be more than 0. Leave it unset to keep all text.")

    @property
    def fixed(self) -> dict[str, float]:
        """Returns the settings that a store keeps for good, leaving out those that are unset."""
        share = 1.0 if self.syntax and self.syntax_share is None else self.syntax_share
        given = {"bits": self.bits, "seed": self.seed, "syntax_share": share}
        return {name: value for name, value in given.items() if value is not None}


class FileFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    HTML = "html"


class Overlap(StrEnum):
    """What to do with a file that may or may not be one that was counted under another name."""

    ASK = "ask"
    SKIP = "skip"
    COUNT = "count"


@dataclass(frozen=True, kw_only=True)
class ReadingSettings(Settings):
    """These settings say where a record's text, time and source are, and how it is encoded."""

    format: FileFormat | None = setting(
        None,
        "The files' format. With text, nothing is read as JSON. Default: detect it.",
        case_sensitive=False,
    )
    field: tuple[str, ...] = setting(
        (), "The field or column with the text, such as post.body. Repeatable. Default: text."
    )
    time_field: str | None = setting(
        None, "The field or column with the time, or '' for none. Default: time."
    )
    source_field: str | None = setting(
        None, "The field or column with the source, or '' for none. Default: source."
    )
    time: str | None = setting(None, "Give all texts this time, such as 2024-01-31.")
    source: str | None = setting(None, "Give all texts this source.")
    time_format: str | None = setting(None, "The layout of times, such as '%d/%m/%Y %H:%M'.")
    encoding: str | None = setting(
        None, "The text's encoding, such as cp1252 or utf-16. Default: UTF-8."
    )
    schema_registry: str | None = setting(
        None, "The schema registry's URL, to read Avro in Confluent's framing.", secret=True
    )
    paragraphs: bool = setting(
        False, "Join lines into paragraphs, each of which ends at an empty line."
    )

    def __post_init__(self) -> None:
        names = [self.field] if isinstance(self.field, str) else self.field or ()
        object.__setattr__(self, "field", tuple(dict.fromkeys(filter(None, names))))
        super().__post_init__()
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding {self.encoding!r}.") from None
        if self.schema_registry and not self.schema_registry.startswith(("http://", "https://")):
            raise InputError("schema_registry: the URL must start with http:// or https://.")

    @property
    def text_fields(self) -> tuple[str, ...]:
        return self.field or ("text",)

    @property
    def time_path(self) -> str:
        """The field that holds the time. One time for all texts leaves none, unless it is named."""
        return ("" if self.time else "time") if self.time_field is None else self.time_field

    @property
    def source_path(self) -> str:
        return ("" if self.source else "source") if self.source_field is None else self.source_field


@dataclass(frozen=True, kw_only=True)
class EngineSettings(Settings):
    """These settings name the models and files that answer requests, beside the store."""

    pipeline: str | None = setting(
        None, "The spaCy parser's name or folder. Default: en_core_web_sm, fetched on first need."
    )
    encoder: Path | None = setting(
        None, "Folder of the encoder that blend uses. Default: MiniLM, fetched on first need."
    )
    entailment: Path | None = setting(
        None, "Folder of summarize's entailment model. Default: DeBERTa, fetched on first need."
    )
    no_examples: bool = setting(False, "Put none of the stream's sentences in any reply.")
    grammar: tuple[Path, ...] = setting(
        (), "Paraphrase rules for compress: PPDB lines, or two columns. Repeat for several files."
    )
    reject: Path | None = setting(
        None, "Discovered paraphrases to leave out: a file with a pair on each line."
    )
    language_model: Path | None = setting(
        None, "ARPA or KenLM file of lower-cased text, to use in place of the shipped model."
    )
    weights: Path | None = setting(None, "Weights for compress, written by `streamer tune`.")
    frames: Path | None = setting(
        None, "Frames for references to people, from `frames learn`. Default: the shipped ones."
    )
