"""Reads and writes compression's weights, as JSON with a table of features for each style."""

from pathlib import Path

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from streamer.compression.options import Features
from streamer.compression.style import Style
from streamer.errors import InputError
from streamer.text.files import read_lines

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")

_TABLES = TypeAdapter(dict[Style, dict[str, FiniteFloat]])


def read_weights(path: Path) -> dict[Style, Features]:
    try:
        return _TABLES.validate_json("".join(read_lines(path)))
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"{part}: " for part in fault["loc"])
        raise InputError(f"{path} holds no weights from `tune`: {place}{fault['msg']}.") from None


def write_weights(path: Path, tables: dict[Style, Features]) -> None:
    rounded = {
        style: {name: round(weight, 3) for name, weight in sorted(table.items())}
        for style, table in tables.items()
    }
    try:
        path.write_bytes(_TABLES.dump_json(rounded, indent=2) + b"\n")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
