"""Reads manifest.toml, which lists the public data sets and the models that learned from them."""

import hashlib
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
MANIFEST = Path(__file__).with_name("manifest.toml")
STANDARD_CORPUS = [
    "corpus/sotu-1790-1945.txt.xz",
    "corpus/sotu-1946-2026.txt.xz",
    "corpus/ungdc-1994-2024.txt.xz",
    "bitext/europarl-fr-en.2010-2011.en.xz",
]


@dataclass(frozen=True)
class DataSet:
    """Describes a public data set or pretrained model, and the files that were prepared from it."""

    address: str
    licence: str
    credit: str
    format: str
    preparation: str
    models: list[str]
    """These shipped models learned from the set. A set that is only for testing has none."""
    files: dict[str, str] = field(default_factory=dict)
    """Maps each file's path in the data folder to its SHA-256."""


@dataclass(frozen=True)
class ShippedModel:
    """Lists the package's files that one trainer writes. Paths start at the repository's root."""

    files: list[str]
    labels: list[str] = field(default_factory=list)
    """The model learned from these model-labelled files."""
    prompts: list[str] = field(default_factory=list)
    """These files hold the instructions under which the labels were made."""


def data_sets() -> dict[str, DataSet]:
    return {name: DataSet(**entry) for name, entry in _tables()["data"].items()}


def shipped_models() -> dict[str, ShippedModel]:
    """Returns the shipped models, each under the name of its trainer's module."""
    return {name: ShippedModel(**entry) for name, entry in _tables()["models"].items()}


def training_files(model: str) -> dict[str, str]:
    """Maps the files of the data sets that a model learned from to their SHA-256."""
    used = (each for each in data_sets().values() if model in each.models)
    return {name: checksum for each in used for name, checksum in each.files.items()}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(MANIFEST.read_text("utf-8"))
