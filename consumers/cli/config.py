"""Reads the TOML file of settings."""

import tomllib
from collections.abc import Set
from pathlib import Path

from streamer.errors import InputError

_COMMA_SEPARATED_SETTINGS = {"brokers"}


def read_config(path: Path, known: Set[str]) -> dict[str, object]:
    """Returns the file's values by field name. An empty value is unset, like an empty variable."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the settings in {path}: {error}") from None
    if sections := [key for key, value in table.items() if isinstance(value, dict)]:
        raise InputError(f"{path} has the section [{sections[0]}]; write each setting without one.")
    values = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if unknown := values.keys() - known:
        raise InputError(f"{path} has unknown settings: {', '.join(sorted(unknown))}.")
    return {name: value for name, value in values.items() if value not in ("", [])}


def as_flag_value(name: str, value: object, *, repeatable: bool) -> str | list[str]:
    """Spells a TOML value as a shell would pass it, so that Typer checks it like any flag."""
    texts = [str(each) for each in (value if isinstance(value, list) else [value])]
    texts = [str(Path(text).expanduser()) if text.startswith("~/") else text for text in texts]
    if repeatable:
        return texts
    if len(texts) > 1 and name not in _COMMA_SEPARATED_SETTINGS:
        raise InputError(f"The setting {name.replace('_', '-')} takes one value, not a list.")
    return ",".join(texts)
