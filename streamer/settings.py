"""The library's settings. Each field is also a flag, a `STREAMER_*` variable and a TOML key."""

import math
from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from streamer.errors import InputError

T = TypeVar("T")


class Model(StrEnum):
    NGRAM = "ngram"
    SYNTAX = "syntax"
    PPMI = "ppmi"


class FileFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"


def setting(default: T, description: str, **option: object) -> T:
    """A dataclass field with its help text and any bounds (`min`, `max`)."""
    return field(default=default, metadata={"help": description, **option})


@dataclass(frozen=True, kw_only=True)
class FileSettings:
    """How files are read."""

    format: FileFormat | None = setting(
        None, "Default: by the first line and the suffix.", case_sensitive=False
    )
    field: str | None = setting(None, "The JSON field or the column with the text. Default: text.")
    paragraphs: bool = setting(False, "Join hard-wrapped lines; an empty line ends a paragraph.")


@dataclass(frozen=True, kw_only=True)
class IngestSettings:
    """How text is learned from. The first four are fixed when a store is made."""

    bits: int | None = setting(
        None, "Bits in a signature, a multiple of 64. Default: 256.", min=64, max=4096
    )
    seed: int | None = setting(None, "Seed of the projection. Default: 0.", min=0, max=2**32 - 1)
    syntax: bool = setting(False, "Also parse, for the syntax model. The store remembers this.")
    syntax_share: float | None = setting(
        None, "Parse only this share of the sentences, chosen by their hash.", min=0, max=1
    )
    parsers: int = setting(1, "Processes that parse.", min=1)
    threshold: int = setting(
        64, "Occurrences in one segment that earn a phrase its accumulator.", min=1
    )
    batch_tokens: int = setting(
        4_000_000, "About the most tokens in one commit.", min=1, max=30_000_000
    )
    retain_gb: float | None = setting(None, "Drop the oldest text beyond this size.")
    retain_days: float | None = setting(None, "Drop text older than this.")

    def __post_init__(self) -> None:
        for name in ("retain_gb", "retain_days"):
            # Some tools read 0 as "keep all" and others as "keep nothing", which cannot be undone.
            if (limit := getattr(self, name)) is not None and not limit > 0:
                raise InputError(f"{name} must be more than 0. Leave it unset to keep all text.")
        for each in fields(self):
            low, high = each.metadata.get("min"), each.metadata.get("max", math.inf)
            if None not in (low, value := getattr(self, each.name)) and not low <= value <= high:
                raise InputError(f"{each.name} must be from {low} to {high}, not {value}.")

    @property
    def fixed(self) -> dict[str, float]:
        """Those of a store's fixed settings that were given."""
        share = 1.0 if self.syntax and self.syntax_share is None else self.syntax_share
        given = {"bits": self.bits, "seed": self.seed, "syntax_share": share}
        return {name: value for name, value in given.items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class EngineSettings:
    """What requests are answered with, beside the store."""

    pipeline: str | None = setting(
        None, "spaCy pipeline, by name or folder. Default: en_core_web_sm, fetched on first need."
    )
    grammar: tuple[Path, ...] = setting(
        (), "Paraphrase rules for compress: PPDB lines, or two columns. Repeat for several files."
    )
    language_model: Path | None = setting(
        None, "ARPA or KenLM file of lower-cased text, to use in place of the shipped model."
    )
    weights: Path | None = setting(None, "Weights for compress, written by `streamer tune`.")
    frames: Path | None = setting(
        None, "Frames for references to people, from `frames learn`. Default: the shipped ones."
    )

    def __post_init__(self) -> None:
        """Programs often give a path as a string."""
        object.__setattr__(self, "grammar", tuple(map(Path, self.grammar)))
        for name in ("language_model", "weights", "frames"):
            if path := getattr(self, name):
                object.__setattr__(self, name, Path(path))
