"""Reads a message's idempotency key, and decides which partition a key's messages go to."""

from hashlib import blake2b
from typing import Any

IDEMPOTENCY_KEY = "idempotency-key"


def idempotency_key(record: Any) -> bytes | None:
    """Returns the value of the record's last header of that name, in any letter case."""
    key = None
    for name, value in record.headers or ():
        if name.lower() == IDEMPOTENCY_KEY:
            key = value
    return key or None


def routing(key: bytes | None, *headers: tuple[str, bytes]) -> dict[str, Any]:
    """Returns the options of a producer's `send` that put equal keys in the same partition."""
    if not key:
        return {"headers": list(headers)}
    return {
        "key": blake2b(key, digest_size=16).digest(),
        "headers": [(IDEMPOTENCY_KEY, key), *headers],
    }
