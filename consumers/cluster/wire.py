"""Calls between nodes: MessagePack bodies, signed in both directions.

A store's key is in the ledger. Mixed with the service's token, it proves that the caller can read
the ledger and knows the token, and that the answer comes from that store. Neither crosses the wire.
"""

import hmac
from dataclasses import dataclass, fields
from typing import Any

import msgpack
import numpy as np

from storage.accumulators import Accumulators
from storage.phrases import Phrases
from streamer.info import StoreInfo
from streamer.sources.source import Totals
from streamer.sources.windows import Windows

PATH = "/cluster"
NONCE, ADMISSION, SIGNATURE = "streamer-nonce", "streamer-admission", "streamer-signature"
SNAPSHOT, NOTE = "snapshot", "note"
"""The calls that are not methods of `Source`."""


@dataclass(frozen=True)
class Call:
    method: str
    arguments: tuple[Any, ...]
    commit: int | None  # the state that the request's earlier calls read
    pinned: bool


@dataclass(frozen=True)
class Answer:
    commit: int | None  # None if the asked state is gone
    value: Any


_ARRAY, _INFO = 0, 1
_RECORDS: dict[int, Any] = dict(
    enumerate([Call, Answer, Phrases, Accumulators, Windows, Totals], 2)
)
_CODES = {record: code for code, record in _RECORDS.items()}


@dataclass(frozen=True)
class Signer:
    key: str
    token: str | None

    def sign(self, role: str, nonce: str, body: bytes) -> str:
        secret = hmac.digest(self.key.encode(), (self.token or "").encode(), "sha256")
        signature = hmac.new(secret, f"{role}\n{nonce}\n".encode(), "sha256")
        signature.update(body)
        return signature.hexdigest()

    def accepts(self, role: str, nonce: str, body: bytes, signature: str) -> bool:
        return hmac.compare_digest(self.sign(role, nonce, body).encode(), signature.encode())


def pack(value: object) -> bytes:
    packed: bytes = msgpack.packb(value, default=_extend)
    return packed


def unpack(raw: bytes) -> Any:
    return msgpack.unpackb(raw, ext_hook=_restore, use_list=False)


def _extend(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return msgpack.ExtType(_ARRAY, pack([value.dtype.str, value.shape, value.tobytes()]))
    if isinstance(value, StoreInfo):
        return msgpack.ExtType(_INFO, value.model_dump_json().encode())
    parts = [getattr(value, field.name) for field in fields(value)]
    return msgpack.ExtType(_CODES[type(value)], pack(parts))


def _restore(code: int, raw: bytes) -> Any:
    if code == _ARRAY:
        dtype, shape, content = unpack(raw)
        return np.frombuffer(content, dtype).reshape(shape).copy()
    return StoreInfo.model_validate_json(raw) if code == _INFO else _RECORDS[code](*unpack(raw))
