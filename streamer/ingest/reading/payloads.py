"""Tells prose from the JSON that holds it, and refuses the formats that would count as junk."""

import json
import re
from contextlib import suppress

from streamer.ingest.reading.problems import Reason, RefusedError
from streamer.text.cleaning import is_xml

OPENERS = frozenset('{["<\ufeff \t\r\n')
"""A text that starts with any other character is prose."""

JSON = json.JSONDecoder(strict=False)

# This matches `{}`, or the start of an object up to its first colon, even if it is cut short.
LIKE_JSON = re.compile(r'(?:\[\s*)?\{\s*(?:"[^"]*(?:"\s*(?::|$)|$)|\}\s*]?$)|\[\s*]$')
_LIKE_A_LIST = re.compile(r'\[\s*["\[{]')
_LIKE_PYTHON = re.compile(r"(?:\[\s*)?\{\s*[bu]?'[^']*'\s*:|\[[bu]?'.*']$")
_SPACE = re.compile(r"[\s\ufeff]*")
# Avro and Protobuf put an even byte, for a length or a tag, right before each short string.
_LENGTH_BYTE = re.compile(r"\x00|[\x02\x04\x06\x08\x0e\x10\x12\x14\x16\x18\x1a]\S")
AS_TEXT = "To count it as it stands, use --format text."


def decode(value: bytes, encoding: str | None) -> str:
    """Returns the characters of a message, unless it is binary or in another encoding."""
    try:
        return value.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError:
        raise _not_text(encoding) from None


def refuse_binary(text: str) -> None:
    """Refuses binary data whose bytes happen to be valid characters."""
    if not text.isprintable() and (_LENGTH_BYTE.search(text) or _is_counted_strings(text)):
        raise _not_text(None)


def unpack(text: str, *, is_message: bool = False) -> object:
    """Returns the value that a text holds if it is JSON, and otherwise the text itself.

    A quotation is a JSON string too. So it is read as one only if it has escapes, or `is_message`.
    """
    if text[:1] not in OPENERS:
        return text
    bare = text.removeprefix("\ufeff").strip()
    if LIKE_JSON.match(bare):
        return parse_json(bare)
    if _LIKE_A_LIST.match(bare) or (bare.startswith('"') and (is_message or "\\" in bare)):
        with suppress(ValueError, RecursionError):
            return JSON.decode(bare)
    if _LIKE_PYTHON.match(bare):
        raise RefusedError(f"it is Python's notation, not JSON. Use json.dumps. {AS_TEXT}")
    if is_xml(bare):
        raise RefusedError(f"it is XML, which is not read. Convert it to JSON. {AS_TEXT}")
    return text


def parse_json(text: str) -> object:
    """Parses a JSON value. Several in a row, as in JSON Lines, give a list."""
    values: list[object] = []
    at = 0 if text.startswith("{") else skip_space(text, 0)
    try:
        while at < len(text) or not values:
            value, at = JSON.raw_decode(text, at)
            values.append(value)
            at = len(text) if text[at : at + 2] == "\n" else skip_space(text, at)
    except (ValueError, RecursionError) as error:
        raise broken_json(error) from None
    return values if len(values) > 1 else values[0]


def broken_json(error: Exception) -> RefusedError:
    is_syntax = isinstance(error, json.JSONDecodeError)
    cause = error.args[0].partition(": line")[0] if is_syntax else "too deep, or a huge number"
    return RefusedError(f"its JSON is broken ({cause}). {AS_TEXT}", Reason.BROKEN_JSON)


def cut_short() -> RefusedError:
    return RefusedError("it is cut short. It will be read once it is whole.", Reason.BROKEN_JSON)


def skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    assert space
    return space.end()


def _is_counted_strings(text: str) -> bool:
    """Whether the text is a run of Avro strings whose first length looks like white space."""
    if not text.startswith(("\n", "\f", "\x1c", "\x1e")):
        return False
    raw, at = text.encode(errors="ignore"), 0
    while at < len(raw) and raw[at] % 2 == 0:
        at += 1 + raw[at] // 2
    return at == len(raw)


def _not_text(encoding: str | None) -> RefusedError:
    return RefusedError(
        f"it is not {encoding or 'UTF-8'} text. Name its encoding with --encoding, such as cp1252 "
        "or utf-16. Avro needs Confluent's framing and --schema-registry.",
        Reason.NOT_UTF8,
    )
