"""The library's settings. Each field is also a flag, a `STREAMER_*` variable and a TOML key."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class Model(StrEnum):
    NGRAM = "ngram"
    SYNTAX = "syntax"
    PPMI = "ppmi"


def setting(default: T, description: str, **option: object) -> T:
    """A dataclass field with its help text and any bounds (`min`, `max`)."""
    return field(default=default, metadata={"help": description, **option})


@dataclass(frozen=True, kw_only=True)
class EngineSettings:
    """What requests are answered with, beside the store."""

    pipeline: str | None = setting(
        None, "spaCy pipeline, by name or folder. Default: en_core_web_sm, fetched on first need."
    )
    grammar: tuple[Path, ...] = setting(
        (), "Paraphrase rules for compress: PPDB lines, or two columns. Repeat for several files."
    )
