"""Encodes and decodes the messages of a sentences topic, which hold plain text or JSON."""

import re
from enum import StrEnum

from pydantic_core import from_json, to_json

from streamer.errors import InputError
from streamer.text.limits import MAX_MESSAGE_BYTES

# This matches `{}`, or the start of a JSON object up to its first colon, even if it is cut short.
_LIKE_JSON = re.compile(r'\s*\{\s*(?:"[^"]*(?:"\s*(?::|$)|$)|\}\s*$)')


class Reason(StrEnum):
    NULL = "null"
    TOO_LARGE = "too_large"
    NOT_UTF8 = "not_utf8"
    BROKEN_JSON = "broken_json"
    NO_TEXT = "no_text"
    KEY_CONFLICT = "key_conflict"


class RefusedError(InputError):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


def decode_message(value: bytes | None, *, limit: int = MAX_MESSAGE_BYTES) -> str:
    if value is None:
        raise RefusedError(Reason.NULL)
    if len(value) > limit:
        raise RefusedError(Reason.TOO_LARGE)
    try:
        text = value.decode().removeprefix("\ufeff")
    except UnicodeError:
        raise RefusedError(Reason.NOT_UTF8) from None
    if "\0" in text:  # A zero byte means UTF-16 or a binary format.
        raise RefusedError(Reason.NOT_UTF8)
    return text_field(text, "text") if _LIKE_JSON.match(text) else text


def text_field(document: str, field: str) -> str:
    try:
        fields = from_json(document)
    except ValueError:
        raise RefusedError(Reason.BROKEN_JSON) from None
    if not isinstance(fields, dict) or not isinstance(text := fields.get(field), str):
        raise RefusedError(Reason.NO_TEXT)
    return text


def encode_message(text: str) -> bytes:
    """Encodes a text as UTF-8, wrapped in JSON if it would be mistaken for JSON or binary data."""
    return (
        to_json({"text": text})
        if _LIKE_JSON.match(text.removeprefix("\ufeff")) or "\0" in text
        else text.encode()
    )
